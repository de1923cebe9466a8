import type { CatchUp } from "./catch-up.ts";
import type { Pace } from "./pace.ts";
import type { Probed } from "./probes.ts";
import type { SubscriptionRef } from "./subscription.ts";
import { earliest, HOUR_MS, NEVER, SECOND_MS } from "./time.ts";
import { SKEW_MS } from "./webhook.ts";

/*
 * An endpoint's runner is the one item that has a timer for everything the endpoint is waiting for. The
 * webhooks themselves are found through indexes, which lag, and a webhook is announced to the runner before
 * it is written, so that no crash can leave it with nobody due. The runner may therefore look too early:
 *
 *   producer:  announce ---- write the webhook ------- the index shows it
 *   runner:          wakes, finds nothing -- looks again -- looks again, finds it
 *
 * A few webhooks are announced by id, and read from the table itself. For more, the runner is only told when
 * the last were announced, and looks again at growing intervals from then.
 */

/** A webhook that needs the runner at `dueAt`. */
export interface Arrival {
  id: string;
  dueAt: number;
}

/** So many places of a window, which are taken until then. */
export interface Places {
  count: number;
  until: number;
}

export interface Runner extends SubscriptionRef {
  tenantKey: string;
  /** Absent when it has nothing to do. A step leaves it alone until it ends, so that lateness shows. */
  dueAt?: number;
  /** When a timer was last armed although it was overdue already. */
  rearmedAt?: number;
  lease?: { id: string; until: number };
  expected: Arrival[];
  /** When webhooks were last announced without their ids. */
  announcedAt?: number;
  /** The time of a check of the endpoint that was announced during the present step. */
  checkAt?: number;
  pace?: Pace;
  /** The last request's slot under the rate limit. */
  lastSlotAt?: number;
  /** Requests that earlier steps have left in flight. */
  carried?: Places[];
  catchUp?: CatchUp;
  /** `from` is where the next probe starts to search a long queue. */
  probed?: { types: Probed[]; from?: string };
  /** Queued webhooks with ids below `from` have had their 7 days dealt with. No other's end before `at`. */
  expiry?: { from: string; at: number };
  expiresAt?: number;
  rev?: string;
}

const MAX_EXPECTED = 8;
/** One write of `announcedAt` stands for everything announced this soon after it, which keeps the item cool. */
const COVERS_MS = SECOND_MS;
const POLL_MS = 250;
const LOOK_FOR_MS = 4 * HOUR_MS;
const MAX_BACKDATING_MS = 15 * SECOND_MS;
const REARM_AFTER_MS = 5 * SECOND_MS;

/*
 * A step renews its lease every few seconds, so that a crash holds its endpoint up only briefly.
 *
 *   taken or renewed      renewed again       last request may start            until
 *     |-------- 3 s --------|-------- 5 s --------|---- 5 s of clock skew ----|
 */
const LEASE_MS = 8 * SECOND_MS + SKEW_MS;
const RENEW_AFTER_MS = 3 * SECOND_MS;
const LONGEST_REQUEST_MS = 25 * SECOND_MS;

/** Gives the runner to step `id`. One that never ended may have left unannounced webhooks, and requests in flight. */
export function withLease(
  runner: Runner,
  id: string,
  maxConcurrency: number | undefined,
  now: number,
): Runner {
  const leased = { ...runner, lease: { id, until: now + LEASE_MS }, checkAt: undefined };
  if (!runner.lease) return leased;
  const inFlight = maxConcurrency
    ? [{ count: maxConcurrency, until: runner.lease.until + LONGEST_REQUEST_MS }]
    : [];
  return { ...leased, announcedAt: now, carried: [...(runner.carried ?? []), ...inFlight] };
}

export function renewLease(runner: Runner, id: string | undefined, now: number): Runner {
  const { lease } = runner;
  const isDue = lease !== undefined && lease.id === id && lease.until - LEASE_MS + RENEW_AFTER_MS <= now;
  return isDue ? { ...runner, lease: { ...lease, until: now + LEASE_MS } } : runner;
}

export function isRunning({ lease }: Runner, now: number): boolean {
  return lease !== undefined && lease.until > now;
}

/** When to read the indexes again, having read them at `lookedAt`. Each wait is about four times the last. */
export function nextLookAt(announcedAt: number | undefined, lookedAt: number): number {
  if (announcedAt === undefined) return NEVER;
  const ageMs = lookedAt - announcedAt - COVERS_MS;
  return ageMs > LOOK_FOR_MS ? NEVER : lookedAt + Math.max(3 * ageMs, POLL_MS);
}

export interface Announcement {
  arrivals: Arrival[];
  /** Webhooks that cannot be named may be due now. */
  unnamed?: boolean;
  checkAt?: number;
}

/** Records the webhooks, and leaves `dueAt` to the caller. */
export function withArrivals(runner: Runner, { arrivals, unnamed }: Announcement, now: number): Runner {
  const isNew = ({ id, dueAt }: Arrival): boolean =>
    !runner.expected.some((one) => one.id === id && one.dueAt === dueAt);
  const added = arrivals.filter(isNew);
  if (!unnamed && added.length === 0) return runner;
  if (unnamed && added.length === 0) {
    // No stream of arrivals follows a wake, so the looks after it can thin out at once.
    const announcedAt = now - COVERS_MS;
    return (runner.announcedAt ?? 0) >= announcedAt ? runner : { ...runner, announcedAt };
  }
  // Nobody need poll for a retry that is a minute away. Dating its announcement back spaces the looks out.
  const waitMs = unnamed ? 0 : Math.max(firstDueAt(added) - now, 0);
  const announcedAt = now - Math.min(Math.floor(waitMs / 4), MAX_BACKDATING_MS);
  if ((runner.announcedAt ?? 0) + COVERS_MS > announcedAt) return runner;
  const fit = !unnamed && runner.expected.length + added.length <= MAX_EXPECTED;
  return fit ? { ...runner, expected: [...runner.expected, ...added] } : { ...runner, announcedAt };
}

export function firstDueAt(arrivals: Arrival[]): number {
  return arrivals.reduce((first, { dueAt }) => Math.min(first, dueAt), NEVER);
}

/** The runner once it knows of `announcement`: its argument itself, if it knows enough already. */
export function expect(runner: Runner, announcement: Announcement, now: number): Runner {
  const { arrivals, unnamed, checkAt } = announcement;
  const told = withArrivals(runner, announcement, now);
  if (isRunning(runner, now)) {
    return checkAt !== undefined && checkAt < (runner.checkAt ?? NEVER) ? { ...told, checkAt } : told;
  }
  const dueAt = earliest(firstDueAt(arrivals), unnamed ? now : undefined, checkAt);
  if (dueAt < (runner.dueAt ?? NEVER)) return { ...told, dueAt, rearmedAt: undefined };
  if (runner.dueAt === undefined || dueAt === NEVER) return told;
  // Its timer may have been lost. Doubling the wait keeps a busy queue from filling with spare ones.
  const armedAt = runner.rearmedAt ?? runner.dueAt;
  return now - armedAt >= Math.max(REARM_AFTER_MS, armedAt - runner.dueAt)
    ? { ...told, rearmedAt: now }
    : told;
}
