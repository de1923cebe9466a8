import { NAMED_POLICIES } from "../../../functions/model/retry-policy.ts";

const LONGEST_LAG_MS = 75_000;

export const gapsOf = ({ retryPolicy }) => NAMED_POLICIES[retryPolicy] ?? retryPolicy;
export const isFinal = ({ status }) => status === "sent" || status === "failed";
export const succeeded = ({ status }) => status >= 200 && status < 300;

/** An attempt ahead of its retry's time, that nobody asked for. Only an outage's end or a ping's turn allows one. */
function checkExtra(observer, webhook, request, subscription) {
  const { key, requests } = webhook;
  const { skewMs } = observer.world;
  const all = observer.requests.get(subscription.key);
  const counted = requests.filter(({ number }) => number < request.number);
  const last = counted.at(-1);
  const earlyMs = last.endedAt + (last.retryAfterMs ?? 0) - request.startedAt;
  // Format 1 did not store it.
  observer.require(
    earlyMs <= skewMs || last.lambda.isOld,
    "never early",
    `${key} is tried ${earlyMs} ms before its Retry-After`,
  );

  // What is noted about an answer may be stored as long after it as its Lambda and the network allow.
  const isRecent = (other, since) =>
    (other.lambda.harmed ? other.lambda.startedAt + 3 * LONGEST_LAG_MS : other.endedAt + 2000) >= since;
  const changedSince = (since) =>
    [subscription.url, subscription.status].some(({ changes }) =>
      changes.slice(1).some(({ overAt }) => !(overAt + LONGEST_LAG_MS < since)),
    );
  const scheduled = counted.findLast(({ isExtra }) => !isExtra) ?? last;
  const since = scheduled.startedAt - skewMs;
  const isBack = all.some((other) => succeeded(other) && isRecent(other, since));
  const pings = all.filter(({ isPing }) => isPing);
  const pinged = pings.some(succeeded) && !pings.every(succeeded);
  observer.require(
    isBack || pinged || changedSince(since),
    "never early",
    `${key} is retried early, though nothing has got through`,
  );
  observer.require(
    subscription.catchUp || pinged,
    "never early",
    `${key} has a catch-up, which is turned off`,
  );

  const earlier = webhook.caughtUp?.number > scheduled.number ? webhook.caughtUp : undefined;
  const pingsFailed = () =>
    all.some((other) => other.isPing && !succeeded(other) && isRecent(other, earlier.startedAt - skewMs));
  request.isRepeatedCatchUp = earlier && !pingsFailed() && !changedSince(earlier.startedAt);
}

function checkSchedule(observer, webhook, request, subscription) {
  const { key, requests, row } = webhook;
  const last = requests.at(-1);
  if (last?.number === request.number) {
    observer.require(last.lambda.harmed, "schedule", `${key} repeats an attempt that no fault cut short`);
  } else {
    const follows = request.number === (last?.number ?? 0) + 1 && !(last && succeeded(last));
    observer.require(follows, "schedule", `${key} has an attempt out of turn`);
  }
  const early = row.retrying && row.dueAt - request.startedAt > observer.world.skewMs;
  request.isEarly = early && request.lambda.purpose !== "resend";
  if (request.isEarly) checkExtra(observer, webhook, request, subscription);
}

/** A replay has the bytes of the webhook that it repeats, and any other the format that was current when it was made. */
function checkFormat(observer, webhook, body, subscription) {
  const { key, row, siblings, madeBy, storedAt } = webhook;
  const original = siblings.find(({ id }) => id === row.replayOf);
  if (original) {
    const isSame = body === (original.requests[0]?.body ?? body);
    return observer.require(isSame, "same body", `The replay ${key} has other bytes than its original`);
  }
  const during = (setting) => setting.during(madeBy.startedAt, storedAt);
  const versions = during(subscription.format).flatMap((format) =>
    format === "own" ? during(observer.formatVersion) : undefined,
  );
  const isCurrent = versions.includes(JSON.parse(body).version);
  observer.require(isCurrent, "same body", `${key} is not in the format that it was made with`);
}

function checkBody(observer, webhook, { body, eventId, isPing }, subscription) {
  const { key, requests, row } = webhook;
  const first = requests[0];
  const same = eventId === row.eventId && body === (first?.body ?? body);
  observer.require(same, "same body", `${key} changed its body or id between attempts`);
  if (isPing || first) return;
  const published = observer.events
    .get(eventId)
    .sent.some(({ data }) => body.endsWith(`"event_data":${data}}`));
  observer.require(published, "same body", `${key} has a body that nobody published`);
  checkFormat(observer, webhook, body, subscription);
}

/** What was settled before the Lambda began holds for every request that it makes. */
function checkDestination(observer, { key }, { lambda, url, isPing }, subscription) {
  const during = (setting) => setting.during(lambda.startedAt, observer.now);
  observer.require(during(subscription.url).includes(url), "current settings", `${key} went to an old URL`);
  observer.require(
    during(subscription.exists).includes(true),
    "current settings",
    `${key} outlived its subscription`,
  );
  const allowed = isPing || during(subscription.status).some((status) => status !== "DISABLED");
  observer.require(allowed, "current settings", `${key} went to a disabled subscription`);
}

/** Each request, at the moment that it goes out. */
export function checkAttempt(observer, webhook, request) {
  const { key, row, requests } = webhook;
  observer.require(!isFinal(row), "final", `${key} is sent although it is ${row.status}`);
  const overlaps = requests.some(({ endedAt }) => endedAt > request.startedAt);
  observer.require(!overlaps, "no overlap", `Two attempts of ${key} overlap`);
  const leased = row.leaseUntil >= request.endedAt + observer.world.skewMs / 2;
  observer.require(leased, "no overlap", `An attempt of ${key} runs past its lease, where another may begin`);
  const subscription = observer.subscriptions.get(row.subscriptionKey);
  // Its creation may not have been answered yet.
  if (!subscription) return;
  checkSchedule(observer, webhook, request, subscription);
  checkBody(observer, webhook, request, subscription);
  checkDestination(observer, webhook, request, subscription);
}
