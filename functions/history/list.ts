import type { IdRange } from "../model/ids.ts";
import { countMatches, type WebhookFilter } from "../model/tally.ts";
import type { Webhook } from "../model/webhook.ts";
import type { HistoryContext } from "./context.ts";
import { countRange, measure, unlessOutOfTime } from "./count.ts";
import { findWebhooks } from "./find.ts";
import { type CountedSpan, coverWithTallies, SLICE_ROWS, type Span } from "./spans.ts";
import { refreshStatuses } from "./statuses.ts";

export interface Listing {
  tenantId: string;
  filter: WebhookFilter;
  range: IdRange;
  size: number;
}

export interface Page {
  webhooks: Webhook[];
  more: boolean;
  /** Absent if not asked for, or if the count has not caught up. */
  total?: number;
  /** Where the next page goes on from, if not from the last of `webhooks`. */
  lastId?: string;
}

async function readPage(
  call: HistoryContext,
  { tenantId, filter, size }: Listing,
  spans: Span[],
  skip: number,
): Promise<Page> {
  const webhooks: Webhook[] = [];
  let skipped = 0;
  for await (const webhook of findWebhooks(call, { tenantId, filter, expect: skip + size + 1 }, spans)) {
    if (skipped++ < skip) continue;
    if (webhooks.length === size) return { webhooks, more: true };
    webhooks.push(webhook);
  }
  return { webhooks, more: false };
}

function forFilter(
  call: HistoryContext,
  { tenantId, filter }: Listing,
  spans: CountedSpan[],
): Promise<CountedSpan[]> | CountedSpan[] {
  return filter.status ? refreshStatuses(call, tenantId, spans, filter.subscriptionKey) : spans;
}

/** Drops the newest `skip` matches by their tallies, as far as that is cheaper than reading them. */
async function seek(
  call: HistoryContext,
  listing: Listing,
  all: CountedSpan[],
  skip: number,
): Promise<{ spans: Span[]; skip: number }> {
  const spans = [...all];
  let left = skip;
  for (let span = spans.at(-1); span && left > 0; span = spans.at(-1)) {
    const matches = countMatches(span.tally, listing.filter);
    const rowsToSkip = (left * span.tally.rows) / matches;
    if (matches > left && (span.tally.level === 0 || rowsToSkip <= SLICE_ROWS)) break;
    spans.pop();
    if (matches <= left) left -= matches;
    else
      spans.push(
        ...(await forFilter(
          call,
          listing,
          await measure(call, listing.tenantId, span, span.tally.level - 1),
        )),
      );
  }
  return { spans, skip: left };
}

/** The newest webhooks in the range, without totals. */
export async function listFromCursor(call: HistoryContext, listing: Listing, skip = 0): Promise<Page> {
  return readPage(call, listing, await coverWithTallies(call, listing.tenantId, listing.range), skip);
}

export async function listPage(call: HistoryContext, listing: Listing, page: number): Promise<Page> {
  const skip = (page - 1) * listing.size;
  const locate = async (): Promise<{ spans: Span[]; skip: number; total: number }> => {
    const spans = await forFilter(call, listing, await countRange(call, listing.tenantId, listing.range));
    const total = spans.reduce((sum, span) => sum + countMatches(span.tally, listing.filter), 0);
    return { ...(await seek(call, listing, spans, skip)), total };
  };
  const located = await unlessOutOfTime(call, listing.tenantId, locate());
  if (!located) return listFromCursor(call, listing, skip);
  return { ...(await readPage(call, listing, located.spans, located.skip)), total: located.total };
}
