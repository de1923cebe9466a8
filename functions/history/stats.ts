import { createdAtOf, type IdRange } from "../model/ids.ts";
import { addCounts, type Cells, type Counts, cellOf, splitCellName, totalOf } from "../model/tally.ts";
import { HOUR_MS } from "../model/time.ts";
import { isExpired } from "../model/webhook.ts";
import { scanUnsent } from "../store/unsent.ts";
import type { HistoryContext } from "./context.ts";
import { checkTime, countRange } from "./count.ts";
import { scanOutstanding } from "./outstanding.ts";
import type { CountedSpan } from "./spans.ts";
import { refreshStatuses } from "./statuses.ts";

const EXPECT_ROWS = 4000;

export interface Stats {
  /** By hour of creation, oldest first, without empty hours. `recovered` and `cancelled` are parts of `counts.failed`. */
  hours: { hourAt: number; counts: Counts; recovered: number; cancelled: number }[];
  /** Only the subscriptions that have any. */
  outstanding: Map<string, { waiting: number; failed: number }>;
}

interface Scope {
  tenantId: string;
  range: IdRange;
  subscriptionKey?: string;
}

async function countNow(
  call: HistoryContext,
  { tenantId, range, subscriptionKey }: Scope,
): Promise<CountedSpan[]> {
  return refreshStatuses(call, tenantId, await countRange(call, tenantId, range), subscriptionKey);
}

/** `existing` are the keys of the tenant's subscriptions. Throws OutOfTime. */
export async function countStats(call: HistoryContext, scope: Scope, existing: string[]): Promise<Stats> {
  const { tenantId, range, subscriptionKey } = scope;
  const byHour: Cells = new Map();
  // Only these need looking up in the index, so a healthy tenant's stats read no more than its tallies.
  const withUnsent = new Set<string>();
  for (const { tally } of await countNow(call, scope)) {
    for (const [name, counts] of tally.byHour) {
      const [key, hour] = splitCellName(name);
      if (key !== (subscriptionKey ?? key)) continue;
      addCounts(cellOf(byHour, hour), counts);
      if (totalOf(counts) > counts.sent) withUnsent.add(key);
    }
  }

  const outstanding: Stats["outstanding"] = new Map();
  const subscriptionKeys = existing.filter((key) => withUnsent.has(key));
  for await (const row of scanOutstanding(call, { tenantId, range, subscriptionKeys }, EXPECT_ROWS)) {
    const counts = outstanding.get(row.subscriptionKey) ?? { waiting: 0, failed: 0 };
    counts[row.status === "failed" ? "failed" : "waiting"]++;
    outstanding.set(row.subscriptionKey, counts);
  }

  const hours = new Map(
    [...byHour].map(([hour, counts]) => [
      Number(hour),
      { hourAt: Number(hour) * HOUR_MS, counts, recovered: 0, cancelled: 0 },
    ]),
  );
  const scan = {
    tenantId,
    range,
    subscriptionKeys: [...withUnsent],
    groups: ["recovered", "cancelled"] as const,
    expect: EXPECT_ROWS,
  };
  for await (const row of scanUnsent(call.table, scan)) {
    const hour = hours.get(Math.floor(createdAtOf(row.id) / HOUR_MS));
    if (hour && !isExpired(row, call.clock.now()))
      hour[row.group === "recovered" ? "recovered" : "cancelled"]++;
    checkTime(call);
  }
  return { hours: [...hours.values()].sort((a, b) => a.hourAt - b.hourAt), outstanding };
}

/** The sent webhooks of some event types. Throws OutOfTime. */
export async function countSent(
  call: HistoryContext,
  tenantId: string,
  range: IdRange,
  isWanted: (eventType: string) => boolean,
): Promise<number> {
  const cells = (await countNow(call, { tenantId, range })).flatMap(({ tally }) => [...tally.byType]);
  return cells.reduce((sum, [name, { sent }]) => sum + (isWanted(splitCellName(name)[1]) ? sent : 0), 0);
}
