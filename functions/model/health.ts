import { isDown } from "./flow.ts";
import { type Failure, FINAL_CODES, isOurFault, type Outcome } from "./outcome.ts";
import { gapsOf, lengthMsOf } from "./retry-policy.ts";
import { cleanHealth, setStatus } from "./status.ts";
import { type Health, notify, type Subscription } from "./subscription.ts";
import { formatTime, MINUTE_MS } from "./time.ts";
import type { Webhook } from "./webhook.ts";

// When an outage begins, deepens and ends. Each function returns its argument itself when nothing changes,
// so an endpoint that is healthy, or failing in the same way as before, costs no writes.

const DOWN_AFTER_MS = MINUTE_MS;
const DOWN_AFTER_WEBHOOKS = 20;
const WARN_AFTER_FAILURES = 3;
const WARN_AFTER_MS = 5 * MINUTE_MS;

/** Statuses with which a working endpoint turns down one event. */
const REFUSALS = [400, 409, 413, 415, 422];
export const GONE = 410;

export function withHealth(subscription: Subscription, change: Partial<Health>): Subscription {
  return { ...subscription, health: { ...subscription.health, ...change } };
}

export function withLastError(subscription: Subscription, { message, code }: Failure): Subscription {
  const same = subscription.health.lastError?.message === message;
  return same ? subscription : withHealth(subscription, { lastError: { message, code } });
}

export function withOutage(subscription: Subscription, since: number): Subscription {
  return subscription.health.outage
    ? subscription
    : withHealth(subscription, { outage: { since, webhooks: [] } });
}

/** The endpoint worked at `at`. This ends an outage and ERROR, but only a ping ends PENDING. */
export function reached(subscription: Subscription, at: number): Subscription {
  const { outage, lastError } = subscription.health;
  if (subscription.status === "ERROR") return setStatus(subscription, "ACTIVE", at);
  return outage || lastError ? { ...subscription, health: cleanHealth(subscription, at) } : subscription;
}

/** A webhook got through. If others were held, new ones queue behind them until the runner has caught up. */
export function afterSuccess(subscription: Subscription, now: number): Subscription {
  const healthy = reached(subscription, now);
  if (!isDown(subscription)) return healthy;
  return { ...healthy, load: { ...healthy.load, paced: "catching_up", changedAt: now } };
}

export function warn(subscription: Subscription, now: number): Subscription {
  const { outage, lastError } = subscription.health;
  if (!outage || outage.warned) return subscription;
  return notify(withHealth(subscription, { outage: { ...outage, warned: true } }), {
    type: "reknock.subscription.failing",
    at: now,
    data: { failing_since: formatTime(outage.since), last_error: lastError?.message },
  });
}

/** Takes an outage to `down`, and then to ERROR, once it has gone on for long enough. */
export function escalate(subscription: Subscription, now: number): Subscription {
  const { outage } = subscription.health;
  if (!outage) return subscription;
  const ageMs = now - outage.since;
  if (!outage.down) {
    if (ageMs < DOWN_AFTER_MS || outage.webhooks.length < DOWN_AFTER_WEBHOOKS) return subscription;
    const down = withHealth(subscription, { outage: { ...outage, webhooks: [], down: true } });
    return escalate(warn(down, now), now);
  }
  const spent = subscription.status === "ACTIVE" && ageMs >= lengthMsOf(subscription.retryPolicy);
  return spent ? setStatus(subscription, "ERROR", now) : subscription;
}

export function isWarningOverdue({ health: { outage } }: Subscription, now: number): boolean {
  return outage !== undefined && now - outage.since >= WARN_AFTER_MS;
}

function countWebhook(subscription: Subscription, { id }: Webhook): Subscription {
  const { outage } = subscription.health;
  const name = id.slice(-6);
  if (
    !outage ||
    outage.down ||
    outage.webhooks.length >= DOWN_AFTER_WEBHOOKS ||
    outage.webhooks.includes(name)
  )
    return subscription;
  return withHealth(subscription, { outage: { ...outage, webhooks: [...outage.webhooks, name] } });
}

/** An attempt of `webhook` failed. */
export function afterFailure(subscription: Subscription, webhook: Webhook, outcome: Outcome): Subscription {
  const { status = 0, failure, startedAt, endedAt } = outcome;
  if (!failure || failure.isFinal) return subscription;
  const noted = withLastError(subscription, failure);
  if (isOurFault(outcome)) return noted;
  const { refusal, recoveredAt = 0 } = noted.health;
  // nginx refuses a client certificate with a 400, and that failure has a code of its own.
  const speaksOfEvent = failure.code === "http_status" && REFUSALS.includes(status) && !outcome.pingsOff;
  if (speaksOfEvent && !(refusal?.status === status && refusal.blame === "endpoint")) {
    const isNews = !refusal || (refusal.status !== status && refusal.blame === "event");
    return isNews ? withHealth(noted, { refusal: { status, since: startedAt } }) : noted;
  }
  const failing = countWebhook(withOutage(noted, Math.max(startedAt, recoveredAt)), webhook);
  if (status === GONE && failing.status === "ACTIVE") return setStatus(failing, "ERROR", endedAt);
  return escalate(failing, endedAt);
}

/** As far as the subscription knows, nothing has reached the endpoint since this webhook's first attempt. */
function silentSince({ health }: Subscription, { firstAttemptAt, lastErrorCode }: Webhook): boolean {
  if (health.outage === undefined || firstAttemptAt === undefined) return false;
  // Its target has answered, and only about the event.
  if (FINAL_CODES.includes(lastErrorCode)) return false;
  return (health.recoveredAt ?? -1) < firstAttemptAt;
}

/** `webhook` has just failed an attempt. A warning is due well before its schedule runs out. */
export function deservesWarning(subscription: Subscription, webhook: Webhook, now: number): boolean {
  if (subscription.health.outage?.warned || !silentSince(subscription, webhook)) return false;
  const lastChance = gapsOf(subscription.retryPolicy).length;
  // With a long gap ahead, the next chance to warn would come too late.
  const nextChanceAt = webhook.state.kind === "retrying" ? webhook.state.retryAt - 6 * WARN_AFTER_MS : now;
  return (
    webhook.failures >= Math.min(WARN_AFTER_FAILURES, lastChance) ||
    isWarningOverdue(subscription, Math.max(now, nextChanceAt))
  );
}

/** A quiet endpoint never has enough failures to be `down`. One dead letter, with nothing but silence around it, does. */
export function deservesError(subscription: Subscription, webhook: Webhook): boolean {
  const { state } = webhook;
  const exhausted = state.kind === "failed" && state.reason === "exhausted";
  return subscription.status === "ACTIVE" && exhausted && silentSince(subscription, webhook);
}
