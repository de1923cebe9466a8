import { randomHex } from "./ids.ts";
import type { RetryPolicy } from "./retry-policy.ts";
import { PLATFORM_TENANT } from "./tenant.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "./time.ts";
import type { Lane, Webhook } from "./webhook.ts";

export const SUBSCRIPTION_STATUSES = ["PENDING", "ACTIVE", "ERROR", "DISABLED"] as const;
export type SubscriptionStatus = (typeof SUBSCRIPTION_STATUSES)[number];

export type NoticeType =
  "reknock.subscription.failing" | "reknock.subscription.status_changed" | "reknock.webhook.failed";

export interface Notice {
  kind: "notice";
  id: string;
  type: NoticeType;
  at: number;
  /** JSON text. */
  data: string;
}

/**
 * Work that a change has made necessary. It is stored in the same write as the change, so a crash cannot
 * part the two. Each is safe to do twice.
 */
export type OutboxEntry = Notice | { kind: "release" | "close"; id: string; at: number };

export interface Health {
  /** The first failure since the last success. Successes are not written down unless they end such a run. */
  failingSince?: number;
  /** The success that ended the last run of failures. */
  recoveredAt?: number;
  /** In a row, counted up to SLOW_AFTER_TIMEOUTS. */
  timeouts: number;
  /** The platform has been told of this run of failures. */
  warned?: true;
}

export interface SubscriptionRef {
  tenantId: string;
  key: string;
}

export interface Subscription extends SubscriptionRef {
  tenantKey: string;
  /** Without its password. */
  url: string;
  /** Goes up with each new URL, so that an answer from the old one says nothing about it. */
  urlVersion: number;
  description: string;
  retryPolicy: RetryPolicy;
  timeoutSeconds: number;
  rateLimit?: number;
  headerNames: string[];
  /** Encrypted `Credentials`. */
  sealed: string;
  status: SubscriptionStatus;
  statusChangedAt: number;
  createdAt: number;
  health: Health;
  nextPing?: { at: number; number: number };
  /** When a held webhook was last let go to an endpoint that refuses pings. */
  probedAt?: number;
  /** The dead letters that the platform has been told of since `since`. */
  deadLetterNotices?: { since: number; count: number };
  /** Names the release job of the latest turn to ACTIVE. Earlier ones stop. */
  releaseKey?: string;
  outbox: OutboxEntry[];
  deleted?: true;
  expiresAt?: number;
  rev?: string;
}

export const SLOW_AFTER_TIMEOUTS = 3;
const MAX_WAITING_NOTICES = 100;

export function isSlow(subscription: Subscription): boolean {
  return subscription.health.timeouts >= SLOW_AFTER_TIMEOUTS;
}

export function laneOf(subscription: Subscription): Lane {
  return isSlow(subscription) ? "bulk" : "timers";
}

export function holds({ status }: Subscription, webhook: Webhook): boolean {
  if (status === "ACTIVE" || webhook.ping) return false;
  const underWay = webhook.failures > 0 && !webhook.held;
  return !(status === "ERROR" && underWay);
}

export function dueAtOf({ outbox, nextPing }: Subscription): number | undefined {
  return outbox[0] ? Math.min(outbox[0].at, nextPing?.at ?? Number.POSITIVE_INFINITY) : nextPing?.at;
}

export interface Moment {
  now: number;
  maxPingGapMs: number;
}

/** Plans automatic ping `number`, counted from 0. A new receiver has only just been given its secret. */
export function planPing(subscription: Subscription, number: number, moment: Moment): Subscription {
  const { status, statusChangedAt } = subscription;
  if (status !== "PENDING" && status !== "ERROR") return { ...subscription, nextPing: undefined };
  const usualMs = moment.now - statusChangedAt < DAY_MS ? 5 * MINUTE_MS : HOUR_MS;
  const gapMs = [15 * SECOND_MS, 45 * SECOND_MS][number] ?? usualMs;
  return { ...subscription, nextPing: { at: moment.now + Math.min(gapMs, moment.maxPingGapMs), number } };
}

/** The URL as logs and notices may show it: a query string often carries a credential. */
export function loggableUrl(url: string): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname;
}

/** `_platform` is never told about itself, so notices cannot set each other off. */
export function notify(
  subscription: Subscription,
  notice: { type: NoticeType; at: number; id?: string; data: Record<string, unknown> },
): Subscription {
  const { tenantKey, key, url, outbox } = subscription;
  if (tenantKey === PLATFORM_TENANT || outbox.length >= MAX_WAITING_NOTICES) return subscription;
  const data = JSON.stringify({
    tenant_key: tenantKey,
    subscription_key: key,
    url: loggableUrl(url),
    ...notice.data,
  });
  const id = notice.id ?? `notice_${randomHex(32)}`;
  return {
    ...subscription,
    outbox: [...outbox, { kind: "notice", id, type: notice.type, at: notice.at, data }],
  };
}

export function setStatus(
  subscription: Subscription,
  status: SubscriptionStatus,
  moment: Moment,
): Subscription {
  const previous = subscription.status;
  if (status === previous) return subscription;
  const at = moment.now;
  const changed = notify(planPing({ ...subscription, status, statusChangedAt: at }, 0, moment), {
    type: "reknock.subscription.status_changed",
    at,
    data: { status, previous_status: previous },
  });
  if (status !== "ACTIVE") return changed;
  const id = `release_${randomHex(24)}`;
  const others = changed.outbox.filter((entry) => entry.kind !== "release");
  return { ...changed, releaseKey: id, outbox: [...others, { kind: "release", id, at }] };
}

/** A new URL starts with a clean record and, unless the subscription is disabled, must prove itself. */
export function setUrl(
  subscription: Subscription,
  url: string,
  verify: boolean,
  moment: Moment,
): Subscription {
  if (url === subscription.url) return subscription;
  const moved = { ...subscription, url, urlVersion: subscription.urlVersion + 1, health: { timeouts: 0 } };
  if (subscription.status === "DISABLED") return moved;
  return planPing(setStatus(moved, verify ? "PENDING" : "ACTIVE", moment), 0, moment);
}

/** The tombstone keeps no credentials. It stays long enough for its outbox and for late retries of a create. */
export function markDeleted(subscription: Subscription, now: number): Subscription {
  const close: OutboxEntry = { kind: "close", id: `close_${subscription.key}`, at: now };
  return {
    ...subscription,
    deleted: true,
    sealed: "",
    nextPing: undefined,
    outbox: [...subscription.outbox, close],
    expiresAt: now + 30 * DAY_MS,
  };
}
