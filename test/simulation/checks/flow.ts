import { succeeded } from "./attempts.ts";

/** The time that a change of limits, or an endpoint's Retry-After, may take to reach everyone. */
const TAKES_EFFECT_MS = 2000;

/** A person's resend or test overrides the endpoint's flow, and the old release knows of none. */
const isGoverned = ({ lambda, isTest }) => !lambda.isOld && !isTest && lambda.purpose !== "resend";

/** The moment by which a request's sender must have known of a change. */
export const knewAt = ({ lambda, startedAt }) =>
  lambda.harmed ? lambda.startedAt : Math.max(lambda.startedAt, startedAt - TAKES_EFFECT_MS);

/** The most generous value that a limit may have had while `requests` were being decided on. */
function limitOver(observer, subscription, name, requests) {
  const values = subscription.limits.during(Math.min(...requests.map(knewAt)), observer.now);
  return Math.max(...values.map((limits) => limits[name] ?? Number.POSITIVE_INFINITY));
}

function checkLimits(observer, request, subscription, earlier) {
  const inFlight = [...earlier.filter(({ endedAt }) => endedAt > request.startedAt), request];
  const tooWide = inFlight.length > limitOver(observer, subscription, "maxConcurrency", inFlight);
  observer.require(!tooWide, "limits", `${subscription.key} has ${inFlight.length} requests in flight`);

  const last = earlier.at(-1);
  if (!last) return;
  // Between two Lambdas, a rate is as exact as their clocks.
  const apartMs = (other) =>
    request.startedAt - other.startedAt + (other.lambda === request.lambda ? 0 : observer.world.skewMs);
  const second = [...earlier.filter((other) => apartMs(other) < 1000), request];
  const tooMany = second.length > limitOver(observer, subscription, "rateLimit", second);
  observer.require(!tooMany, "limits", `${subscription.key} is sent ${second.length} requests in a second`);
  const uneven = apartMs(last) < 850 / limitOver(observer, subscription, "rateLimit", [last, request]);
  observer.require(!uneven, "limits", `${subscription.key} is sent two requests ${apartMs(last)} ms apart`);
}

function checkPause(observer, request, subscription, earlier) {
  const { startedAt, url } = request;
  const hasMoved = subscription.url.changes.length > 1;
  const asked = earlier.find(
    (other) =>
      other.url === url &&
      !other.lambda.harmed &&
      other.endedAt + TAKES_EFFECT_MS < knewAt(request) &&
      startedAt < other.endedAt + Math.min(other.retryAfterMs, 300_000) - observer.world.skewMs - 250,
  );
  observer.require(
    hasMoved || !asked,
    "limits",
    `${subscription.key} is sent a request inside its Retry-After`,
  );
}

/** While it is down, a request is a probe, and there is about one for each check. */
function checkHold(observer, request, subscription, earlier) {
  const { health, heldSince } = observer.storedSubscriptions.get(subscription.key);
  if (!health.outage?.down || request.isPing) return;
  request.mustBeProbe = subscription.downAt < knewAt(request);
  if (observer.world.scenario.harsh) return;
  const since = Math.max(request.startedAt - 10_000, (subscription.downAt ?? heldSince) + TAKES_EFFECT_MS);
  const recent = observer.requests.get(subscription.key).filter(({ startedAt }) => startedAt > since);
  const probes = earlier.filter(({ startedAt, isPing }) => startedAt > since && !isPing).length;
  const allowed = 1 + recent.filter((other) => other.isPing && succeeded(other)).length;
  observer.require(probes <= allowed, "held", `${subscription.key} is down, and is sent more than probes`);
}

/** Each request to an endpoint, pings too, at the moment that it goes out. */
export function checkFlow(observer, request) {
  const subscription = observer.subscriptions.get(request.subscriptionKey);
  if (!subscription || !isGoverned(request)) return;
  const earlier = observer.requests.get(subscription.key).slice(-600).filter(isGoverned);
  checkLimits(observer, request, subscription, earlier);
  checkPause(observer, request, subscription, earlier);
  checkHold(observer, request, subscription, earlier);
}
