import { MINUTE_MS } from "../../functions/model/time.ts";
import { billTable, billTarget } from "../cost/lines.ts";
import { LENGTHS, type Outage, throughOutage } from "../flow/outage.ts";
import type { Report } from "../report.ts";

const lengthMs = 10 * MINUTE_MS;

const OUTAGES: Pick<Outage, "name" | "lengthMs" | "behaviour">[] = [
  ...LENGTHS.map((length) => ({
    ...length,
    name: `503 for ${length.name.toLowerCase()}`,
    behaviour: "dead" as const,
  })),
  { name: "429 for 10 minutes", lengthMs, behaviour: "throttling" },
  { name: "No answer for 10 minutes", lengthMs, behaviour: "hanging" },
  { name: "10 s answers for 10 minutes", lengthMs, behaviour: "crawling" },
];

/** Waiting for an answer cannot be skipped, so this takes the whole 10 minutes, with the machine nearly idle. */
export async function streams(): Promise<Report> {
  const lines = await Promise.all(
    OUTAGES.map((outage) => throughOutage({ ...outage, events: 2000, batch: 1 })),
  );
  return {
    tables: [billTable("streams", "Dollars per million through an outage, one by one", lines)],
    targets: [billTarget("A million through an outage, one by one", lines)],
  };
}
