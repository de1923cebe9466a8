import type { IdRange } from "./ids.ts";
import { DAY_MS, MINUTE_MS, SECOND_MS } from "./time.ts";
import type { Webhook } from "./webhook.ts";

export type JobKind = "release" | "recover" | "close" | "erase";

export interface Job {
  tenantId: string;
  key: string;
  kind: JobKind;
  tenantKey: string;
  /** Empty for `erase`. */
  subscriptionKey: string;
  createdAt: number;
  /** The webhooks it is about. */
  range: IdRange;
  /** Where the current pass goes on from. */
  cursor?: string;
  pass: number;
  stepSize: number;
  /** Steps in a row in which nothing got through. */
  setbacks: number;
  replayed: number;
  /** Absent once it has nothing more to do. */
  dueAt?: number;
  /** The end of its first pass. Later ones rarely find anything, so nobody is kept waiting for them. */
  finishedAt?: number;
  expiresAt?: number;
  rev?: string;
}

export const FIRST_STEP_SIZE = 10;
export const MAX_STEP_SIZE = 100;

/**
 * Indexes lag, and a request that began before a job can write after it. So a job that must leave nothing
 * behind looks again after each of these waits.
 */
const LATER_PASSES_MS: Record<JobKind, number[]> = {
  release: [2 * SECOND_MS, MINUTE_MS, 15 * MINUTE_MS],
  close: [2 * SECOND_MS, MINUTE_MS, 15 * MINUTE_MS],
  erase: [2 * MINUTE_MS],
  recover: [2 * MINUTE_MS],
};

export function finish(job: Job, now: number): Job {
  const finishedAt = job.finishedAt ?? now;
  return { ...job, dueAt: undefined, cursor: undefined, finishedAt, expiresAt: now + 7 * DAY_MS };
}

/** Goes on from `cursor`, or ends the pass if there is none. */
export function advance(job: Job, cursor: string | undefined, now: number): Job {
  if (cursor !== undefined) return { ...job, cursor, dueAt: now };
  const waitMs = LATER_PASSES_MS[job.kind][job.pass];
  return waitMs === undefined
    ? finish(job, now)
    : { ...job, cursor, pass: job.pass + 1, dueAt: now + waitMs, finishedAt: job.finishedAt ?? now };
}

/**
 * Sets the size and time of the next step by how the endpoint took the last: twice as large while most get
 * through, and a small one after a growing pause when none does.
 */
export function pace(job: Job, step: Webhook[], recoveredAt: number | undefined, now: number): Job {
  if (job.dueAt === undefined || job.cursor === undefined) return job;
  const sent = step.filter((webhook) => webhook.status === "sent").length;
  const failed = step.filter((webhook) => webhook.status !== "sent" && webhook.failures > 0).length;
  if (failed > 0 && sent === 0) {
    const pauseMs = (setbacks: number): number => Math.min(5 * SECOND_MS * 2 ** setbacks, 5 * MINUTE_MS);
    const reachedMeanwhile = (recoveredAt ?? 0) > now - 2 * pauseMs(job.setbacks);
    const setbacks = reachedMeanwhile ? 0 : job.setbacks;
    return { ...job, stepSize: FIRST_STEP_SIZE, setbacks: setbacks + 1, dueAt: now + pauseMs(setbacks) };
  }
  const stepSize = sent >= failed ? Math.min(job.stepSize * 2, MAX_STEP_SIZE) : FIRST_STEP_SIZE;
  // Under a rate limit the step is not over until its last slot has come.
  const slots = step.map((webhook) => (webhook.slotted ? (webhook.dueAt ?? now) : now));
  return { ...job, stepSize, setbacks: 0, dueAt: Math.max(now, ...slots) };
}
