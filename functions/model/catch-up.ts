import type { Subscription } from "./subscription.ts";
import { idleStateOf, type Webhook } from "./webhook.ts";

/** The progress of the extra attempts that an outage's end gives to webhooks that await a retry. */
export interface CatchUp {
  /** The end of the outage. */
  endedAt: number;
  /** When the present or next pass over the webhooks is due. Absent once there are no more. */
  dueAt?: number;
  /** The id from which the present pass goes on. */
  from?: string;
  /** The time of the pass after this one, if there is to be one. */
  againAt?: number;
  /** Failures in a row, by event type. */
  failures: [eventType: string, count: number][];
}

export const CATCH_UP_STOPS_AFTER = 20;

/** The time from which a webhook that awaits a retry may have an extra attempt. Undefined for any other. */
export function extraAllowedAt(webhook: Webhook): number | undefined {
  const idle = idleStateOf(webhook);
  return idle?.kind === "retrying" ? (idle.notBefore ?? 0) : undefined;
}

/** One between two scheduled attempts, and another only if pings have failed since. */
export function deservesCatchUp(
  { health }: Subscription,
  { lastAttemptAt = 0, caughtUpAt }: Webhook,
): boolean {
  const triedSinceOutage =
    lastAttemptAt > (health.catchUpAt ?? 0) || (caughtUpAt ?? 0) >= (health.catchUpAt ?? 0);
  return !triedSinceOutage && (caughtUpAt === undefined || (health.pingFailedAt ?? 0) > caughtUpAt);
}
