import { setTimeout as sleep } from "node:timers/promises";
import type { Input, ReknockClient, Schemas } from "../client/index.ts";
import { counted, figure } from "./output.ts";
import { Progress } from "./progress.ts";

export type Job = Schemas["Job"];

const FIRST_POLL_MS = 250;
const MAX_POLL_MS = 2000;

export function recoverOutcome({ delivered, waiting, failed }: Job): string {
  return `${figure(delivered)} delivered, ${figure(waiting)} waiting, ${figure(failed)} failed again`;
}

export function cancelOutcome({ cancelled, already_sent }: Pick<Job, "cancelled" | "already_sent">): string {
  return `Cancelled ${counted(cancelled ?? 0, "webhook")}; ${figure(already_sent)} had already gone`;
}

export function outcomeOf(job: Job): string {
  return job.kind === "cancel" ? cancelOutcome(job) : recoverOutcome(job);
}

/** A recover is done once its replays are queued, which can be long before they have gone. */
export function isSettled({ status, waiting }: Job): boolean {
  return status === "done" && !waiting;
}

export async function followJob(
  client: ReknockClient,
  key: Input<"getJob">,
  isEnough: (job: Job) => boolean = isSettled,
): Promise<Job> {
  const progress = new Progress();
  try {
    for (let pauseMs = FIRST_POLL_MS; ; pauseMs = Math.min(pauseMs * 1.5, MAX_POLL_MS)) {
      const job = await client.getJob(key);
      if (isEnough(job)) return job;
      progress.show(`${outcomeOf(job)}. It goes on if you leave.`);
      await sleep(pauseMs);
    }
  } finally {
    progress.clear();
  }
}
