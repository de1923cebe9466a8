import { type Health, notify, type Subscription, type SubscriptionStatus } from "./subscription.ts";
import { SECOND_MS } from "./time.ts";

/** After a shorter outage, the retries that it caused are about to come anyway. */
const CATCH_UP_AFTER_MS = 30 * SECOND_MS;

/** The record of an endpoint that starts afresh. If it was in an outage, its waiting retries get a catch-up. */
export function cleanHealth({ health, catchUp }: Subscription, now: number): Health {
  const earned = catchUp && health.outage !== undefined && now - health.outage.since >= CATCH_UP_AFTER_MS;
  return { recoveredAt: now, catchUpAt: earned ? now : health.catchUpAt, pingFailedAt: health.pingFailedAt };
}

export function setStatus(subscription: Subscription, status: SubscriptionStatus, now: number): Subscription {
  const previous = subscription.status;
  if (status === previous) return subscription;
  const health = status === "ACTIVE" ? cleanHealth(subscription, now) : subscription.health;
  return notify(
    { ...subscription, status, statusChangedAt: now, health },
    { type: "reknock.subscription.status_changed", at: now, data: { status, previous_status: previous } },
  );
}

/** A new URL, or a mended login at the same one, starts with a clean record and, unless the subscription is disabled, must prove itself. */
export function setUrl(subscription: Subscription, url: string, verify: boolean, now: number): Subscription {
  const urlVersion = subscription.urlVersion + 1;
  // A retry that had its catch-up at the old URL deserves one at the new, as it would after failed pings.
  const health = { ...cleanHealth(subscription, now), pingFailedAt: now };
  const moved = { ...subscription, url, urlVersion, health, load: { changedAt: now } };
  return subscription.status === "DISABLED" ? moved : setStatus(moved, verify ? "PENDING" : "ACTIVE", now);
}
