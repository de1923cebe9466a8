import { together } from "../async/together.ts";
import type { IdRange } from "../model/ids.ts";
import type { Tally } from "../model/tally.ts";
import { readTallies } from "../store/tallies.ts";
import type { HistoryContext } from "./context.ts";

export const SLICE_ROWS = 250;
export const TALLIES_PER_SUM = 16;
export const TOP_LEVEL = 4;

/** A stretch of history. With no `tally`, it has not been counted. */
export interface Span extends IdRange {
  tally?: Tally;
}

/** Covers a range, oldest first, with the tallies of one level that fit in it and the gaps between them. */
export async function spansAt(
  call: HistoryContext,
  tenantId: string,
  range: IdRange,
  level: number,
): Promise<Span[]> {
  const spans: Span[] = [];
  let { from } = range;
  for (const tally of await readTallies(call.table, { tenantId, level, range, now: call.clock.now() })) {
    spans.push({ from, to: tally.from }, { from: tally.from, to: tally.to, tally });
    from = tally.to;
  }
  return [...spans, { from, to: range.to }].filter((span) => span.from < span.to);
}

/** Smaller tallies are read only where no larger one serves, so the cost grows with the logarithm of the history. */
export async function coverWithTallies(
  call: HistoryContext,
  tenantId: string,
  range: IdRange,
  level = TOP_LEVEL,
): Promise<Span[]> {
  const parts = (await spansAt(call, tenantId, range, level)).map((span) =>
    span.tally || level === 0 ? [span] : coverWithTallies(call, tenantId, span, level - 1),
  );
  return (await together(parts)).flat();
}
