import { createdAtOf } from "./ids.ts";
import type { Order } from "./order.ts";
import {
  type Attempt,
  attemptOf,
  type ErrorCode,
  isExtra,
  isOurFault,
  type Outcome,
  type Trigger,
} from "./outcome.ts";
import { nextGapMs, type RetryPolicy, retryAfterOf } from "./retry-policy.ts";
import { DAY_MS, SECOND_MS } from "./time.ts";

export const WEBHOOK_STATUSES = ["sent", "failed", "pending_shipment", "on_queue"] as const;
export type WebhookStatus = (typeof WEBHOOK_STATUSES)[number];

export const FAILURE_REASONS = [
  "exhausted",
  "held_too_long",
  "subscription_deleted",
  "event_expired",
  "cancelled",
] as const;
export type FailureReason = (typeof FAILURE_REASONS)[number];

/** The states from which an attempt can start. */
export type Idle =
  /** Not stored yet. If it is `marked`, its first attempt needs no entry in the due index: see `dispatch/markers.ts`. */
  | { kind: "new"; marked?: boolean }
  /** Waiting its turn in the endpoint's queue. A hold's 7 days count from `since`. */
  | { kind: "queued"; since: number }
  /** Waiting out a gap of its retry policy. `notBefore` is the end of the endpoint's Retry-After. */
  | { kind: "retrying"; retryAt: number; notBefore?: number };

export type WebhookState =
  | Idle
  /** It goes back to `from` if the lease lapses, or if the attempt was an extra one and failed. */
  | { kind: "sending"; leaseUntil: number; from: Idle }
  /** An end is `reported` once all that follows from it has been seen to: see `dispatch/report.ts`. */
  | { kind: "sent"; attempt: Attempt; reported: boolean }
  | { kind: "failed"; reason: FailureReason; at: number; reported: boolean };

export interface Webhook {
  tenantId: string;
  id: string;
  tenantKey: string;
  subscriptionKey: string;
  eventId: string;
  eventType: string;
  state: WebhookState;
  /** Failed attempts that count against its retry policy. */
  failures: number;
  /** Failed probes and catch-ups, and attempts that our own proxy failed, which do not. */
  extras?: number;
  /** The start of its first failed attempt, and of its latest. */
  firstAttemptAt?: number;
  lastAttemptAt?: number;
  /** The start of a failed catch-up, if it has had one since its last scheduled attempt. */
  caughtUpAt?: number;
  lastError?: string;
  lastErrorCode?: ErrorCode;
  /** The least time for which it stays in the history. */
  keepUntil: number;
  /** Its event is known to be kept until then. */
  bodyUntil: number;
  /** Only a final webhook has one. */
  expiresAt?: number;
  /** The version of the format whose body it has. Absent for the built-in `reknock`. */
  bodyVersion?: string;
  /** Set if its event's payload expires apart from the event. `kept` once this webhook has asked for it to stay. */
  payload?: "apart" | "kept";
  /** Absent if the event's first publish made it. */
  madeBy?: "replay" | "repeat";
  /** Set if it has an ordering key, and its subscription was ordered when it was made. */
  order?: Order;
  /** Set once a poll has handed it out: when that last was, and the start of its hold. See `polling.ts`. */
  polled?: { at: number; since: number };
  /** The recover job that made it. */
  job?: string;
  replayOf?: string;
  replayId?: string;
  /** The recover job that chose `replayId`. */
  recoveredBy?: string;
  /** It is not what is outstanding of its event: there is a later webhook, or one that was sent or cancelled. */
  superseded?: true;
  /** On a dead letter, the webhook that got through instead. */
  resolvedBy?: string;
  /** A dead letter of format 1, which has yet to be compared with its event's other webhooks. */
  unchecked?: true;
  /** The batch of a cancellation that ended it. */
  cancelledBy?: string;
  /** The cancellation in spite of which a person replayed it. */
  overrides?: string;
  ping?: true;
  /** A ping, such as an example, for a poll subscription. Unlike any other, it waits in the queue. */
  forPoll?: true;
  rev?: string;
}

export type BodyPin = Pick<Webhook, "bodyVersion">;

/**
 * A webhook's id contains its creation time, and the history counts each stretch of time only once. A webhook
 * that was planned longer ago than this, by a request that then crashed, would appear in a stretch that may
 * already be counted. It is given a new id instead.
 */
export const PLAN_GOES_STALE_MS = 15 * SECOND_MS;

/**
 * No new row can appear under an id that is older than this. A webhook is stored under one at most 15 s old, by a
 * Lambda that ends within 45 s; the rest allows for a delayed write.
 */
export const SETTLED_AFTER_MS = 100 * SECOND_MS;

export const MAX_HOLD_MS = 7 * DAY_MS;

/*
 * No condition can stop an HTTP request, so the lease must outlast it:
 *
 *   claim        latest start                    latest end            leaseUntil
 *     |-- 10 s to write --|------- timeout -------|-- 5 s of clock skew --|
 */
const START_WINDOW_MS = 10 * SECOND_MS;
export const SKEW_MS = 5 * SECOND_MS;

const STATUS_OF: Record<WebhookState["kind"], WebhookStatus> = {
  new: "on_queue",
  queued: "on_queue",
  sending: "on_queue",
  retrying: "pending_shipment",
  sent: "sent",
  failed: "failed",
};

export function statusOf({ state }: Webhook): WebhookStatus {
  return STATUS_OF[state.kind];
}

/** What it is, or was, waiting as. Undefined if it is final. */
export function idleStateOf({ state }: Webhook): Idle | undefined {
  if (state.kind === "sent" || state.kind === "failed") return undefined;
  return state.kind === "sending" ? state.from : state;
}

export function isOpen(webhook: Webhook): boolean {
  return idleStateOf(webhook) !== undefined;
}

/** It went straight into its endpoint's queue, and has neither been polled nor had to start its hold again. */
export function isQueuedSinceCreation(webhook: Webhook): boolean {
  const idle = idleStateOf(webhook);
  return idle?.kind === "queued" && idle.since === createdAtOf(webhook.id) && !webhook.polled;
}

/** The end of its lease, unless it has none or that has passed. */
export function leasedUntil({ state }: Webhook, now: number): number | undefined {
  return state.kind === "sending" && state.leaseUntil > now ? state.leaseUntil : undefined;
}

/** Its first attempt's lease has passed with no outcome stored. */
export function isCutShort({ state }: Webhook, now: number): boolean {
  return state.kind === "sending" && state.from.kind === "new" && state.leaseUntil <= now;
}

export function leaseCovers(webhook: Webhook, timeoutMs: number, now: number): boolean {
  return leasedUntil(webhook, now + timeoutMs + SKEW_MS - 1) !== undefined;
}

export function isExpired(item: { expiresAt?: number }, now: number): boolean {
  return item.expiresAt !== undefined && item.expiresAt <= now;
}

export function attemptsMade({ failures, extras = 0, state }: Webhook): number {
  return failures + extras + (state.kind === "sent" ? 1 : 0);
}

export function lease(webhook: Webhook, timeoutMs: number, now: number): Webhook {
  const from = idleStateOf(webhook);
  if (!from) return webhook;
  const leaseUntil = now + START_WINDOW_MS + timeoutMs + SKEW_MS;
  return { ...webhook, state: { kind: "sending", leaseUntil, from } };
}

/** Leaves an open webhook waiting, with no lease: in the queue if it is new or its retry is due. */
export function park(webhook: Webhook, now: number): Webhook {
  const idle = idleStateOf(webhook);
  if (idle?.kind === "new") return { ...webhook, state: { kind: "queued", since: createdAtOf(webhook.id) } };
  if (idle?.kind === "retrying" && idle.retryAt <= now) {
    return { ...webhook, state: { kind: "queued", since: now } };
  }
  return idle === undefined || idle === webhook.state ? webhook : { ...webhook, state: idle };
}

/**
 * Deals with a queued webhook whose 7 days have passed. It fails only if its subscription has been on hold
 * for all of them. Time spent behind a rate limit or a paused deployment is not held against it.
 */
export function expireHold(webhook: Webhook, heldSince: number | undefined, now: number): Webhook {
  const { state } = webhook;
  if (state.kind !== "queued" || state.since + MAX_HOLD_MS > now) return webhook;
  const since = heldSince ?? now;
  return since + MAX_HOLD_MS <= now
    ? fail(webhook, "held_too_long", now)
    : { ...webhook, state: { kind: "queued", since } };
}

/** A webhook that ends late in its retention, or after it, stays visible for this long all the same. */
function graceMs({ id, keepUntil }: Pick<Webhook, "id" | "keepUntil">): number {
  return (keepUntil - createdAtOf(id)) / 4;
}

/** If it ended now, it would be kept until then. */
export function expiryOf(webhook: Pick<Webhook, "id" | "keepUntil" | "expiresAt">, now: number): number {
  return webhook.expiresAt ?? Math.max(webhook.keepUntil, Math.ceil(now + graceMs(webhook)));
}

/** The time by which it will have been written again, if it is open. */
function nextWriteBy(state: WebhookState): number {
  if (state.kind === "sending") return state.leaseUntil;
  if (state.kind === "queued") return state.since + MAX_HOLD_MS;
  return state.kind === "retrying" ? state.retryAt : 0;
}

/** The time to which its event's life must be extended before this state is stored, if any. */
export function bodyExtension(webhook: Webhook, now: number): number | undefined {
  // An open webhook needs room to be late as well as to be looked at afterwards.
  const needed = expiryOf(webhook, Math.max(nextWriteBy(webhook.state), now) + graceMs(webhook));
  return needed > webhook.bodyUntil ? Math.ceil(needed + graceMs(webhook)) : undefined;
}

export function isCancelled({ state }: Webhook): boolean {
  return state.kind === "failed" && state.reason === "cancelled";
}

/** It failed against everyone's wishes. */
export function isDeadLetter({ state, ping }: Webhook): boolean {
  return (
    state.kind === "failed" &&
    !ping &&
    state.reason !== "cancelled" &&
    state.reason !== "subscription_deleted"
  );
}

/** Neither its event's other webhooks nor its payload need a look when it ends. That is the usual case. */
export function standsAlone({ ping, madeBy, replayOf, superseded, payload }: Webhook): boolean {
  return ping ?? (payload !== "kept" && (madeBy ?? replayOf ?? superseded) === undefined);
}

/** It is never held, so it has a timer of its own instead of a place in the queue. */
export function skipsQueue({ ping, forPoll }: Webhook): boolean {
  return ping === true && !forPoll;
}

export function isBlocked({ order }: Webhook): boolean {
  return order?.turn === "blocked";
}

function endConcernsOthers(webhook: Webhook): boolean {
  return !standsAlone(webhook) || (webhook.order !== undefined && !isBlocked(webhook));
}

export function fail(webhook: Webhook, reason: FailureReason, now: number): Webhook {
  const state = { kind: "failed", reason, at: now, reported: false } as const;
  const reported = !isDeadLetter({ ...webhook, state }) && !endConcernsOthers(webhook);
  return { ...webhook, state: { ...state, reported }, expiresAt: expiryOf(webhook, now) };
}

export function isUnreported({ state }: Webhook): boolean {
  return "reported" in state && !state.reported;
}

export function markReported(webhook: Webhook): Webhook {
  const { state } = webhook;
  return "reported" in state && !state.reported
    ? { ...webhook, state: { ...state, reported: true } }
    : webhook;
}

export interface Settlement {
  outcome: Outcome;
  trigger: Trigger;
  retryPolicy: RetryPolicy;
}

/** The state that follows an attempt. */
export function settle(webhook: Webhook, { outcome, trigger, retryPolicy }: Settlement): Webhook {
  const { failure, startedAt, endedAt } = outcome;
  if (!failure) {
    const attempt = attemptOf(outcome, trigger);
    const reported = !endConcernsOthers(webhook);
    return { ...webhook, state: { kind: "sent", attempt, reported }, expiresAt: expiryOf(webhook, endedAt) };
  }
  const tried = {
    ...webhook,
    lastAttemptAt: startedAt,
    lastError: failure.message,
    lastErrorCode: failure.code,
  };
  const retryAfterMs = retryAfterOf(failure);
  const notBefore = retryAfterMs > 0 ? endedAt + retryAfterMs : undefined;
  const from = idleStateOf(webhook);
  if (from && !failure.isFinal && (isExtra(trigger) || (isOurFault(outcome) && !webhook.ping))) {
    return {
      ...tried,
      extras: (webhook.extras ?? 0) + 1,
      caughtUpAt: trigger === "catch_up" ? startedAt : webhook.caughtUpAt,
      state: from.kind === "retrying" ? { ...from, notBefore } : park(webhook, endedAt).state,
    };
  }
  const failures = webhook.failures + 1;
  const counted = {
    ...tried,
    failures,
    firstAttemptAt: webhook.firstAttemptAt ?? startedAt,
    caughtUpAt: undefined,
  };
  const gapMs = webhook.ping || failure.isFinal ? undefined : nextGapMs(retryPolicy, failures, retryAfterMs);
  if (gapMs === undefined) return fail(counted, "exhausted", endedAt);
  return { ...counted, state: { kind: "retrying", retryAt: endedAt + gapMs, notBefore } };
}
