import { together } from "../async/together.ts";
import { idsOfMatches, possibleMatches, type WebhookFilter } from "../model/tally.ts";
import { isExpired, statusOf, type Webhook } from "../model/webhook.ts";
import { chunksOf } from "../store/streams.ts";
import { readWebhook, scanWebhooks } from "../store/webhooks.ts";
import type { HistoryContext } from "./context.ts";
import { MAX_PAGE_SIZE, type Search, type SearchSpan, unsentIn } from "./search.ts";
import { coverWithTallies } from "./spans.ts";

/** Below one match in this many rows, it pays to read the matches one by one, or to ask smaller tallies for them. */
const SPARSE = 20;
/** A page, and the row that tells whether there are more. */
const MAX_READS_AT_ONCE = MAX_PAGE_SIZE + 1;

/** `expect` is about how many the caller will read. */
type Finding = Search & { filter: WebhookFilter; expect: number };
type Candidate = Webhook | { id: string };

async function* candidatesIn(
  call: HistoryContext,
  search: Finding,
  span: SearchSpan,
): AsyncGenerator<Candidate> {
  const { tenantId, filter } = search;
  const { tally, inIndex, from, to } = span;
  if (inIndex) return yield* unsentIn(call, search, span, inIndex);
  let rowsPerMatch = 1;
  if (tally) {
    const possible = possibleMatches(tally, filter);
    if (possible.size === 0) return;
    if (filter.status && filter.status !== "sent")
      return yield* unsentIn(call, search, span, [...possible.keys()]);
    rowsPerMatch = tally.rows / [...possible.values()].reduce((sum, count) => sum + count);
  }
  if (tally && rowsPerMatch > SPARSE) {
    const ids = idsOfMatches(tally, filter);
    if (ids) return yield* ids.map((id) => ({ id }));
    if (tally.level > 0)
      return yield* candidates(call, search, await coverWithTallies(call, tenantId, span, tally.level - 1));
  }
  const expect = search.expect * rowsPerMatch;
  yield* scanWebhooks(call.table, { tenantId, range: { from, to }, filter, newestFirst: true, expect });
}

async function* candidates(
  call: HistoryContext,
  search: Finding,
  spans: SearchSpan[],
): AsyncGenerator<Candidate> {
  for (const span of spans.toReversed()) yield* candidatesIn(call, search, span);
}

/** The matching webhooks in `spans`, newest first. Tallies say which stretches can be passed over. */
export async function* findWebhooks(
  call: HistoryContext,
  search: Finding,
  spans: SearchSpan[],
): AsyncGenerator<Webhook> {
  const { tenantId, filter, expect } = search;
  for await (const some of chunksOf(candidates(call, search, spans), Math.min(expect, MAX_READS_AT_ONCE))) {
    const reads = some.map((one) => ("state" in one ? one : readWebhook(call.table, tenantId, one.id)));
    for (const webhook of await together(reads)) {
      if (!webhook || isExpired(webhook, call.clock.now())) continue;
      if (!filter.status || statusOf(webhook) === filter.status) yield webhook;
    }
  }
}
