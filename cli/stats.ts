import type { Schemas } from "../client/index.ts";
import { counted, print, printTable } from "./output.ts";

/** By hour, and then the answer to "is anything missing?". `isRange` if only some of the history was counted. */
export async function printStats(stats: Schemas["Stats"], isRange: boolean): Promise<void> {
  const byHour = new Map(stats.recovered_by_hour.map((row) => [row.hour, row]));
  byHour.set("total", { hour: "total", recovered: stats.recovered, cancelled: stats.cancelled });
  await printTable([...stats.data, { hour: "total", ...stats.totals }], {
    "HOUR (UTC)": (row) => row.hour,
    SENT: (row) => row.sent,
    FAILED: (row) => row.failed,
    PENDING_SHIPMENT: (row) => row.pending_shipment,
    ON_QUEUE: (row) => row.on_queue,
    "FAILED, THEN RECOVERED": (row) => byHour.get(row.hour)?.recovered ?? 0,
    CANCELLED: (row) => byHour.get(row.hour)?.cancelled ?? 0,
  });
  const within = isRange ? " in this range" : "";
  await print("");
  if (stats.outstanding === 0) return print(`Nothing is outstanding${within}.`);
  await print(`${counted(stats.outstanding, "event")} outstanding${within}:`);
  await printTable(stats.outstanding_by_subscription, {
    SUBSCRIPTION: (row) => row.subscription_key,
    WAITING: (row) => row.waiting,
    FAILED: (row) => row.failed,
  });
}
