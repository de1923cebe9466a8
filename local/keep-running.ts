import { setTimeout as sleep } from "node:timers/promises";
import { DAY_MS, HOUR_MS, SECOND_MS } from "../functions/model/time.ts";
import type { Deployment } from "./deployment.ts";
import { deleteExpired } from "./table.ts";

const POLL_MS = 5;
const EVERY_TIMER_SECONDS = (8 * DAY_MS) / SECOND_MS;

/** The stand-in queues are in memory, so after a start the table is all there is. */
async function armEveryTimer({ functions }: Deployment): Promise<void> {
  let resumeFrom: number | undefined = 0;
  while (resumeFrom !== undefined) {
    ({ resumeFrom } = await functions.sweeper({ horizonSeconds: EVERY_TIMER_SECONDS, resumeFrom }));
  }
}

/** Does in real time what AWS would: polls the queues, fires schedules, sweeps, archives and expires. Returns its stop. */
export function keepRunning(deployment: Deployment, sweepEverySeconds: number): () => void {
  const { functions, standIns, sources, stream, dynamodb, env } = deployment;
  const stopped = new AbortController();

  /** Each round has logged its own fault, and the next one makes up for it. */
  async function repeat(everyMs: number, round: () => Promise<unknown>, first = round): Promise<void> {
    for (let next = first; !stopped.signal.aborted; ) {
      next = await next().then(
        () => round,
        () => next,
      );
      await sleep(everyMs, undefined, { signal: stopped.signal }).catch(() => undefined);
    }
  }

  const polling = setInterval(() => {
    standIns.scheduler.fireDue();
    for (const source of sources) source.poll();
  }, POLL_MS);
  void repeat(
    sweepEverySeconds * SECOND_MS,
    () => functions.sweeper({}),
    () => armEveryTimer(deployment),
  );
  if (stream) void repeat(sweepEverySeconds * SECOND_MS, () => stream.drain());
  // It scans the whole table, so it stays out of the way of the start.
  void repeat(
    HOUR_MS,
    () => deleteExpired(dynamodb, env.REKNOCK_TABLE, Date.now()),
    async () => undefined,
  );
  return () => {
    clearInterval(polling);
    stopped.abort();
  };
}
