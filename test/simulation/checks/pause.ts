import { MINUTE_MS } from "../../../functions/model/time.ts";
import { knewAt } from "./flow.ts";

// `observer.pause` is a setting whose value is the time at which the tenant's pause ends.

const wasPaused = ({ pause, world }, from, to) =>
  pause.during(from, to).every((until) => until > to + world.skewMs);

/** Each request to an endpoint, pings too. */
export function checkNotPaused(observer, request) {
  const subscription = observer.subscriptions.get(request.subscriptionKey);
  const from = knewAt(request);
  observer.require(
    !(subscription?.createdAt < from && wasPaused(observer, from, observer.now)),
    "paused",
    `${request.subscriptionKey} is sent a request while its tenant is paused`,
  );
}

/** A hold's time starts again when a pause ends. */
export function wasPausedInHold(observer, { createdAt }) {
  const { now, world, pause } = observer;
  const [from, to] = [
    Math.max(now - world.product.MAX_HOLD_MS + 3 * MINUTE_MS, createdAt),
    now - 3 * MINUTE_MS,
  ];
  const moments = [from, to, ...pause.changes.map(({ confirmedAt }) => confirmedAt + 1)];
  return moments.some((at) => at >= from && at <= to && wasPaused(observer, at, at));
}

/** Once faults have stopped, the tenant is as the platform left it, and each of its subscriptions is the same. */
export function checkPauseShown(observer, { body: tenant }) {
  const { now, world, pause } = observer;
  const may = pause
    .during(now, now)
    .some((until) => (tenant.paused ? until > now - MINUTE_MS : until < now + world.skewMs));
  observer.require(may, "current settings", `The tenant is ${tenant.paused ? "" : "not "}paused`);
  for (const key of observer.subscriptions.keys()) {
    const { deleted, pausedUntil = 0 } = observer.storedSubscriptions.get(key);
    // The timer that ends a pause may have been lost, and a sweep comes within 5 minutes.
    const agrees = tenant.paused ? pausedUntil > now - MINUTE_MS : pausedUntil < now + MINUTE_MS;
    const isStuck = pausedUntil > 0 && pausedUntil < now - 6 * MINUTE_MS;
    observer.require(deleted || (agrees && !isStuck), "paused", `${key} does not follow its tenant's pause`);
  }
}
