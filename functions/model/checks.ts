import { isDown, isPaused } from "./flow.ts";
import {
  escalate,
  GONE,
  isWarningOverdue,
  reached,
  warn,
  withHealth,
  withLastError,
  withOutage,
} from "./health.ts";
import type { Outcome } from "./outcome.ts";
import { setStatus } from "./status.ts";
import type { Subscription } from "./subscription.ts";
import { MINUTE_MS, SECOND_MS } from "./time.ts";

// How a failing endpoint is watched. A check is a ping and then, if anything is held, a probe.

const MIN_CHECK_GAP_MS = 15 * SECOND_MS;
/** A second short of the promised 5 minutes, which leaves time for the timer and the requests. */
const MAX_CHECK_GAP_MS = 5 * MINUTE_MS - SECOND_MS;

/** Since when there has been a reason for checks, if there is one. */
function watchedSince(subscription: Subscription): number | undefined {
  const { status, statusChangedAt, health } = subscription;
  if (status === "DISABLED" || isPaused(subscription)) return undefined;
  if (status === "PENDING") return Math.max(statusChangedAt, health.recoveredAt ?? 0);
  if (isDown(subscription)) return health.outage?.since ?? statusChangedAt;
  if (health.pings === "passing") return undefined;
  return health.outage?.since ?? (health.refusal && !health.refusal.blame ? health.refusal.since : undefined);
}

/** After a tenth of the outage's age. `maxGapMs` lets a local run check more often. */
export function nextCheckAt(subscription: Subscription, maxGapMs: number): number | undefined {
  const since = watchedSince(subscription);
  if (since === undefined) return undefined;
  const lastAt = Math.max(subscription.health.checkedAt ?? since, since);
  const gapMs = Math.max(Math.floor((lastAt - since) / 10), MIN_CHECK_GAP_MS);
  return lastAt + Math.min(gapMs, MAX_CHECK_GAP_MS, maxGapMs);
}

/** Once pings pass they have no more to say, and only probes go on. */
export function wantsPing({ status, health }: Subscription): boolean {
  return status === "PENDING" || health.pings !== "passing";
}

export function wantsProbe(subscription: Subscription): boolean {
  const { status, health } = subscription;
  return health.probe !== undefined && (status === "ACTIVE" || status === "ERROR") && !isPaused(subscription);
}

/** A ping's success says little about real events, so it ends an outage only if there are none to try. */
export function afterPassedPing(
  subscription: Subscription,
  anythingOpen: boolean,
  now: number,
): Subscription {
  const { status, health } = subscription;
  if (status === "PENDING") return setStatus(subscription, "ACTIVE", now);
  if (!anythingOpen) return reached(subscription, now);
  return withHealth(subscription, {
    pings: "passing",
    refusal: health.refusal && { ...health.refusal, blame: "event" },
    probe:
      health.pings === "failing" ? "open" : (health.probe ?? (isDown(subscription) ? "held" : undefined)),
  });
}

/** Some endpoints dislike pings and take events, so a failed ping alone starts an outage only for a new one. */
export function afterFailedPing(subscription: Subscription, outcome: Outcome): Subscription {
  const { status, failure, startedAt, endedAt } = outcome;
  if (!failure) return subscription;
  const { refusal } = subscription.health;
  const confirms = refusal !== undefined && refusal.status === status;
  const noted = withHealth(withLastError(subscription, failure), {
    pings: "failing",
    pingFailedAt: endedAt,
    refusal: refusal && { ...refusal, blame: confirms ? "endpoint" : "event" },
  });
  if (confirms) return withOutage(noted, refusal.since);
  if (noted.status === "PENDING") return withOutage(noted, startedAt);
  const gone = status === GONE && noted.status === "ACTIVE";
  return gone ? setStatus(withOutage(noted, startedAt), "ERROR", endedAt) : noted;
}

/** What stands in for a ping where the format allows none: nothing is waited for that only a ping could tell. */
export function withoutPing(subscription: Subscription, now: number): Subscription {
  const { status, health } = subscription;
  if (status === "PENDING") return setStatus(subscription, "ACTIVE", now);
  return health.refusal || health.pings
    ? withHealth(subscription, { refusal: undefined, pings: undefined })
    : subscription;
}

/** What time alone brings, once a check's ping has been noted. Passing pings keep an endpoint from going down. */
export function afterCheck(subscription: Subscription, startedAt: number, now: number): Subscription {
  const silent = subscription.health.pings !== "passing" || isDown(subscription);
  const escalated = silent ? escalate(subscription, now) : subscription;
  const judged = silent && isWarningOverdue(escalated, now) ? warn(escalated, now) : escalated;
  const probe = judged.health.probe ?? (isDown(judged) ? "held" : undefined);
  return withHealth(judged, { checkedAt: startedAt, probe });
}

/** With nothing left to probe with, only a ping can end the outage, so pings that had stopped begin again. */
export function afterProbe(subscription: Subscription, anythingOpen: boolean): Subscription {
  const { probe, pings } = subscription.health;
  if (!probe) return subscription;
  return withHealth(subscription, {
    probe: undefined,
    pings: pings === "passing" && !anythingOpen ? undefined : pings,
  });
}
