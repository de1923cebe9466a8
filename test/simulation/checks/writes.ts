import { isDeepStrictEqual } from "node:util";
import { gapsOf, isFinal, succeeded } from "./attempts.ts";
import { aheadOf, headOf } from "./order.ts";
import { wasPausedInHold } from "./pause.ts";
import { isLive } from "./siblings.ts";

const ON_TIME_MS = 2000;

/** The soonest that a webhook in the queue may fail. */
const holdEndsAt = ({ world }, { heldAt, createdAt }, { failures }) =>
  (failures > 0 ? heldAt : createdAt) + world.product.MAX_HOLD_MS - 90_000;

function checkFailure(observer, webhook, row) {
  const { key, requests } = webhook;
  const subscription = observer.subscriptions.get(row.subscriptionKey);
  const stored = observer.storedSubscriptions.get(row.subscriptionKey);
  const deserved = {
    exhausted: () =>
      row.failures === (row.ping ? 1 : gapsOf(subscription ?? stored).length + 1) &&
      new Set(requests.map(({ number }) => number)).size === row.failures + (row.extras ?? 0),
    held_too_long: () =>
      observer.now >= holdEndsAt(observer, webhook, row) &&
      !(subscription && wasPausedInHold(observer, subscription)),
    // Whether anyone asked for it is checked with the cancellations.
    cancelled: () => true,
    subscription_deleted: () => stored.deleted || row.tenantKey !== "acme",
  }[row.failureReason];
  observer.require(deserved?.(), "fair failure", `${key} failed as ${row.failureReason} without cause`);
}

/** The stored times follow from the attempt that was made, and only a scheduled attempt uses up the policy. */
function checkSchedule(observer, webhook, row) {
  const { key, row: before, requests } = webhook;
  const { now, world } = observer;
  // A late copy of its first write can follow the erasure of its tenant, whose next pass removes it again.
  if (before && row.tenantKey !== "acme" && row.failures < before.failures) return;
  const made = ({ failures, extras = 0 }) => failures + extras;
  if (!before || made(row) === made(before)) {
    const wasRetrying = before?.status === "pending_shipment" || before?.retrying;
    const moved = wasRetrying && !isFinal(row) && row.dueAt !== before.dueAt;
    const early = moved && before.dueAt > now + world.skewMs && !webhook.resentAt;
    return observer.require(!early, "never early", `${key} left its retry's time behind`);
  }
  const request = requests.findLast(({ number }) => number === made(row));
  observer.require(
    request && made(row) === made(before) + 1,
    "schedule",
    `${key} counts an attempt that was not made`,
  );
  if (!request) return;
  request.isExtra = row.failures === before.failures;
  if (request.isExtra) {
    const isCatchUp = row.caughtUpAt !== before.caughtUpAt;
    observer.extras[isCatchUp ? "catchUps" : "probes"]++;
    observer.require(
      !(isCatchUp && request.isRepeatedCatchUp),
      "schedule",
      `${key} has had two catch-ups in one gap`,
    );
    if (isCatchUp) webhook.caughtUp = request;
    return observer.require(
      row.dueAt === before.dueAt,
      "schedule",
      `An extra attempt moved the retry of ${key}`,
    );
  }
  observer.require(!request.mustBeProbe, "held", `${key} used up an attempt while its endpoint was down`);
  observer.require(!request.isEarly, "schedule", `An attempt of ${key} ahead of its time used up its policy`);
  const subscription = observer.subscriptions.get(row.subscriptionKey);
  if (row.status !== "pending_shipment" || !subscription) return;
  const gapMs = Math.max(gapsOf(subscription)[row.failures - 1] * 1000, request.retryAfterMs ?? 0);
  const earlyMs = request.endedAt + gapMs - row.dueAt;
  observer.require(earlyMs <= world.skewMs, "never early", `${key} is to be retried ${earlyMs} ms early`);
}

const allowedMsOf = ({ world }) => ON_TIME_MS + world.skewMs + 4 * world.scenario.indexLagMs;

/** The miniature's share of the workers is so small that a tenant's own endpoints wait for each other. */
const isCrowded = ({ world, storedSubscriptions }) =>
  world.scenario.miniature && storedSubscriptions.size > 1;

/** With no faults, a retry is taken up on time. */
function checkOnTime(observer, { key, row: before }, row) {
  if (isCrowded(observer) || before?.status !== "pending_shipment") return;
  if (row.failureReason === "subscription_deleted") return;
  if (observer.storedSubscriptions.get(row.subscriptionKey)?.deleted) return;
  const { now } = observer;
  const busyUntil = Math.max(
    ...(observer.requests.get(row.subscriptionKey) ?? [])
      .filter(({ startedAt }) => startedAt < now - ON_TIME_MS)
      .map(({ endedAt }) => endedAt),
  );
  const lateMs = now - Math.max(before.dueAt, busyUntil);
  observer.require(lateMs <= allowedMsOf(observer), "on time", `${key} was picked up ${lateMs} ms late`);
}

/**
 * So is a webhook in the queue of an endpoint that gives no cause to wait, from when it is the first of its ordering
 * key. The refusal of another key's events is no such cause.
 */
export function checkLeavesQueue(observer, written) {
  const webhook = headOf(written) ?? written;
  const { key, row } = webhook;
  const { now, world } = observer;
  if (isCrowded(observer) || !row.held || row.leaseUntil) return;
  world.timeline.after(allowedMsOf(observer) + ON_TIME_MS, () => {
    const { status, statusChangedAt, deleted, pauseVersion } = observer.storedSubscriptions.get(
      row.subscriptionKey,
    );
    const limited = observer.subscriptions
      .get(row.subscriptionKey)
      ?.limits.changes.some(({ value }) => value.rateLimit ?? value.maxConcurrency);
    const easy = (observer.requests.get(row.subscriptionKey) ?? []).every(
      (request) =>
        (succeeded(request) || request.mood === "refusesOneKey") &&
        request.endedAt - request.startedAt <= 300,
    );
    const free =
      status === "ACTIVE" &&
      !deleted &&
      !pauseVersion &&
      statusChangedAt <= now + ON_TIME_MS &&
      limited === false &&
      easy;
    observer.require(
      webhook.row !== row || !free || aheadOf(webhook),
      "on time",
      `${key} is still in the queue of a healthy endpoint`,
    );
  });
}

/** Each write of a webhook's row, as it lands. `row` is absent for a delete. */
export function checkWebhookWrite(observer, webhook, row, lambda) {
  const { key, row: before, requests } = webhook;
  const { now, world } = observer;
  if (!row) {
    const may = before.tenantKey !== "acme" || (!lambda && isFinal(before));
    return observer.require(may, "nothing lost", `${key} was deleted while ${before.status}`);
  }
  if (before && isFinal(before)) {
    const unchanged = row.status === before.status && row.failures === before.failures;
    // A late write can bring back a row that was erased with its tenant, until the erasure looks again.
    const erased = webhook.gone && before.tenantKey !== "acme";
    return observer.require(
      unchanged || erased,
      "final",
      `${key} went from ${before.status} to ${row.status}`,
    );
  }
  if (row.status === "sent") {
    const got2xx = requests.some((request) => succeeded(request) && request.endedAt <= now);
    observer.require(got2xx, "sent means 2xx", `${key} is sent, but no attempt had a 2xx`);
  }
  if (row.status === "failed") checkFailure(observer, webhook, row);
  const cutShort = row.held && row.dueAt < holdEndsAt(observer, webhook, row);
  observer.require(!cutShort, "fair failure", `${key} is to be held for less than its full time`);
  if (!lambda?.isOld) checkSchedule(observer, webhook, row);
  if (!world.scenario.harsh) checkOnTime(observer, webhook, row);
}

/** An event may be replaced or deleted only when its time is up and no webhook shows it any more. */
export function checkEventWrite(observer, before, after, lambda) {
  const { now, world } = observer;
  if (lambda && !after) return;
  const soon = now + world.skewMs;
  const id = before.sk.S;
  const asked = () =>
    [...observer.stops.values()].some(({ selector }) => selector.erases && selector.eventIds[0] === id);
  observer.require(!after?.erasedAt || asked(), "only what was asked", `The event ${id} was erased`);
  if (after?.occurredAt.N === before.occurredAt.N && isDeepStrictEqual(after.plan, before.plan)) {
    const until = Number(after.expiresAt.N);
    const misled = observer.ofTenant().find(({ row }) => row.eventId === id && row.bodyUntil > until);
    return observer.require(
      !misled,
      "nothing lost",
      `The event ${id} will end before ${misled?.key} expects`,
    );
  }
  observer.require(Number(before.expiresAt.N) <= soon, "same body", `The event ${id} was written over`);
  const orphan = observer.ofTenant().find((webhook) => webhook.row.eventId === id && isLive(webhook, soon));
  observer.require(!orphan, "nothing lost", `The event ${id} ended before its webhook ${orphan?.key}`);
}

/** The start of the last request that got through, and which the Lambda must have known of. */
function reachedAt(observer, { key, url }, lambda) {
  const counts = (request) =>
    succeeded(request) &&
    request.url === url &&
    !request.isPing &&
    !request.lambda.harmed &&
    request.lambda.endedAt < lambda.startedAt;
  return Math.max(...(observer.requests.get(key) ?? []).filter(counts).map((one) => one.startedAt));
}

/** ERROR needs a 410, a long time down, or a dead letter since whose first attempt nothing has got through. */
function checkBlame(observer, after, lambda) {
  const { key, url, health } = after;
  const gone = observer.requests.get(key)?.some((request) => request.status === 410 && request.url === url);
  const policyMs = 1000 * gapsOf(after).reduce((sum, gap) => sum + gap, 0);
  const spent = health.outage?.down && observer.now + observer.world.skewMs - health.outage.since >= policyMs;
  const exhausted = [...observer.webhooks.values()].some(({ row, requests, wasExhausted }) => {
    if (row.subscriptionKey !== key || !wasExhausted || row.ping) return false;
    const first = requests.findLast(
      ({ isExtra, number }) =>
        !isExtra && number === (requests.find((one) => one.isExtra === false)?.number ?? 1),
    );
    return first?.lambda.harmed || first?.endedAt + ON_TIME_MS > reachedAt(observer, after, lambda);
  });
  observer.require(
    gone || spent || exhausted,
    "fair failure",
    `${url} was put in ERROR although it has been answering`,
  );
}

/** `down` needs a minute of nothing but failures. A success that began with the first of them may have gone unnoticed. */
function checkDown(observer, after, lambda) {
  const { now, world } = observer;
  const { since } = after.health.outage;
  const subscription = observer.subscriptions.get(after.key);
  if (subscription) subscription.downAt = now;
  const failed = observer.requests
    .get(after.key)
    .filter((request) => !succeeded(request) && !request.isPing && request.url === after.url);
  const enough =
    new Set(failed.map(({ webhookKey }) => webhookKey)).size >= (world.scenario.miniature ? 3 : 20);
  const noted = failed.find(
    (request) =>
      !request.lambda.harmed && request.startedAt >= since - world.skewMs && request.status !== 422,
  );
  const silent =
    !noted || reachedAt(observer, after, lambda) < Math.max(noted.endedAt + ON_TIME_MS, now - 60_000);
  observer.require(
    enough && silent && now + world.skewMs - since >= 60_000,
    "fair failure",
    `${after.url} is called down without cause`,
  );
}

export function checkJobWrite(observer, before, after) {
  if (!before || !after) return;
  const onward = Number(after.pass.N) >= Number(before.pass.N) && (after.finishedAt || !before.finishedAt);
  observer.require(onward, "recovered", `The progress of job ${after.sk.S} went backwards`);
}

export function checkSubscriptionWrite(observer, before, after, lambda) {
  observer.require(
    after.deleted || !before?.deleted,
    "current settings",
    `${after.url} came back from deletion`,
  );
  observer.require(
    !(after.pauseVersion < before?.pauseVersion),
    "paused",
    `${after.url} went back to an older pause`,
  );
  if (lambda.isOld) return;
  if (before?.status === "ACTIVE" && after.status === "ERROR") checkBlame(observer, after, lambda);
  if (after.health.outage?.down && !before.health.outage?.down) checkDown(observer, after, lambda);
  if (before?.status !== "PENDING" || after.status !== "ACTIVE" || lambda.purpose === "change") return;
  const proven = observer.pings.some((ping) => ping.url === after.url && succeeded(ping));
  observer.require(proven, "verified", `${after.url} turned ACTIVE without answering a ping`);
}
