import type { Subscription } from "./subscription.ts";
import { SECOND_MS } from "./time.ts";

// A subscription that is deleted once nobody polls it. Its deadline is set a quarter later than its timeout asks,
// so it need only be moved four times in each timeout, however often it is polled.

const SLACK = 1.25;

export function withIdleTimeFrom(subscription: Subscription, now: number): Subscription {
  const { idleTimeoutSeconds: seconds } = subscription;
  return { ...subscription, idleAt: seconds && now + Math.ceil(seconds * SECOND_MS * SLACK) };
}

/** The subscription itself if its deadline is still a whole timeout away. */
export function afterPoll(subscription: Subscription, now: number): Subscription {
  const { idleAt, idleTimeoutSeconds = 0 } = subscription;
  const isNear = idleAt !== undefined && idleAt < now + idleTimeoutSeconds * SECOND_MS;
  return isNear ? withIdleTimeFrom(subscription, now) : subscription;
}

export function isIdle({ idleAt }: Subscription, now: number): boolean {
  return idleAt !== undefined && idleAt <= now;
}
