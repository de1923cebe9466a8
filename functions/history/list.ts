import type { IdRange } from "../model/ids.ts";
import type { WebhookFilter } from "../model/tally.ts";
import type { Webhook } from "../model/webhook.ts";
import type { HistoryContext } from "./context.ts";
import { findWebhooks } from "./find.ts";
import { type Search, type SearchSpan, spansFor } from "./search.ts";
import { coverWithTallies, SLICE_ROWS } from "./spans.ts";
import { unlessOutOfTime } from "./time-limit.ts";
import { type Measured, measure, totalIn } from "./totals.ts";

export interface Listing extends Search {
  filter: WebhookFilter;
  range: IdRange;
  /** The matches that come before the page. */
  skip: number;
  size: number;
  withTotal: boolean;
}

export interface Page {
  webhooks: Webhook[];
  more: boolean;
  /** Absent if not asked for, or if there was too much to count. */
  total?: number;
  /** Where the next page goes on from, if not from the last of `webhooks`. */
  lastId?: string;
}

interface Start {
  spans: SearchSpan[];
  skip: number;
  total?: number;
}

/** Drops the newest `skip` matches by their counts, as far as that is cheaper than reading them. */
async function seek(call: HistoryContext, search: Search, all: Measured[], skip: number): Promise<Start> {
  const spans = all.filter(({ matches }) => matches > 0);
  let left = skip;
  for (let span = spans.at(-1); span && left > 0; span = spans.at(-1)) {
    const { matches, tally: { level = 0, rows = 0 } = {} } = span;
    if (matches > left && (level === 0 || (left * rows) / matches <= SLICE_ROWS)) break;
    spans.pop();
    if (matches <= left) left -= matches;
    else
      spans.push(
        ...(await measure(call, search, await coverWithTallies(call, search.tenantId, span, level - 1))),
      );
  }
  return { spans, skip: left, total: totalIn(all) };
}

/** A first page with no total counts nothing. */
export async function listWebhooks(call: HistoryContext, listing: Listing): Promise<Page> {
  const { tenantId, range, size, withTotal } = listing;
  const all: Start = { spans: await spansFor(call, listing, range), skip: listing.skip };
  const locate = async (): Promise<Start> =>
    seek(call, listing, await measure(call, listing, all.spans), all.skip);
  const located = (withTotal || all.skip > 0) && (await unlessOutOfTime(call, tenantId, locate()));
  const { spans, skip, total } = located || all;

  const page: Page = { webhooks: [], more: false, total: withTotal ? total : undefined };
  let skipped = 0;
  for await (const webhook of findWebhooks(call, { ...listing, expect: skip + size + 1 }, spans)) {
    if (skipped++ < skip) continue;
    if (page.webhooks.length === size) return { ...page, more: true };
    page.webhooks.push(webhook);
  }
  return page;
}
