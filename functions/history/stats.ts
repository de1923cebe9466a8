import type { IdRange } from "../model/ids.ts";
import { addCounts, type Cells, type Counts, cellOf, splitCellName } from "../model/tally.ts";
import { HOUR_MS } from "../model/time.ts";
import type { HistoryContext } from "./context.ts";
import { countRange, unlessOutOfTime } from "./count.ts";
import { refreshStatuses } from "./statuses.ts";

export interface HourCounts {
  hourAt: number;
  counts: Counts;
}

/** By hour of creation, oldest first, without empty hours. Undefined if the count has not caught up. */
export async function countByHour(
  call: HistoryContext,
  { tenantId, range, subscriptionKey }: { tenantId: string; range: IdRange; subscriptionKey?: string },
): Promise<HourCounts[] | undefined> {
  const counting = countRange(call, tenantId, range).then((spans) =>
    refreshStatuses(call, tenantId, spans, subscriptionKey),
  );
  const spans = await unlessOutOfTime(call, tenantId, counting);
  if (!spans) return undefined;
  const hours: Cells = new Map();
  for (const { tally } of spans) {
    for (const [name, counts] of tally.byHour) {
      const [key, hour] = splitCellName(name);
      if (key === (subscriptionKey ?? key)) addCounts(cellOf(hours, hour), counts);
    }
  }
  return [...hours]
    .map(([hour, counts]) => ({ hourAt: Number(hour) * HOUR_MS, counts }))
    .sort((a, b) => a.hourAt - b.hourAt);
}
