import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "../../functions/model/time.ts";
import { overHttp, usedBy } from "../cost/bill.ts";
import type { Line } from "../cost/lines.ts";
import { Meter } from "../cost/meter.ts";
import { type Behaviour, type Capacity, LimitedEndpoint } from "../harness/behaviours.ts";
import { publisher } from "../harness/events.ts";
import { times } from "../harness/measure.ts";
import { inScene, type Scene, stream } from "./scene.ts";

export const LENGTHS = [
  { name: "10 minutes", lengthMs: 10 * MINUTE_MS },
  { name: "4 hours", lengthMs: 4 * HOUR_MS },
  { name: "A day", lengthMs: DAY_MS },
];

/** The endpoint once it is back. */
export const RETURNED: Capacity = { places: 25, serviceMs: 200, excess: "queues" };
const MAX_DOLLARS = 10;

export interface Outage {
  name: string;
  lengthMs: number;
  behaviour: Behaviour;
  /** Published evenly over its length, `batch` to a request. */
  events: number;
  batch: number;
  /** It lasts until just after the next check, which is the worst moment to return. */
  endsAfterCheck?: true;
}

export interface Recovery extends Line {
  outageMs: number;
  /** From the endpoint's return until a webhook reaches it, and from then until the last has been recorded. */
  noticeMs: number;
  drainMs: number;
  /** Of the endpoint's capacity, during the drain. */
  share: number;
  deadLetters: number;
}

async function passCheck({ reknock, receiver }: Scene): Promise<void> {
  await reknock.cloud.advance(0);
  const before = receiver.arrivals;
  await reknock.cloud.advanceUntil(() => receiver.arrivals > before);
  await reknock.cloud.advance(SECOND_MS);
}

/** So that no cold start is in the bill. A retry loads everything that a runner needs. */
async function warmUp({ reknock, receiver, watch }: Scene): Promise<void> {
  await reknock.subscribe("warm", receiver.endpoint("warm", "dead"));
  const next = publisher("warm");
  await times(2, () => reknock.publish(next()));
  receiver.endpoint("warm", "healthy");
  await watch.untilEnded(2);
  await reknock.cloud.advance(DAY_MS);
}

/** A steady stream meets an outage, and is followed until every webhook has ended and the runner is at rest. */
export function throughOutage(outage: Outage): Promise<Recovery> {
  const { name, lengthMs, events, batch } = outage;
  return inScene(async (scene) => {
    const { reknock, receiver, watch } = scene;
    const { cloud, api, worker } = reknock;
    const { now } = cloud.clock;
    const meter = new Meter(cloud);
    await warmUp(scene);
    await reknock.subscribe("acme", receiver.endpoint("acme", outage.behaviour));
    const returned = new LimitedEndpoint(RETURNED);
    const at = { start: now(), back: 0, noticed: 0, drained: 0 };
    const [sent, { invocations }] = [watch.sent, worker.totals];

    const used = await usedBy({ meter, receiver, functions: [api, worker] }, async (edge) => {
      const requests = events / batch;
      const plan = { requests, gapMs: lengthMs / requests, next: publisher("acme", batch) };
      await stream(reknock, plan, (request) => overHttp(reknock, request, edge));
      await cloud.advanceTo(at.start + lengthMs);
      if (outage.endsAfterCheck) await passCheck(scene);
      at.back = now();
      receiver.endpoint("acme", (response, id) => {
        if (id.startsWith("evt_")) at.noticed ||= now();
        returned.respond(response, id);
      });
      await watch.untilEnded(sent + events);
      at.drained = now();
      await cloud.advance(DAY_MS);
      // Lambda receives and deletes each batch of timers.
      edge.fairRequests = edge.queueRequests = 2 * (worker.totals.invocations - invocations);
    });
    return {
      name,
      used,
      webhooks: events,
      target: MAX_DOLLARS,
      outageMs: at.back - at.start,
      noticeMs: at.noticed - at.back,
      drainMs: at.drained - at.noticed,
      share: returned.shareOf(at.drained - at.noticed),
      deadLetters: watch.deadLetters,
    };
  });
}
