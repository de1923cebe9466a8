import type { Failure } from "./outcome.ts";
import { HOUR_MS, SECOND_MS } from "./time.ts";

const M = 60;
const H = 3600;

/** Gaps in seconds, each counted from the end of the failed attempt. */
export const NAMED_POLICIES = {
  standard: [M, 5 * M, 15 * M, H, 3 * H, 6 * H, 12 * H],
  fast: [30, 2 * M, 10 * M, 30 * M, 2 * H],
  extended: [0, 5, 5 * M, 30 * M, 2 * H, 5 * H, 10 * H, 10 * H],
} as const;

export type RetryPolicy = keyof typeof NAMED_POLICIES | number[];

export const MAX_GAPS = 20;
export const MAX_SCHEDULE_SECONDS = 7 * 24 * H;
const MAX_RETRY_AFTER_MS = HOUR_MS;

export function gapsOf(policy: RetryPolicy): readonly number[] {
  return typeof policy === "string" ? NAMED_POLICIES[policy] : policy;
}

/** From a webhook's first failure to its last attempt. */
export function lengthMsOf(policy: RetryPolicy): number {
  return gapsOf(policy).reduce((sum, gap) => sum + gap, 0) * SECOND_MS;
}

/** How much of a Retry-After is granted to the webhook that got it. */
export function retryAfterOf({ retryAfterMs = 0 }: Failure): number {
  return Math.min(retryAfterMs, MAX_RETRY_AFTER_MS);
}

/** The wait that follows failure number `failures`, or undefined when the schedule has run out. */
export function nextGapMs(policy: RetryPolicy, failures: number, retryAfterMs: number): number | undefined {
  const gapSeconds = gapsOf(policy)[failures - 1];
  return gapSeconds === undefined ? undefined : Math.max(gapSeconds * SECOND_MS, retryAfterMs);
}
