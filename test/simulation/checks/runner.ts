import { isFinal } from "./attempts.ts";
import { headOf, isBehind } from "./order.ts";

const ON_TIME_MS = 2000;
/** A retry's announcement is dated back by up to this much. */
const BACKDATING_MS = 15_000;

const isOnHold = ({ status, health, pausedUntil }) =>
  status !== "ACTIVE" || health.outage?.down || pausedUntil;

/** First attempts, test pings and whatever format 1 left have timers of their own. */
const waitsForRunner = ({ row, gone, hasOldTimer }) =>
  !gone && !isFinal(row) && !row.fresh && !row.ping && !hasOldTimer;

/** One that is behind another is left to that one, until the first of its line has come to the runner. */
const isLeftToOthers = (webhook) =>
  isBehind(webhook) && (!waitsForRunner(headOf(webhook)) || isBehind(headOf(webhook)));

/** When a webhook must next be sent, moved to the queue or failed. */
function neededAt({ world, requests }, webhook, runner, subscription) {
  const { row, createdAt } = webhook;
  // A first attempt that the old release left unfinished joins the queue late, and its hold may end that much later.
  const heldAt = webhook.madeBy.isOld ? webhook.writtenAt : createdAt;
  const { leaseUntil = 0, dueAt = heldAt + world.product.MAX_HOLD_MS } = row;
  if (!row.held || isOnHold(subscription) || isBehind(webhook)) return Math.max(dueAt, leaseUntil);
  const carried = (runner.carried ?? []).map(({ until }) => until);
  // A step keeps to a Retry-After even if it has failed to store it.
  const asked = (requests.get(row.subscriptionKey) ?? []).flatMap(({ lambda, endedAt, retryAfterMs }) =>
    retryAfterMs && lambda.harmed && endedAt ? [endedAt + Math.min(retryAfterMs, 300_000)] : [],
  );
  return Math.max(leaseUntil, subscription.load.pausedUntil ?? 0, ...carried, ...asked);
}

/**
 * A runner that is told of a webhook but cannot see it yet looks again, each time after four times as long. The
 * wait began when its writer read the table, or sent its request, and ends when the index shows the write.
 */
function foundBy({ world }, { writtenAt, decidedAt }, needAt) {
  const backdatedMs = Math.min(Math.max(needAt - writtenAt, 0) / 4, BACKDATING_MS);
  const unseenMs = writtenAt - decidedAt + world.scenario.indexLagMs + world.skewMs + ON_TIME_MS;
  return decidedAt + 3 * backdatedMs + 4 * unseenMs;
}

/**
 * At no moment, whatever crashes next, is a webhook left waiting for a runner that is due later than it is.
 * Without this, one that was left behind would nearly always be found by chance, with its endpoint's next work.
 */
export function checkRunnerIsDue(observer, key, webhooks) {
  const { now, world } = observer;
  const subscription = observer.storedSubscriptions.get(key);
  if (!subscription || subscription.deleted || subscription.tenantKey !== "acme") return;
  if (subscription.type === "poll") return;
  if (subscription.v === 1 || subscription.outbox.some(({ kind }) => kind === "wake")) return;
  const runner = observer.runners.get(key) ?? {};
  const { dueAt = Number.POSITIVE_INFINITY } = runner;
  if (dueAt <= now + ON_TIME_MS + world.skewMs) return;
  // A step that was held up may have read the subscription before its hold ended, and then only looks again.
  const { writerStartedAt, writtenAt } = runner;
  const mayHaveMissed = writerStartedAt < subscription.releasedAt + world.skewMs;
  if (mayHaveMissed && dueAt <= writtenAt + 3 * (writtenAt - writerStartedAt + world.skewMs)) return;
  for (const webhook of webhooks ?? observer.webhooks.values()) {
    if (webhook.row.subscriptionKey !== key || !waitsForRunner(webhook) || isLeftToOthers(webhook)) continue;
    // If one of the oldest held webhooks is being probed, the ends of the holds after it are seen to 5 s later.
    if (webhook.row.held && isOnHold(subscription) && dueAt <= now + 5000 + world.skewMs) continue;
    const needAt = neededAt(observer, webhook, runner, subscription);
    const found = [webhook, ...(isBehind(webhook) ? [headOf(webhook)] : [])].map((one) =>
      foundBy(observer, one, needAt),
    );
    const latest = Math.max(needAt + ON_TIME_MS + world.skewMs, ...found);
    observer.require(
      dueAt <= latest,
      "runner due",
      () =>
        `${webhook.key} needs its runner in ${Math.max(needAt - now, 0)} ms, which is due in ${dueAt - now} ms`,
    );
  }
}

/** Only the step that has the runner's lease sends, or two could each fill the endpoint's limits. */
export function checkSender(observer, { lambda, subscriptionKey, isTest }) {
  if (lambda.name !== "worker" || lambda.isOld || isTest) return;
  if (observer.storedSubscriptions.get(subscriptionKey).tenantKey !== "acme") return;
  const { holder, lease } = observer.runners.get(subscriptionKey) ?? {};
  observer.require(
    holder === lambda && lease.until > observer.now,
    "limits",
    `A step sends to ${subscriptionKey} without its runner's lease`,
  );
}
