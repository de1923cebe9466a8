import { together } from "../async/together.ts";
import type { IdRange } from "../model/ids.ts";
import type { Tally } from "../model/tally.ts";
import { readTallies } from "../store/tallies.ts";
import type { HistoryContext } from "./context.ts";

export const SLICE_ROWS = 500;
export const TALLIES_PER_SUM = 16;
export const TOP_LEVEL = 4;

/** A stretch of history. With no `tally`, nothing is known about it. */
export interface Span extends IdRange {
  tally?: Tally;
  /** The tally was counted from rows just now, so its statuses are current. */
  current?: boolean;
}

export interface CountedSpan extends Span {
  tally: Tally;
}

export function spanOf(tally: Tally, current = false): CountedSpan {
  return { from: tally.from, to: tally.to, tally, current };
}

/**
 * Covers a range, oldest first, with the largest stored tallies that fit in it and the gaps between them.
 * Smaller tallies are read only where no larger one serves, so the cost grows with the logarithm of the history.
 */
export async function coverWithTallies(
  call: HistoryContext,
  tenantId: string,
  range: IdRange,
  level = TOP_LEVEL,
): Promise<Span[]> {
  if (range.from >= range.to) return [];
  if (level < 0) return [{ from: range.from, to: range.to }];
  const tallies = await readTallies(call.table, { tenantId, level, range, now: call.clock.now() });
  const parts: (Span[] | Promise<Span[]>)[] = [];
  let from = range.from;
  for (const tally of tallies) {
    parts.push(coverWithTallies(call, tenantId, { from, to: tally.from }, level - 1), [spanOf(tally)]);
    from = tally.to;
  }
  parts.push(coverWithTallies(call, tenantId, { from, to: range.to }, level - 1));
  return (await together(parts)).flat();
}
