import type { TlsSummary } from "./certificate.ts";
import { type Addressed, addressOf, loggableUrl } from "./destination.ts";
import { randomHex } from "./ids.ts";
import type { ErrorCode } from "./outcome.ts";
import type { RetryPolicy } from "./retry-policy.ts";
import type { VersionedRule } from "./rule-copies.ts";
import { PLATFORM_TENANT } from "./tenant.ts";
import { DAY_MS, earliest, INDEFINITELY, MINUTE_MS } from "./time.ts";

export const SUBSCRIPTION_STATUSES = ["PENDING", "ACTIVE", "ERROR", "DISABLED"] as const;
export type SubscriptionStatus = (typeof SUBSCRIPTION_STATUSES)[number];

export type NoticeType =
  | "reknock.subscription.failing"
  | "reknock.subscription.status_changed"
  | "reknock.webhook.failed"
  | "reknock.certificate.expiring";

export interface Notice {
  kind: "notice";
  id: string;
  type: NoticeType;
  at: number;
  /** JSON text. */
  data: string;
}

/**
 * Work that a change has made necessary: a notice, waking the endpoint's runner, closing its webhooks, or seeing to PEMs
 * that it has gained or lost. It is stored in the same write as the change, so a crash cannot part the two. Each is
 * safe to do twice.
 */
export type OutboxEntry =
  | Notice
  | { kind: "wake" | "close"; id: string; at: number }
  | { kind: "pems"; id: string; at: number; pemsId: string };

/** A run of failures with no success in between. */
export interface Outage {
  since: number;
  /** The ends of the ids of the webhooks that have failed, until there are enough to call the endpoint down. */
  webhooks: string[];
  down?: true;
  /** The platform has been told. */
  warned?: true;
}

/** Whether the endpoint works. Successes are written down only when they end an outage. */
export interface Health {
  outage?: Outage;
  /** The end of the last outage, or the time at which its owner wiped the record. */
  recoveredAt?: number;
  /** The end of the last outage that earned a catch-up. */
  catchUpAt?: number;
  lastError?: { message: string; code: ErrorCode };
  /** The endpoint has refused an event with `status`. A ping shows whether the event or the endpoint is to blame. */
  refusal?: { status: number; since: number; blame?: "event" | "endpoint" };
  /** The start of the last automatic check. */
  checkedAt?: number;
  pings?: "passing" | "failing";
  pingFailedAt?: number;
  /** A probe is due now: a held webhook or, for "open", one that awaits a retry if none is held. */
  probe?: "held" | "open";
}

/** How much the endpoint can take, as far as publishers need to know. Its runner keeps the details. */
export interface Load {
  /** Set until the runner has caught up. */
  paced?: "capacity" | "catching_up";
  /** Goes up with each slow answer and down with each quick one. */
  slowness?: number;
  slow?: true;
  /** When publishers last stopped sending to it, or its URL changed. The runner then chooses a new window. */
  changedAt?: number;
  /** The end of the endpoint's Retry-After. */
  pausedUntil?: number;
  overloads?: { since: number; count: number };
  /** Multiplies the number of overloads that it takes to pace an endpoint whose failures were found to be random. */
  tolerance?: number;
}

export interface SubscriptionRef {
  tenantId: string;
  key: string;
}

export interface Subscription extends SubscriptionRef, Addressed {
  tenantKey: string;
  /** Goes up with each new URL, target or mended login, so that an answer from before says nothing about it. */
  urlVersion: number;
  /** It is DISABLED, and its URL has yet to answer a ping. */
  unproven?: true;
  /** Changes with its owner's settings, and with nothing else. */
  version: string;
  /** Absent while format 1's is still on the tenant alone. */
  rule?: VersionedRule;
  /** Its tenant may not list it yet. If that is still so at this time, the create has crashed. */
  listBy?: number;
  description: string;
  retryPolicy: RetryPolicy;
  timeoutSeconds: number;
  rateLimit?: number;
  maxConcurrency?: number;
  catchUp: boolean;
  /** It gets the events of one ordering key one at a time. */
  ordered?: true;
  /** It may be sent the catalogue's examples, which a receiver could book as real. */
  acceptsExamples?: true;
  /** The key of its format. Absent for the built-in `reknock`. */
  format?: string;
  externalId?: string;
  idleTimeoutSeconds?: number;
  /** It is deleted at this time, unless a poll comes first. */
  idleAt?: number;
  tls?: TlsSummary;
  /** Encrypted `Credentials`. The next four fields say what may be shown of them. */
  sealed: string;
  headerNames: string[];
  plainSecret?: true;
  /** Set if it signs with Ed25519. */
  publicKey?: string;
  hasOAuth2?: true;
  status: SubscriptionStatus;
  statusChangedAt: number;
  createdAt: number;
  health: Health;
  load: Load;
  /** The start of the present hold, and the end of the last one. */
  heldSince?: number;
  releasedAt?: number;
  /** Its copy of its tenant's pause. The time is set exactly while that is in force. */
  pauseVersion?: number;
  pausedUntil?: number;
  /** The dead letters that the platform has been told of since `since`. */
  deadLetterNotices?: { since: number; count: number };
  outbox: OutboxEntry[];
  deleted?: true;
  expiresAt?: number;
  rev?: string;
}

/** A create that its tenant does not list after this long has crashed. */
export const CREATE_ABANDONED_MS = 5 * MINUTE_MS;

const MAX_WAITING_NOTICES = 100;

export function dueAtOf({ outbox, listBy, pausedUntil, idleAt }: Subscription): number | undefined {
  const dueAt = earliest(listBy, pausedUntil, idleAt, ...outbox.map((entry) => entry.at));
  return dueAt < INDEFINITELY ? dueAt : undefined;
}

/** The entry has a new id each time, so that finishing an earlier one does not remove it. */
export function wakeRunnerSoon(subscription: Subscription, now: number): Subscription {
  const others = subscription.outbox.filter((entry) => entry.kind !== "wake");
  return { ...subscription, outbox: [...others, { kind: "wake", id: `wake_${randomHex(12)}`, at: now }] };
}

export function withTls(subscription: Subscription, tls: TlsSummary | undefined, now: number): Subscription {
  const [from, to] = [subscription.tls?.pemsId, tls?.pemsId];
  const moved = from === to ? [] : [from, to].filter((pemsId) => pemsId !== undefined);
  const entries = moved.map(
    (pemsId): OutboxEntry => ({ kind: "pems", id: `pems_${randomHex(12)}`, at: now, pemsId }),
  );
  return { ...subscription, tls, outbox: [...subscription.outbox, ...entries] };
}

/** `_platform` is never told about itself, so notices cannot set each other off. */
export function notify(
  subscription: Subscription,
  notice: { type: NoticeType; at: number; id?: string; data: Record<string, unknown> },
): Subscription {
  const { tenantKey, key, outbox } = subscription;
  if (tenantKey === PLATFORM_TENANT || outbox.length >= MAX_WAITING_NOTICES) return subscription;
  const data = JSON.stringify({
    tenant_key: tenantKey,
    subscription_key: key,
    url: loggableUrl(addressOf(subscription)),
    ...notice.data,
  });
  const id = notice.id ?? `notice_${randomHex(32)}`;
  return {
    ...subscription,
    outbox: [...outbox, { kind: "notice", id, type: notice.type, at: notice.at, data }],
  };
}

export const TOMBSTONE_KEPT_MS = 30 * DAY_MS;

/** The tombstone keeps no credentials. It stays long enough for its outbox and for late retries of a create. */
export function markDeleted(subscription: Subscription, now: number): Subscription {
  const close: OutboxEntry = { kind: "close", id: `close_${subscription.key}`, at: now };
  const bare = withTls(subscription, undefined, now);
  return {
    ...bare,
    deleted: true,
    sealed: "",
    listBy: undefined,
    pausedUntil: undefined,
    idleAt: undefined,
    outbox: [...bare.outbox, close],
    expiresAt: now + TOMBSTONE_KEPT_MS,
  };
}
