import { isFinal } from "./attempts.ts";
import { closesEvent, isCancelled, isDeadLetter, isLive, isOutstanding, isSent } from "./siblings.ts";

/** Nothing remembers a webhook that has expired, so what it had settled may be owed again. */
const isForgotten = (observer, { siblings }) =>
  siblings.some((other) => closesEvent(other) && !isLive(other, observer.now + observer.world.skewMs));

/**
 * The webhooks that an answer must count as passing `test`, and those that it may. They differ by those that are
 * expiring, or whose event has been forgotten in part.
 */
function candidates(observer, askedAt, test) {
  const { now, world } = observer;
  const live = observer.ofTenant().filter((one) => isLive(one, askedAt - world.skewMs));
  const must = live.filter(
    (one) => test(one) && isLive(one, now + world.skewMs) && !isForgotten(observer, one),
  );
  return { must, may: live.filter((one) => test(one) || isForgotten(observer, one)) };
}

function checkCount(observer, count, { must, may }, what) {
  const right = count >= must.length && count <= may.length;
  observer.require(right, "outstanding", `${what} is ${count}, not ${must.length} to ${may.length}`);
}

const isResolved = (webhook) => isDeadLetter(webhook) && webhook.siblings.some(isSent);

/** At any time: an event may be listed twice for a while, but is never missing once the index has caught up. */
export function checkNoneHidden(observer, { body, lambda }) {
  const { world } = observer;
  const listed = body.data.map(({ webhook_key }) => observer.webhooks.get(webhook_key));
  const isSettled = ({ writtenAt }) => writtenAt < lambda.startedAt - world.scenario.indexLagMs;
  const { must } = candidates(observer, lambda.startedAt, (one) => isOutstanding(observer, one));
  for (const { key, row, siblings } of must) {
    const mayBeGone = observer.subscriptions.get(row.subscriptionKey)?.exists.changes.length !== 1;
    if (row.fresh || mayBeGone || !siblings.every(isSettled) || body.data.length === 100) continue;
    const shown = listed.some((other) => other.siblings === siblings);
    observer.require(shown, "outstanding", `${key} is outstanding, and is not listed`);
  }
}

/** At rest, the list of what is outstanding. */
export function checkOutstandingList(observer, { body, lambda }) {
  const found = candidates(observer, lambda.startedAt, (one) => isOutstanding(observer, one));
  checkCount(observer, body.pagination.total_rows, found, "The list's total of outstanding events");
  for (const { webhook_key } of body.data) {
    const isOwed = found.may.includes(observer.webhooks.get(webhook_key));
    observer.require(isOwed, "outstanding", `${webhook_key} is listed as outstanding, and is not`);
  }
}

/** At rest, each row of any list. */
export function checkStandings(observer, { body }) {
  for (const { webhook_key: key, outstanding, resolved_by } of body.data) {
    const webhook = observer.webhooks.get(key);
    if (isForgotten(observer, webhook)) continue;
    const isRight = outstanding === isOutstanding(observer, webhook);
    observer.require(isRight, "outstanding", `${key} is shown with outstanding: ${outstanding}`);
    const resolvers = isResolved(webhook) ? webhook.siblings.filter(isSent).map((one) => one.key) : [null];
    observer.require(
      resolvers.includes(resolved_by),
      "outstanding",
      `${key} is shown as resolved by ${resolved_by}`,
    );
  }
}

/** At rest, the stats of all time. */
export function checkOutstandingStats(observer, { body, lambda }) {
  const tests = {
    outstanding: (one) => isOutstanding(observer, one),
    recovered: isResolved,
    cancelled: isCancelled,
  };
  for (const [name, test] of Object.entries(tests))
    checkCount(observer, body[name], candidates(observer, lambda.startedAt, test), `The stats' ${name}`);
}

/** At rest, the list of recover jobs. Format 1 only counted the replays that it made. */
export function checkRecoverCounts(observer, { body }) {
  const replays = observer.ofTenant().filter(({ row, madeBy }) => row.replayOf && madeBy.name === "worker");
  for (const { job_key, delivered, waiting, failed } of body.data) {
    const own = replays.filter(({ row }) => row.job === job_key);
    const [sent, ended] = [own.filter(isSent).length, own.filter(({ row }) => isFinal(row)).length];
    const [shown, truth] = [
      [delivered, waiting, failed].join(),
      [sent, own.length - ended, ended - sent].join(),
    ];
    observer.require(
      shown === truth,
      "recovered",
      `The job ${job_key} has ${shown} delivered, waiting and failed, not ${truth}`,
    );
  }
}
