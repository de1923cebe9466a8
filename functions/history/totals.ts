import pLimit from "p-limit";
import { together } from "../async/together.ts";
import type { IdRange } from "../model/ids.ts";
import {
  countRow,
  countsBySubscription,
  emptyTally,
  isDueForRecount,
  openOf,
  settledBefore,
  type Tally,
  totalOf,
} from "../model/tally.ts";
import { scanForCounting } from "../store/webhooks.ts";
import type { HistoryContext } from "./context.ts";
import { askForCount } from "./count-timer.ts";
import { EXPECT_ALL, MAX_PAGE_SIZE, type Search, type SearchSpan, unsentIn } from "./search.ts";
import { coverWithTallies, SLICE_ROWS, type Span } from "./spans.ts";
import { checkTime } from "./time-limit.ts";

export type Measured = SearchSpan & { matches: number };

/** Each that is looked up in the index holds a page of every shard, and a longer backlog has more of them. */
const SPANS_AT_ONCE = 3;

async function countRows(call: HistoryContext, tenantId: string, range: IdRange): Promise<Tally> {
  const now = call.clock.now();
  const [tally, settled] = [emptyTally(range, now), settledBefore(now)];
  for await (const row of scanForCounting(call.table, { tenantId, range, expect: EXPECT_ALL })) {
    countRow(tally, row, now);
    if (tally.rows > SLICE_ROWS && row.id < settled) await askForCount(call, tenantId);
    checkTime(call);
  }
  return tally;
}

/** The stored one, or else one that is counted now and not kept. Throws OutOfTime. */
export async function tallyOf(call: HistoryContext, tenantId: string, span: Span): Promise<Tally> {
  if (span.tally && isDueForRecount(span.tally, call.clock.now())) await askForCount(call, tenantId);
  return span.tally ?? countRows(call, tenantId, span);
}

async function countAll(call: HistoryContext, rows: AsyncIterable<unknown>): Promise<number> {
  let count = 0;
  for await (const _ of rows) {
    count++;
    checkTime(call);
  }
  return count;
}

/** Where a stored tally saw open webhooks, the state index has their statuses. One that is not there has been sent. */
async function measureOne(call: HistoryContext, search: Search, span: SearchSpan): Promise<Measured> {
  if (span.inIndex)
    return { ...span, matches: await countAll(call, unsentIn(call, search, span, span.inIndex)) };
  const { status } = search.filter;
  const tally = await tallyOf(call, search.tenantId, span);
  const outdated: string[] = [];
  let matches = 0;
  for (const [key, counts] of countsBySubscription(tally, search.filter)) {
    const isOutdated = status && span.tally && openOf(counts) > 0;
    if (isOutdated) outdated.push(key);
    if (!status || (isOutdated && status === "sent")) matches += totalOf(counts);
    else if (!isOutdated) matches += counts[status];
  }
  // With so few matches, a page would read the whole stretch again, unless it is given the tally that names them.
  // By status, a tally would send it to the index, which lags.
  if (!status && matches <= MAX_PAGE_SIZE) return { ...span, tally, matches };
  const unsent = await countAll(call, unsentIn(call, search, span, outdated));
  return { ...span, matches: status === "sent" ? matches - unsent : matches + unsent };
}

/** Throws OutOfTime. */
export function measure(call: HistoryContext, search: Search, spans: SearchSpan[]): Promise<Measured[]> {
  const limit = pLimit(SPANS_AT_ONCE);
  return together(spans.map((span) => limit(measureOne, call, search, span)));
}

export function totalIn(spans: Measured[]): number {
  return spans.reduce((sum, { matches }) => sum + matches, 0);
}

/** The sent webhooks of some event types. Throws OutOfTime, having asked the worker to count. */
export async function countSent(
  call: HistoryContext,
  tenantId: string,
  range: IdRange,
  eventType: (type: string) => boolean,
): Promise<number> {
  const search = { tenantId, filter: { status: "sent", eventType } as const };
  return totalIn(await measure(call, search, await coverWithTallies(call, tenantId, range)));
}
