import { together } from "../async/together.ts";
import { ALL_IDS, createdAtOf, type IdRange, idAfter, idFloor, intersect } from "../model/ids.ts";
import { cellsFor, emptyTally, sumTallies, type Tally } from "../model/tally.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "../model/time.ts";
import { expiryOf, isExpired, SETTLED_AFTER_MS } from "../model/webhook.ts";
import { saveTally } from "../store/tallies.ts";
import { type CountedRow, scanForCounting } from "../store/webhooks.ts";
import type { HistoryContext } from "./context.ts";
import { askForCount } from "./count-timer.ts";
import {
  type CountedSpan,
  coverWithTallies,
  SLICE_ROWS,
  type Span,
  spanOf,
  TALLIES_PER_SUM,
  TOP_LEVEL,
} from "./spans.ts";

/** Left for the page of rows that the totals go with. */
const RESERVE_MS = 8 * SECOND_MS;
/** Keeps a tally well under DynamoDB's 400 KB, even with the longest event types. */
const MAX_CELLS = 2000;

export class OutOfTime extends Error {}

export function checkTime(call: HistoryContext): void {
  if (call.timeLeftMs() < RESERVE_MS) throw new OutOfTime("The count did not catch up in time");
}

function countRow(tally: Tally, row: CountedRow, now: number): void {
  tally.rows++;
  if (isExpired(row, now)) return;
  for (const cell of cellsFor(tally, row)) cell[row.status]++;
  tally.expiresAt = Math.min(tally.expiresAt, expiryOf(row, now));
  // The longer it has been open, the less often it is worth looking again.
  if (row.status === "on_queue" || row.status === "pending_shipment")
    tally.recountAt ??= now + Math.max(5 * MINUTE_MS, Math.floor((now - createdAtOf(row.id)) / 2));
}

/** Counts rows in slices. With `keep`, it stores each slice that can gain no more rows as it goes. */
async function countRows(
  call: HistoryContext,
  tenantId: string,
  range: IdRange,
  keep: boolean,
): Promise<CountedSpan[]> {
  const now = call.clock.now();
  const settled = idFloor(now - SETTLED_AFTER_MS);
  const slices: CountedSpan[] = [];
  let tally = emptyTally(range, now + 365 * DAY_MS);
  // A first attempt that is under way is in no index, so its end could not be looked up later.
  let traceable = true;
  const cut = async (to: string): Promise<void> => {
    tally.to = to;
    slices.push(spanOf(tally, true));
    if (keep && traceable && to <= settled) await saveTally(call.table, tenantId, tally);
    tally = emptyTally({ from: to, to: range.to }, now + 365 * DAY_MS);
    traceable = true;
  };
  for await (const row of scanForCounting(call.table, {
    tenantId,
    range,
    expect: 4 * SLICE_ROWS,
  })) {
    countRow(tally, row, now);
    if (row.fresh) traceable = false;
    if (tally.rows < SLICE_ROWS) continue;
    await cut(idAfter(row.id));
    checkTime(call);
  }
  if (tally.from < range.to) await cut(range.to);
  return slices;
}

async function countGaps(
  call: HistoryContext,
  tenantId: string,
  spans: Span[],
  keep: boolean,
): Promise<CountedSpan[]> {
  const counted = spans.map((span) =>
    span.tally ? [span as CountedSpan] : countRows(call, tenantId, span, keep),
  );
  return (await together(counted)).flat();
}

/** Stores the sum of each long enough run of tallies that are final, so later readers need not read them all. */
async function storeSums(call: HistoryContext, tenantId: string, spans: CountedSpan[]): Promise<void> {
  const now = call.clock.now();
  const settled = idFloor(now - SETTLED_AFTER_MS);
  let tallies = spans.map((span) => span.tally);
  for (let level = 0; level < TOP_LEVEL; level++) {
    const next: Tally[] = [];
    let run: Tally[] = [];
    for (const tally of tallies) {
      const lasting = tally.to <= settled && tally.recountAt === undefined && tally.expiresAt > now + HOUR_MS;
      run.push(tally);
      const summable = lasting && tally.level <= level;
      if (summable && run.filter((part) => part.level === level).length < TALLIES_PER_SUM) continue;
      const sum = summable ? sumTallies(run as [Tally], level + 1) : undefined;
      if (sum && sum.byType.size + sum.byHour.size / 4 <= MAX_CELLS) {
        await saveTally(call.table, tenantId, sum);
        run = [sum];
      }
      next.push(...run);
      run = [];
    }
    tallies = [...next, ...run];
  }
}

function isDueForRecount({ tally, current }: Span, now: number): boolean {
  return !current && tally?.recountAt !== undefined && tally.recountAt <= now;
}

async function countAll(call: HistoryContext, tenantId: string, spans: Span[]): Promise<CountedSpan[]> {
  const counted = await countGaps(call, tenantId, spans, true);
  await storeSums(call, tenantId, counted);
  return counted;
}

/** Counts a range without storing anything, from tallies of `level` and below and from rows. */
export async function measure(
  call: HistoryContext,
  tenantId: string,
  range: IdRange,
  level: number,
): Promise<CountedSpan[]> {
  return countGaps(call, tenantId, await coverWithTallies(call, tenantId, range, level), false);
}

/**
 * Counts a range of a tenant's webhooks, oldest first. The whole history is brought up to date on the way,
 * so tallies always begin where others end. Throws OutOfTime, having kept its progress, if that takes too long.
 */
export async function countRange(
  call: HistoryContext,
  tenantId: string,
  range: IdRange,
): Promise<CountedSpan[]> {
  const spans = await countAll(call, tenantId, await coverWithTallies(call, tenantId, ALL_IDS));
  if (spans.some((span) => isDueForRecount(span, call.clock.now()))) await askForCount(call, tenantId);
  const clipped = spans.map((span) => {
    const part = intersect(span, range);
    return part.from === span.from && part.to === span.to
      ? [span]
      : measure(call, tenantId, part, span.tally.level - 1);
  });
  return (await together(clipped)).flat();
}

/** Resolves to undefined if the count could not catch up in this invocation, and has the worker go on with it. */
export async function unlessOutOfTime<T>(
  call: HistoryContext,
  tenantId: string,
  counting: Promise<T>,
): Promise<T | undefined> {
  try {
    return await counting;
  } catch (error) {
    if (!(error instanceof OutOfTime)) throw error;
    await askForCount(call, tenantId);
    return undefined;
  }
}

/** The worker's count. It also recounts slices that had open webhooks, which readers leave to it. */
export async function countInBackground(call: HistoryContext, tenantId: string): Promise<void> {
  const recountThenSum = async (): Promise<void> => {
    const spans: Span[] = [];
    for (const span of await coverWithTallies(call, tenantId, ALL_IDS)) {
      spans.push(
        ...(isDueForRecount(span, call.clock.now()) ? await countRows(call, tenantId, span, true) : [span]),
      );
    }
    await countAll(call, tenantId, spans);
  };
  await unlessOutOfTime(call, tenantId, recountThenSum());
}
