import { ALL_IDS, type IdRange, idAfter } from "../model/ids.ts";
import {
  countRow,
  emptyTally,
  isDueForRecount,
  settledBefore,
  sumTallies,
  type Tally,
} from "../model/tally.ts";
import { HOUR_MS } from "../model/time.ts";
import { take } from "../store/streams.ts";
import { saveTally } from "../store/tallies.ts";
import { scanForCounting } from "../store/webhooks.ts";
import type { HistoryContext } from "./context.ts";
import { SLICE_ROWS, spansAt, TALLIES_PER_SUM, TOP_LEVEL } from "./spans.ts";
import { checkTime } from "./time-limit.ts";

/** Keeps a tally well under DynamoDB's 400 KB, even with the longest event types. */
const MAX_CELLS = 2000;

interface Count {
  call: HistoryContext;
  tenantId: string;
  /** Where the settled history ends. */
  end: string;
}

/** Stores a tally for each slice of the range as it goes. */
async function countSlices(count: Count, range: IdRange): Promise<Tally[]> {
  const { call, tenantId } = count;
  const rows = scanForCounting(call.table, { tenantId, range, expect: 8 * SLICE_ROWS });
  const slices: Tally[] = [];
  for (let { from } = range; from < range.to; ) {
    checkTime(call);
    const [slice, now] = [await take(rows, SLICE_ROWS), call.clock.now()];
    const last = slice[SLICE_ROWS - 1];
    const tally = emptyTally({ from, to: last ? idAfter(last.id) : range.to }, now);
    for (const row of slice) countRow(tally, row, now);
    // An empty end says nothing worth keeping, and is all that a deleted tenant has.
    if (tally.rows > 0 || tally.to < count.end) await saveTally(call.table, tenantId, tally);
    slices.push(tally);
    from = tally.to;
  }
  return slices;
}

/** Stores the sum of each long enough run of `parts`, and returns them with the sums in their place. */
async function sumUp(count: Count, parts: Tally[], level: number): Promise<Tally[]> {
  const { call, tenantId } = count;
  const tallies: Tally[] = [];
  let run: Tally[] = [];
  for (const part of parts) {
    run.push(part);
    const lasts = part.expiresAt > call.clock.now() + HOUR_MS;
    if (lasts && run.filter((one) => one.level === level - 1).length < TALLIES_PER_SUM) continue;
    const sum = lasts && sumTallies(run as [Tally], level);
    const fits = sum && sum.byType.size + sum.byHour.size / 4 <= MAX_CELLS;
    if (fits) await saveTally(call.table, tenantId, sum);
    tallies.push(...(fits ? [sum] : run));
    run = [];
  }
  return [...tallies, ...run];
}

async function update(count: Count, range: IdRange, level: number): Promise<Tally[]> {
  const { call, tenantId } = count;
  const parts: Tally[][] = [];
  for (const { tally, ...span } of await spansAt(call, tenantId, range, level)) {
    if (tally && !isDueForRecount(tally, call.clock.now())) parts.push([tally]);
    else if (level === 0) parts.push(await countSlices(count, span));
    else parts.push(await sumUp(count, await update(count, span, level - 1), level));
  }
  return parts.flat();
}

/**
 * Counts whatever has settled and has no tally, and counts again where webhooks were still open. Throws OutOfTime,
 * having kept its progress, if that takes too long.
 */
export async function updateTallies(call: HistoryContext, tenantId: string): Promise<void> {
  const end = settledBefore(call.clock.now());
  await update({ call, tenantId, end }, { ...ALL_IDS, to: end }, TOP_LEVEL);
}
