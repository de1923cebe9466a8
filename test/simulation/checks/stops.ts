import { createdAtOf } from "../../../functions/model/ids.ts";
import { isFinal } from "./attempts.ts";
import {
  closesEvent,
  isCancelled,
  isDeadLetter,
  isExplicit,
  isLive,
  isOutstanding,
  isSent,
} from "./siblings.ts";

// Cancellations and erasures. A request that asks for one has its selector as its Lambda's `purpose`, and each job
// that such a request stores is held to that selector.

function selects({ selector: { eventIds, reference, type, everyTenant } }, event) {
  if (event.tenantKey !== "acme") return everyTenant === true && !reference;
  return (
    (eventIds?.includes(event.id) ?? true) &&
    (reference === undefined || reference === event.reference) &&
    (type === undefined || type === event.type)
  );
}

const namesEvents = ({ eventIds, reference, everyTenant }) => eventIds || (reference && !everyTenant);

/** It was made in the selector's time, and before the request: at least, or for certain. */
function mayBeInRange({ world }, { selector: { from = 0, to = Infinity, erases }, storedAt }, createdAt) {
  return erases || (createdAt >= from && createdAt < Math.min(to, storedAt + world.skewMs));
}

function isInRange({ world }, { selector: { from = 0, to = Infinity }, askedAt }, { createdAt, storedAt }) {
  return createdAt >= from && createdAt < Math.min(to, askedAt - world.skewMs) && storedAt < askedAt;
}

export const mayBeStopped = (observer, event) =>
  [...observer.stops.values()].some((stop) => selects(stop, event));

/** Each write that ends a webhook as cancelled. */
export function checkCancelled(observer, webhook) {
  const { key, event, siblings, madeBy, row, requests } = webhook;
  const { now, pause } = observer;
  const isInFlight = requests.some(({ endedAt }) => endedAt > now);
  observer.require(!isInFlight, "final", `${key} was cancelled in the middle of an attempt`);
  // A ping is never held, so a pause ends it.
  if (row.ping && pause.changes.length > 1) return;
  const planned = event.plan.filter(([subscriptionKey]) => subscriptionKey === row.subscriptionKey);
  const times = [...siblings.map(({ createdAt }) => createdAt), ...planned.map(([, id]) => createdAtOf(id))];
  const covering = [...observer.stops.values()].filter(
    (stop) => selects(stop, event) && times.some((at) => mayBeInRange(observer, stop, at)),
  );
  observer.require(
    covering.length > 0,
    "only what was asked",
    `${key} was cancelled, and nobody asked for that`,
  );
  // A search of a lagging index may find the event only in its last pass, and then stops the replay with it.
  const wasFound =
    observer.world.scenario.indexLagMs === 0 || event.markedAt[row.subscriptionKey] < madeBy.startedAt;
  const isLater = ({ selector, finishedAt }) =>
    !selector.erases && finishedAt < madeBy.startedAt && (wasFound || namesEvents(selector));
  observer.require(
    !(madeBy.purpose === "replay" && covering.every(isLater)),
    "only what was asked",
    `${key} was replayed after its cancellation had finished, and was cancelled all the same`,
  );
}

/**
 * A named event is read from the table. Any other is found only if the index showed it all through the pass, and
 * the last pass comes after the index has caught up with the request.
 */
function wasInSight({ world }, { selector, askedAt, passStartedAt, isOver }, { writtenAt }) {
  return (
    namesEvents(selector) ||
    writtenAt < passStartedAt - world.scenario.indexLagMs ||
    (isOver && writtenAt < askedAt)
  );
}

function checkPass(observer, stop) {
  const { now, world } = observer;
  for (const webhook of observer.ofTenant()) {
    const { key, row, event, siblings } = webhook;
    if (!selects(stop, event) || row.ping || !isLive(webhook, now + world.skewMs)) continue;
    if (isCancelled(webhook) && row.cancelledBy?.startsWith(stop.key)) siblings.stoppedAt ??= now;
    if (!isInRange(observer, stop, webhook) || !wasInSight(observer, stop, webhook)) continue;
    const hasLostReference = stop.selector.reference && !event.row.references;
    if (observer.storedSubscriptions.get(row.subscriptionKey).deleted || hasLostReference) continue;
    const left = !isFinal(row) || isOutstanding(observer, webhook);
    observer.require(!left, "stopped", `${key} is left ${row.status} by a cancellation that has finished`);
    if (
      !isDeadLetter(webhook) ||
      siblings.some((other) => closesEvent(other) && !stop.workers.has(other.endedBy))
    )
      continue;
    const replay = siblings.find((other) => other.storedAt < stop.askedAt && !isFinal(other.row));
    observer.require(!replay, "stopped", `${key} was cancelled, but its replay ${replay?.key} goes on`);
  }
  for (const id of stop.selector.eventIds ?? []) {
    const event = observer.storedEvent(id);
    const askedAt = stop.askedAt - (stop.selector.erases ? 0 : world.skewMs);
    if (!event || !selects(stop, event) || event.storedAt >= askedAt) continue;
    event.stoppedAt ??= now;
    if (stop.selector.erases) event.erasedAt ??= now;
  }
}

/** Each write of a cancellation's job. */
export function noteStop(observer, key, { pass, dueAt, finishedAt }, lambda) {
  const { now, world, stops } = observer;
  if (!stops.has(key)) {
    const times = { askedAt: lambda.startedAt, storedAt: now, passStartedAt: now };
    return stops.set(key, { key, selector: lambda.purpose, pass, workers: new Set(), ...times });
  }
  const stop = stops.get(key);
  stop.workers.add(lambda);
  if (finishedAt !== undefined) stop.finishedAt ??= now;
  if (stop.isOver || (pass === stop.pass && dueAt !== undefined)) return;
  stop.isOver = dueAt === undefined;
  checkPass(observer, stop);
  Object.assign(stop, { pass, passStartedAt: Math.max(now, dueAt - world.skewMs) });
}

/** Each request for a webhook. One that was under way, with the payload in its memory, can still make its first attempt. */
export function checkNotStopped(observer, webhook, { lambda }) {
  const { key, row, event, siblings, madeBy } = webhook;
  const wasUnderWay = (at) => lambda === madeBy && lambda.startedAt < at;
  observer.require(
    event.erasedAt === undefined || wasUnderWay(event.erasedAt),
    "stopped",
    `${key} is sent after its event was erased`,
  );
  // Even before the job has finished, an attempt in flight when the event is marked is the last.
  const isStopped =
    siblings.stoppedAt !== undefined || event.markedAt[row.subscriptionKey] < lambda.startedAt;
  observer.require(!isStopped || isExplicit(webhook), "stopped", `${key} is sent after it was cancelled`);
}

/** Each new webhook. */
export function checkNotMadeAgain(observer, { key, event, siblings, madeBy }) {
  const isRepeat = madeBy.name !== "worker" && madeBy.purpose !== "replay" && siblings.length === 1;
  observer.require(
    !(isRepeat && event.stoppedAt < madeBy.startedAt),
    "stopped",
    `A repeated publish made ${key} after its event was cancelled`,
  );
}

/** At rest: a job's answer against what its cancellation did. */
export function checkStopCounts(observer, stop, { status, cancelled, already_sent }) {
  const { key, selector, askedAt, workers } = stop;
  observer.require(status === "done", "nothing stuck", `The cancellation ${key} never finished`);
  const webhooks = [...observer.webhooks.values()].filter(({ event }) => selects(stop, event));
  // An erasure's own request does the work, and nobody is given its job's key.
  if (selector.erases || selector.everyTenant || !webhooks.every((one) => isLive(one, observer.now))) return;
  const ended = webhooks.filter(({ row }) => row.cancelledBy?.startsWith(key));
  // One that was in flight may be ended by its runner, and a replay under way with its sibling. The job hears of neither.
  const wasUnderWay = ({ row, createdAt }) => row.replayOf && createdAt > askedAt - 45_000;
  const least = ended.filter((one) => workers.has(one.endedBy) && !wasUnderWay(one)).length;
  observer.require(
    cancelled >= least && cancelled <= ended.length,
    "history",
    `The cancellation ${key} counts ${cancelled} webhooks, not ${least} to ${ended.length}`,
  );
  const sent = webhooks.filter((one) => isSent(one) && mayBeInRange(observer, stop, one.createdAt));
  const before = askedAt - observer.world.scenario.indexLagMs;
  const hasLostReference = ({ event }) => selector.reference && event.row?.erasedAt !== undefined;
  const surely = sent.filter(
    (one) =>
      !one.row.ping && isInRange(observer, stop, one) && one.endedAt < before && !hasLostReference(one),
  );
  // Open webhooks in tallied history are looked up in the index, and taken for sent if it does not show them.
  const unseen = webhooks.filter((one) => !isSent(one) && observer.world.scenario.indexLagMs > 0);
  observer.require(
    already_sent >= surely.length && already_sent <= sent.length + unseen.length,
    "history",
    `The cancellation ${key} counts ${already_sent} as sent already, not ${surely.length} to ${sent.length}`,
  );
}
