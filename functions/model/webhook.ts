import { createdAtOf } from "./ids.ts";
import { type Attempt, attemptOf, type ErrorCode, type Outcome, type Trigger } from "./outcome.ts";
import { nextGapMs, type RetryPolicy } from "./retry-policy.ts";
import { DAY_MS, SECOND_MS } from "./time.ts";

export const WEBHOOK_STATUSES = ["sent", "failed", "pending_shipment", "on_queue"] as const;
export type WebhookStatus = (typeof WEBHOOK_STATUSES)[number];

export const FAILURE_REASONS = [
  "exhausted",
  "held_too_long",
  "subscription_deleted",
  "event_expired",
] as const;
export type FailureReason = (typeof FAILURE_REASONS)[number];

/** The queue that work waits in. `bulk` has its own concurrency cap, so it cannot starve `timers`. */
export type Lane = "timers" | "bulk";

export interface Webhook {
  tenantId: string;
  id: string;
  tenantKey: string;
  subscriptionKey: string;
  eventId: string;
  eventType: string;
  status: WebhookStatus;
  failures: number;
  /** When someone must next look at it. On a dead letter: nobody has been told yet. */
  dueAt?: number;
  lane?: Lane;
  leaseUntil?: number;
  /** In its first attempt, which began when it was created. Such a row is in no index but the due one. */
  fresh?: true;
  held?: true;
  /** `dueAt` is a slot reserved under the subscription's rate limit. */
  slotted?: true;
  firstAttemptAt?: number;
  lastError?: string;
  lastErrorCode?: ErrorCode;
  failureReason?: FailureReason;
  failedAt?: number;
  success?: Attempt;
  /** The least time for which it stays in the history. */
  keepUntil: number;
  /** Its event is known to be kept until then. */
  bodyUntil: number;
  /** Only a final webhook has one. */
  expiresAt?: number;
  replayOf?: string;
  replayId?: string;
  /** The recover job, and its pass, that chose `replayId`. */
  recoveredBy?: string;
  ping?: true;
  rev?: string;
}

export const MAX_HOLD_MS = 7 * DAY_MS;

/*
 * No condition can stop an HTTP request, so the lease must outlast it:
 *
 *   claim        latest start                    latest end            leaseUntil
 *     |-- 10 s to write --|------- timeout -------|-- 5 s of clock skew --|
 */
const START_WINDOW_MS = 10 * SECOND_MS;
export const SKEW_MS = 5 * SECOND_MS;

export function isOpen(webhook: Webhook): boolean {
  return webhook.status === "on_queue" || webhook.status === "pending_shipment";
}

export function isLeased(webhook: Webhook, now: number): boolean {
  return webhook.leaseUntil !== undefined && webhook.leaseUntil > now;
}

export function leaseCovers(webhook: Webhook, timeoutMs: number, now: number): boolean {
  return isLeased(webhook, now + timeoutMs + SKEW_MS - 1);
}

export function isExpired(item: { expiresAt?: number }, now: number): boolean {
  return item.expiresAt !== undefined && item.expiresAt <= now;
}

/** The first moment at which a timer can do anything with it. */
export function wakeAt(webhook: Webhook): number {
  return Math.max(webhook.dueAt ?? 0, webhook.leaseUntil ?? 0);
}

export function triggerOf(webhook: Webhook): Trigger {
  if (webhook.ping) return "ping";
  if (webhook.failures > 0) return "retry";
  if (webhook.replayOf) return "replay";
  return webhook.held ? "release" : "publish";
}

type Next = Pick<Webhook, "status"> & Partial<Webhook>;

/** Every transition starts from a clean slate, so that no flag outlives the state it describes. */
function become(webhook: Webhook, next: Next): Webhook {
  const { dueAt, lane, leaseUntil, fresh, held, slotted, ...lasting } = webhook;
  return { ...lasting, ...next };
}

export function lease(webhook: Webhook, timeoutMs: number, now: number): Webhook {
  const leaseUntil = now + START_WINDOW_MS + timeoutMs + SKEW_MS;
  return become(webhook, {
    status: "on_queue",
    leaseUntil,
    // Leaving an overdue row where it is in the due index saves two write units.
    dueAt: Math.min(webhook.dueAt ?? leaseUntil, leaseUntil),
    lane: webhook.lane,
    fresh: webhook.rev === undefined || undefined,
  });
}

export function enqueue(webhook: Webhook, wait: { dueAt: number; lane: Lane; slotted?: true }): Webhook {
  return become(webhook, { status: "on_queue", ...wait });
}

export function hold(webhook: Webhook, now: number): Webhook {
  return become(webhook, { status: "on_queue", held: true, dueAt: now + MAX_HOLD_MS, lane: "bulk" });
}

/** A webhook that ends late in its retention, or after it, stays visible for this long all the same. */
function graceMs(webhook: Webhook): number {
  return (webhook.keepUntil - createdAtOf(webhook.id)) / 4;
}

/** If it ended now, it would be kept until then. */
export function expiryOf(webhook: Webhook, now: number): number {
  return webhook.expiresAt ?? Math.max(webhook.keepUntil, Math.ceil(now + graceMs(webhook)));
}

/** The time to which its event's life must be extended before this state is stored, if any. */
export function bodyExtension(webhook: Webhook, now: number): number | undefined {
  // An open webhook needs room to be late as well as to be looked at afterwards.
  const needed = expiryOf(webhook, Math.max(wakeAt(webhook), now) + graceMs(webhook));
  return needed > webhook.bodyUntil ? Math.ceil(needed + graceMs(webhook)) : undefined;
}

export function fail(webhook: Webhook, failureReason: FailureReason, now: number): Webhook {
  const newsworthy = !webhook.ping && failureReason !== "subscription_deleted";
  return become(webhook, {
    status: "failed",
    failureReason,
    failedAt: now,
    expiresAt: expiryOf(webhook, now),
    dueAt: newsworthy ? now : undefined,
  });
}

export function reported(webhook: Webhook): Webhook {
  return become(webhook, { status: webhook.status });
}

export interface Settlement {
  outcome: Outcome;
  trigger: Trigger;
  retryPolicy: RetryPolicy;
  retryLane: Lane;
}

/** The state that follows an attempt. */
export function settle(webhook: Webhook, { outcome, trigger, retryPolicy, retryLane }: Settlement): Webhook {
  const { failure, endedAt } = outcome;
  if (!failure) {
    const success = attemptOf(outcome, trigger);
    return become(webhook, { status: "sent", success, expiresAt: expiryOf(webhook, endedAt) });
  }
  const tried: Webhook = {
    ...webhook,
    failures: webhook.failures + 1,
    firstAttemptAt: webhook.firstAttemptAt ?? outcome.startedAt,
    lastError: failure.message,
    lastErrorCode: failure.code,
  };
  const gapMs = webhook.ping ? undefined : nextGapMs(retryPolicy, tried.failures, failure.retryAfterMs);
  if (gapMs === undefined) return fail(tried, "exhausted", endedAt);
  return become(tried, { status: "pending_shipment", dueAt: endedAt + gapMs, lane: retryLane });
}
