import { setTimeout as sleep } from "node:timers/promises";
import { requestFor } from "../harness/events.ts";
import { times, until } from "../harness/measure.ts";
import type { Stage } from "./drain.ts";
import { keyedEvent, Witness } from "./keyed.ts";

/** Pauses between pairs grow in these steps, so that the pairs do not fall in with any rhythm of the runner's. */
const PAUSE_STEP_MS = 37;
const MAX_PAUSE_MS = 200;

/**
 * Pairs of events with one key. The receiver keeps the first, a publish's own attempt, waiting until the second has
 * been published. Returns the gaps from its answer to the second's arrival. With `apart`, each pair has a
 * subscription of its own, whose runner is idle. Otherwise one runner has them all, and is often still awake.
 */
export async function gapsAfterPublish(
  { reknock, receiver }: Stage,
  pairs: number,
  apart: boolean,
): Promise<number[]> {
  const witness = new Witness({ keys: pairs, each: 2 }, true);
  let second: Promise<unknown> | undefined;
  let tenantKey = "";
  let pair = 0;
  const publish = (number: number): Promise<unknown> =>
    reknock.publish(requestFor([keyedEvent(tenantKey, number, pairs)]));
  const url = receiver.endpoint("pairs", async (response) => {
    const answered = witness.see(response.req.headers);
    second ??= publish(pair + pairs);
    await second.catch(() => undefined);
    answered();
    response.end();
  });
  await times(pairs, async (index) => {
    [pair, second] = [index, undefined];
    if (apart || index === 0) {
      tenantKey = `${apart ? "idle" : "awake"}-${index}`;
      await reknock.subscribe(tenantKey, url, { ordered: true });
    } else await sleep((index * PAUSE_STEP_MS) % MAX_PAUSE_MS);
    await publish(index);
    if (!second) throw new Error("A publish did not make its own first attempt");
    await second;
    await until("the second event", () => witness.count === 2 * (index + 1));
  });
  await reknock.settled();
  witness.verify();
  return witness.gapsMs;
}
