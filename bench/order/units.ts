import type { Meter } from "../cost/meter.ts";
import { statusSetter } from "../flow/backlog.ts";
import { eventJson, requestFor } from "../harness/events.ts";
import { answerAtOnce, type Stage } from "./drain.ts";
import { keyedEvent, Witness } from "./keyed.ts";

const EVENTS = 100;

export interface Way {
  keys: number;
  /** The subscription is disabled until the batch has been published. */
  held: boolean;
}

/** The write units of each event in a batch, from its publish until the worker has stopped. */
export async function writeUnitsEach(
  { reknock, receiver }: Stage,
  meter: Meter,
  { keys, held }: Way,
  use: "none" | "keys" | "order",
): Promise<number> {
  const tenantKey = `units-${keys}-${held}-${use}`;
  const ordered = use === "order";
  const witness = new Witness({ keys, each: EVENTS / keys }, ordered);
  const url = answerAtOnce(receiver, tenantKey, witness);
  const key = await reknock.subscribe(tenantKey, url, { ordered, status: held ? "DISABLED" : "ACTIVE" });
  const events = Array.from({ length: EVENTS }, (_, number) =>
    use === "none" ? eventJson(tenantKey, number) : keyedEvent(tenantKey, number, keys),
  );
  const before = meter.read().writeUnits;
  await reknock.publish(requestFor(events));
  if (held) await statusSetter(reknock, tenantKey, key)("ACTIVE");
  await reknock.cloud.advanceUntil(() => witness.hasAll);
  await reknock.settled();
  witness.verify();
  return (meter.read().writeUnits - before) / EVENTS;
}
