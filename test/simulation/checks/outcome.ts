import { MINUTE_MS } from "../../../functions/model/time.ts";
import { isFinal } from "./attempts.ts";
import { aheadOf } from "./order.ts";
import { checkPayloads } from "./payloads.ts";
import { isCancelled } from "./siblings.ts";
import { mayBeStopped } from "./stops.ts";

const matches = (types, type) =>
  types.some((pattern) => (pattern.endsWith("*") ? type.startsWith(pattern.slice(0, -1)) : pattern === type));

/** Once faults have stopped: a sweep to find a lost timer, a check of the endpoint, and a job's last pass. */
export const RECOVERY_MS = 35 * MINUTE_MS;

export function checkNothingStuck(observer) {
  const pauseHasJustEnded = observer.pause.changes.some(
    ({ value }) => value <= observer.now && value > observer.now - RECOVERY_MS,
  );
  for (const key of observer.subscriptions.keys()) {
    const { url, status, deleted, pausedUntil } = observer.storedSubscriptions.get(key);
    const wasPaused = pausedUntil || pauseHasJustEnded;
    observer.require(
      deleted || wasPaused || status !== "PENDING",
      "nothing stuck",
      `${url} works, and is still PENDING`,
    );
  }
  for (const webhook of observer.webhooks.values()) {
    const { key, row, gone, createdAt, writtenAt } = webhook;
    if (gone || isFinal(row)) continue;
    const { status, deleted, pausedUntil } = observer.storedSubscriptions.get(row.subscriptionKey);
    const isHeld = status === "DISABLED" || pausedUntil || pauseHasJustEnded || aheadOf(webhook);
    const stranded = row.held && (deleted || !isHeld) && writtenAt < observer.now - MINUTE_MS;
    observer.require(!stranded, "nothing stuck", `${key} is in its queue for no reason`);
    const dueAt = row.dueAt ?? createdAt + observer.world.product.MAX_HOLD_MS;
    observer.require(dueAt > observer.now - 6 * MINUTE_MS, "nothing stuck", `${key} is long overdue`);
  }
}

function checkEvent(observer, event, webhooks) {
  const { id, type, sent } = event;
  const retentionMs = observer.world.scenario.retentionHours * 3_600_000;
  const acknowledged = sent.filter(({ acknowledgedAt }) => acknowledgedAt !== undefined);
  const firstAskedAt = sent[0].askedAt;
  const whileKept = acknowledged.filter(
    ({ acknowledgedAt }) => acknowledgedAt < firstAskedAt + retentionMs - 1000,
  );
  const bodies = new Set(whileKept.map(({ data }) => data));
  observer.require(bodies.size <= 1, "same body", `${id} was accepted with two bodies`);

  for (const subscription of observer.subscriptions.values()) {
    const made = webhooks.filter(
      ({ row, madeBy }) =>
        row.subscriptionKey === subscription.key && !row.replayOf && madeBy.purpose !== "replay",
    );
    const twice = made.filter(({ storedAt }) => storedAt < firstAskedAt + retentionMs - 1000).length > 1;
    observer.require(!twice, "once", `${id} has two webhooks for ${subscription.key}`);
    for (const { acknowledgedAt } of acknowledged) {
      const during = (setting) => setting.during(firstAskedAt, acknowledgedAt);
      const due =
        subscription.createdAt < firstAskedAt &&
        !during(subscription.exists).includes(false) &&
        during(subscription.eventTypes).every((types) => matches(types, type));
      const stored = made.some(({ storedAt }) => storedAt <= acknowledgedAt);
      observer.require(
        stored || !due || mayBeStopped(observer, observer.storedEvent(id)),
        "nothing lost",
        `${id} was acknowledged with no webhook for ${subscription.key}`,
      );
    }
    for (const { key, storedAt, requests } of made) {
      const wanted = subscription.eventTypes
        .during(firstAskedAt, storedAt)
        .some((types) => matches(types, type));
      observer.require(wanted, "current settings", `${key} is for a subscription that does not match`);
      const other = storedAt < firstAskedAt + retentionMs - 1000 && whileKept[0] && requests[0];
      const right = !other || requests[0].body.endsWith(`${whileKept[0].data}}`);
      observer.require(right, "same body", `${key} does not carry the acknowledged body`);
    }
  }
}

function checkReplays(observer, { recoveries, replayRequests }) {
  const webhooks = observer.ofTenant();
  const replaysOf = (id) => webhooks.filter(({ row }) => row.replayOf === id);
  for (const { id, key } of webhooks) {
    const recovered = replaysOf(id).filter(({ madeBy }) => madeBy.name === "worker");
    observer.require(recovered.length <= 1, "once", `${key} was recovered ${recovered.length} times`);
  }
  for (const lambdas of replayRequests) {
    const made = webhooks
      .filter(({ madeBy }) => lambdas.includes(madeBy))
      .map(({ row }) => row.subscriptionKey);
    observer.require(new Set(made).size === made.length, "once", "One Idempotency-Key made two replays");
  }
  for (const { subscription, askedAt } of recoveries) {
    if (subscription.exists.during(askedAt, observer.now).includes(false)) continue;
    for (const { key, row, event, failedAt, createdAt } of webhooks) {
      const dead = failedAt < askedAt && createdAt < askedAt - observer.world.skewMs && !row.ping;
      if (row.subscriptionKey !== subscription.key || !dead || row.expiresAt < askedAt + 2 * RECOVERY_MS)
        continue;
      // Its event needs no replay if another of its webhooks there got through, or was open when the job looked.
      const covered = webhooks.some(
        (other) =>
          other.row.eventId === row.eventId &&
          other.row.subscriptionKey === subscription.key &&
          !(other.failedAt < askedAt),
      );
      observer.require(
        covered || mayBeStopped(observer, event),
        "recovered",
        `Recover passed over the dead letter ${key}`,
      );
    }
  }
}

/** Up to ten an hour for each subscription are announced. */
function checkNotices(observer) {
  for (const subscription of observer.subscriptions.values()) {
    const dead = observer
      .ofTenant()
      .filter(({ row }) => row.subscriptionKey === subscription.key && row.status === "failed" && !row.ping);
    if (dead.length > 5 || observer.storedSubscriptions.get(subscription.key).deleted) continue;
    for (const { key } of dead.filter((webhook) => !isCancelled(webhook)))
      observer.require(
        observer.eventExpiry.has(`failed_${key}`),
        "announced",
        `The platform was not told of ${key}`,
      );
  }
}

/** No acknowledged change has been undone by another. */
export function checkSettings(observer, { body }) {
  const now = observer.now + 1;
  for (const { key, exists, url, eventTypes, status } of observer.subscriptions.values()) {
    const shown = body.data.find(({ subscription_key }) => subscription_key === key);
    const may = (setting, test) => setting.during(now, now).some(test);
    const right =
      may(exists, (value) => value === Boolean(shown)) &&
      (!shown ||
        (may(url, (value) => value === shown.url) &&
          may(eventTypes, (value) => value.join() === shown.event_types.join()) &&
          may(status, (value) => (value === "DISABLED") === (shown.status === "DISABLED"))));
    observer.require(
      right,
      "current settings",
      `${key} is not as its owner left it: ${JSON.stringify(shown)}`,
    );
  }
}

/** When everything has come to rest. */
export function checkOutcome(observer, users) {
  for (const { key, row, gone } of observer.webhooks.values())
    observer.require(gone || isFinal(row), "nothing stuck", `${key} is still ${row.status}`);
  const byEvent = new Map();
  for (const webhook of observer.ofTenant())
    byEvent.set(webhook.row.eventId, [...(byEvent.get(webhook.row.eventId) ?? []), webhook]);
  for (const event of observer.events.values()) checkEvent(observer, event, byEvent.get(event.id) ?? []);
  checkReplays(observer, users);
  checkNotices(observer);
  checkPayloads(observer);

  const items = [...observer.world.dynamodb.table.items()];
  const tenants = items.filter(({ pk }) => pk.S.startsWith("T#"));
  const spaces = new Set(["platform", ...tenants.map(({ space }) => space.S)]);
  const left = items.find(({ pk }) => !/^[TF]#/.test(pk.S) && !spaces.has(pk.S.split("#")[1]));
  observer.require(!left, "erased", () => `A deleted tenant left ${left.pk.S} ${left.sk.S}`);
  const routes = tenants.flatMap((tenant) => tenant.routes.L.map(({ M }) => M.subscriptionKey.S));
  const dangling = routes.find((key) => observer.storedSubscriptions.get(key).deleted);
  observer.require(
    !dangling,
    "erased",
    `The deleted subscription ${dangling} still counts against the limit`,
  );
  for (const key of users.tenants)
    observer.require(
      tenants.some(({ pk }) => pk.S === `T#${key}`),
      "nothing lost",
      `The tenant ${key} is gone`,
    );
}
