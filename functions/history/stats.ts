import { together } from "../async/together.ts";
import { getOrMake } from "../model/get-or-make.ts";
import { createdAtOf, type IdRange, isWithin } from "../model/ids.ts";
import { addCounts, type Counts, noCounts, splitCellName, totalOf } from "../model/tally.ts";
import { HOUR_MS } from "../model/time.ts";
import { ALL_GROUPS } from "../store/unsent.ts";
import type { HistoryContext } from "./context.ts";
import { scanChecked } from "./outstanding.ts";
import { EXPECT_ALL } from "./search.ts";
import { coverWithTallies } from "./spans.ts";
import { tallyOf } from "./totals.ts";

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

/** `existing` are the keys of the tenant's subscriptions. Throws OutOfTime. */
export async function countStats(call: HistoryContext, scope: Scope, existing: string[]): Promise<Stats> {
  const { tenantId, range, subscriptionKey } = scope;
  const spans = await coverWithTallies(call, tenantId, range);
  // Their webhooks count as sent, until the state index shows otherwise.
  const outdated = spans.flatMap(({ tally }) => (tally?.recountAt === undefined ? [] : tally));
  const hours = new Map<number, Stats["hours"][number]>();
  // Only these need looking up, so a healthy tenant's stats read no more than its tallies.
  const withUnsent = new Set<string>();
  for (const tally of await together(spans.map((span) => tallyOf(call, tenantId, span)))) {
    for (const [name, counts] of tally.byHour) {
      const [key, number] = splitCellName(name);
      if (key !== (subscriptionKey ?? key)) continue;
      const hourAt = Number(number) * HOUR_MS;
      const hour = getOrMake(hours, hourAt, () => ({
        hourAt,
        counts: noCounts(),
        recovered: 0,
        cancelled: 0,
      }));
      if (outdated.includes(tally)) hour.counts.sent += totalOf(counts);
      else addCounts(hour.counts, counts);
      if (totalOf(counts) > counts.sent) withUnsent.add(key);
    }
  }

  const outstanding: Stats["outstanding"] = new Map();
  const scan = { tenantId, range, subscriptionKeys: [...withUnsent], groups: ALL_GROUPS, expect: EXPECT_ALL };
  for await (const row of scanChecked(call, scan)) {
    const hour = hours.get(Math.floor(createdAtOf(row.id) / HOUR_MS) * HOUR_MS);
    if (hour && outdated.some((tally) => isWithin(tally, row.id))) {
      hour.counts.sent--;
      hour.counts[row.status]++;
    }
    if (hour && (row.group === "recovered" || row.group === "cancelled")) hour[row.group]++;
    if (!row.outstanding || !existing.includes(row.subscriptionKey)) continue;
    const counts = outstanding.get(row.subscriptionKey) ?? { waiting: 0, failed: 0 };
    counts[row.status === "failed" ? "failed" : "waiting"]++;
    outstanding.set(row.subscriptionKey, counts);
  }
  return { hours: [...hours.values()].sort((a, b) => a.hourAt - b.hourAt), outstanding };
}
