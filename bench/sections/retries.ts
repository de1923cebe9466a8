import { MINUTE_MS, SECOND_MS } from "../../functions/model/time.ts";
import { startReknock } from "../contenders/reknock.ts";
import { answering } from "../harness/behaviours.ts";
import { publisher } from "../harness/events.ts";
import { percentile, times, until, using } from "../harness/measure.ts";
import type { Receiver } from "../harness/receiver.ts";
import { WebhookWatch } from "../harness/watch.ts";
import { ms, number, type Report } from "../report.ts";

const RETRIES = 5000;
const BATCH = 25;
const GAP_SECONDS = 600;

/** Each retry's arrival less the time at which it was due. */
function measureLateness(receiver: Receiver): Promise<number[]> {
  return using(startReknock(), async (reknock) => {
    const { cloud } = reknock;
    const { clock } = cloud;
    const dueAt = new WebhookWatch(cloud).retryAt;
    // A 422 speaks of the event. After 503s the endpoint would be down, and its retries held.
    await reknock.subscribe("acme", receiver.endpoint("flaky", answering(422)), {
      retry_policy: [GAP_SECONDS],
    });
    const next = publisher("acme", BATCH);
    const start = clock.now();
    await times(RETRIES / BATCH, async (index) => {
      clock.skipTo(start + (index * BATCH * MINUTE_MS) / RETRIES);
      await reknock.publish(next());
    });
    const [first, last] = [Math.min(...dueAt.values()), Math.max(...dueAt.values())];
    if (dueAt.size !== RETRIES || last - first > MINUTE_MS + SECOND_MS)
      throw new Error("The machine is too busy to make the retries fall due within a minute");

    const lateness: number[] = [];
    receiver.endpoint("flaky", "healthy");
    receiver.watch(({ id }) => {
      const at = dueAt.get(id);
      if (at !== undefined) lateness.push(clock.now() - at);
    });
    cloud.delayMs = 5;
    clock.skipTo(first - SECOND_MS);
    reknock.runWorker();
    await until("the retries", () => lateness.length >= RETRIES, 5 * MINUTE_MS);
    await reknock.settled();
    return lateness;
  });
}

export async function retries(receiver: Receiver): Promise<Report> {
  const lateness = await measureLateness(receiver);
  const early = lateness.filter((lateMs) => !(lateMs >= 0)).length;
  const p99 = percentile(lateness, 99);
  return {
    tables: [
      {
        id: "retries",
        title: "Retry lateness (local queue)",
        head: ["Retries", "Early", "Least", "p50", "p99", "Most"],
        rows: [
          [
            number(lateness.length),
            number(early),
            ...[0, 50, 99, 100].map((p) => ms(percentile(lateness, p))),
          ],
        ],
      },
    ],
    targets: [
      {
        measure: "Retry lateness, 5,000 due within a minute (local queue)",
        wanted: "p99 within 0.25 s, none early",
        measured: `${ms(p99)}, ${early} early`,
        met: p99 <= SECOND_MS / 4 && early === 0,
      },
    ],
  };
}
