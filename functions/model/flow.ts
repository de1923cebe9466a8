import type { Trigger } from "./outcome.ts";
import { type Subscription, wakeRunnerSoon } from "./subscription.ts";
import { idleStateOf, type Webhook } from "./webhook.ts";

// What a subscription's status, limits, health and load add up to: what may be sent, and why the rest waits.

export const FLOWS = ["direct", "paced", "down"] as const;
export type Flow = (typeof FLOWS)[number];

export const FLOW_REASONS = ["limit", "capacity", "slow", "retry_after", "catching_up", "outage"] as const;
export type FlowReason = (typeof FLOW_REASONS)[number];

export const WAIT_REASONS = ["queued", "paced", "down", "pending", "disabled", "paused", "order"] as const;
export type WaitReason = (typeof WAIT_REASONS)[number];

export function isDown({ status, health }: Subscription): boolean {
  return status === "ERROR" || health.outage?.down === true;
}

/** The platform has paused its tenant. Nothing is sent, not even a ping. */
export function isPaused({ pausedUntil }: Subscription): boolean {
  return pausedUntil !== undefined;
}

export function flowReasonOf(subscription: Subscription, now: number): FlowReason | undefined {
  const { load, rateLimit, maxConcurrency } = subscription;
  if (isDown(subscription)) return "outage";
  if ((load.pausedUntil ?? 0) > now) return "retry_after";
  return load.paced ?? ((rateLimit ?? maxConcurrency) ? "limit" : load.slow && "slow");
}

export function flowOf(subscription: Subscription, now: number): Flow {
  const reason = flowReasonOf(subscription, now);
  return reason === undefined ? "direct" : reason === "outage" ? "down" : "paced";
}

/** Its consumers take its webhooks from the queue. To Reknock it is always on hold, and only their 7 days need watching. */
export function isPolled({ type }: Subscription): boolean {
  return type === "poll";
}

/** Nothing is sent from the queue but probes. */
export function holdsQueue(subscription: Subscription): boolean {
  if (isPolled(subscription)) return true;
  return subscription.status !== "ACTIVE" || isDown(subscription) || isPaused(subscription);
}

/** The start of the present hold, unless a pause has stopped its clock. */
export function holdStartOf(subscription: Subscription): number | undefined {
  if (isPaused(subscription)) return undefined;
  return subscription.heldSince ?? (isPolled(subscription) ? subscription.createdAt : undefined);
}

/** An endpoint that is in ERROR without being down, over one dead letter or a 410, still gets its retries. */
export function holdsRetries(subscription: Subscription): boolean {
  if (isPolled(subscription)) return true;
  const { status, health } = subscription;
  return (
    status === "PENDING" || status === "DISABLED" || health.outage?.down === true || isPaused(subscription)
  );
}

export function holds(subscription: Subscription, webhook: Webhook): boolean {
  return idleStateOf(webhook)?.kind === "retrying" ? holdsRetries(subscription) : holdsQueue(subscription);
}

/** Why a webhook in this subscription's queue has not gone yet, in a deployment that is not paused. */
export function waitReasonOf(subscription: Subscription, now: number): WaitReason {
  if (isPaused(subscription)) return "paused";
  if (subscription.status === "PENDING") return "pending";
  if (subscription.status === "DISABLED") return "disabled";
  const flow = flowOf(subscription, now);
  return flow === "direct" ? "queued" : flow;
}

/** The trigger of its next scheduled attempt. */
export function triggerOf(webhook: Webhook, { releasedAt = 0 }: Subscription): Trigger {
  if (webhook.ping) return "ping";
  if (webhook.failures > 0) return "retry";
  if (webhook.replayOf) return "replay";
  const idle = idleStateOf(webhook);
  return idle?.kind === "queued" && idle.since <= releasedAt ? "release" : "publish";
}

/** The runner must act at once when any of these changes. */
function ordersOf(subscription: Subscription): string {
  const { status, urlVersion, rateLimit, maxConcurrency, health, load } = subscription;
  return [
    isPaused(subscription),
    status,
    urlVersion,
    rateLimit,
    maxConcurrency,
    health.outage?.down,
    health.catchUpAt,
    load.changedAt,
  ].join();
}

/** Adds what follows from a change, whoever made it. */
export function withConsequences(before: Subscription, changed: Subscription, now: number): Subscription {
  if (changed === before || changed.deleted) return changed;
  let after = changed;
  if (holdsQueue(after) !== holdsQueue(before)) {
    after = holdsQueue(after)
      ? { ...after, heldSince: now }
      : { ...after, heldSince: undefined, releasedAt: now };
  }
  // A hold's 7 days begin again when a pause ends.
  if (isPaused(before) && !isPaused(after) && holdsQueue(after)) after = { ...after, heldSince: now };
  const moved = after.status !== before.status || flowOf(after, now) !== flowOf(before, now);
  if (moved && after.health.pings === "passing")
    after = { ...after, health: { ...after.health, pings: undefined } };
  return ordersOf(after) === ordersOf(before) ? after : wakeRunnerSoon(after, now);
}
