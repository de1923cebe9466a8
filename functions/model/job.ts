import type { Cancellation } from "./cancellation.ts";
import type { IdRange } from "./ids.ts";
import { DAY_MS, MINUTE_MS, SECOND_MS } from "./time.ts";

/** Only format 1 started a `release`. */
export type JobKind = "release" | "recover" | "close" | "erase" | "cancel" | "pause";

export interface Job {
  tenantId: string;
  key: string;
  kind: JobKind;
  tenantKey: string;
  /** Empty unless it is about one subscription. */
  subscriptionKey: string;
  createdAt: number;
  /** The webhooks it is about. */
  range: IdRange;
  /** Where the current pass goes on from. */
  cursor?: string;
  pass: number;
  /** Only format 1 counted its replays here. */
  replayed?: number;
  cancellation?: Cancellation;
  /** A recover's replays get the body of the current format, and not that of their dead letter. */
  currentBody?: boolean;
  /** Absent once it has nothing more to do. */
  dueAt?: number;
  /** A step is under way. It leaves `dueAt` alone until it ends, so that a job that is stuck shows as overdue. */
  leaseUntil?: number;
  /** The end of its first pass. Later ones rarely find anything, so nobody is kept waiting for them. */
  finishedAt?: number;
  expiresAt?: number;
  rev?: string;
}

export const STEP_SIZE = 100;
export const JOB_KEPT_MS = 7 * DAY_MS;

/**
 * Indexes lag, and a request that began before a job can write after it. So a job that must leave nothing
 * behind looks again after each of these waits.
 */
const LATER_PASSES_MS: Record<JobKind, number[]> = {
  release: [],
  close: [2 * SECOND_MS, MINUTE_MS, 15 * MINUTE_MS],
  erase: [2 * MINUTE_MS],
  recover: [2 * MINUTE_MS],
  cancel: [2 * SECOND_MS, 2 * MINUTE_MS],
  pause: [MINUTE_MS],
};

export function finish(job: Job, now: number): Job {
  const finishedAt = job.finishedAt ?? now;
  return { ...job, dueAt: undefined, cursor: undefined, finishedAt, expiresAt: now + JOB_KEPT_MS };
}

/** Goes on from `cursor`, or ends the pass if there is none. */
export function advance(job: Job, cursor: string | undefined, now: number): Job {
  if (cursor !== undefined) return { ...job, cursor, dueAt: now };
  const waitMs = LATER_PASSES_MS[job.kind][job.pass];
  return waitMs === undefined
    ? finish(job, now)
    : { ...job, cursor, pass: job.pass + 1, dueAt: now + waitMs, finishedAt: job.finishedAt ?? now };
}

/** What a job writes on an item begins with its key, and may go on after a #. */
export function jobKeyOf(mark: string): string {
  return mark.split("#")[0] ?? mark;
}
