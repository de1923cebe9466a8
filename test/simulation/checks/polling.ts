import { isFinal } from "./attempts.ts";
import { aheadOf } from "./order.ts";

// A poll subscription's webhooks get no requests. Each has `holds` instead: what consumers were handed, and did with it.

export const isPolled = (observer, { subscriptionKey }) =>
  observer.storedSubscriptions.get(subscriptionKey)?.type === "poll";

/** Each write of its row, as it lands. */
export function checkPolledWrite(observer, webhook, row) {
  const { key, row: before, holds = [] } = webhook;
  const isUnchanged = !before || !isFinal(before) || row.status === before.status;
  observer.require(isUnchanged, "final", `${key} went from ${before?.status} to ${row.status}`);
  const isAcknowledged = holds.some(({ acknowledged }) => acknowledged);
  observer.require(row.status !== "sent" || isAcknowledged, "nothing lost", `${key} is sent, unacknowledged`);
  const isFair = row.status !== "failed" || row.failureReason === "cancelled";
  observer.require(isFair, "fair failure", `${key} failed as ${row.failureReason} without cause`);
  const ahead = before && row.polled && row.polled.at !== before.polled?.at && aheadOf(webhook);
  observer.require(!ahead, "in order", `${key} is leased while ${ahead?.key} is open`);
}

/** Each webhook in a poll's answer. Its lease began after the poll did, so it lasts at least until `until`. */
export function checkHandedOut(observer, { webhook_key: key, headers, body }, lambda, leaseMs) {
  const { now, world } = observer;
  const webhook = observer.webhooks.get(key);
  const hold = {
    at: now,
    until: lambda.startedAt + leaseMs - world.skewMs,
    sequence: Number(headers["reknock-sequence"]),
    releases: [],
  };
  observer.require(!(webhook.endedAt < lambda.startedAt), "final", `${key} is handed out after its end`);
  const published = observer.events
    .get(webhook.row.eventId)
    .sent.some(({ data }) => body.endsWith(`${data}}`));
  observer.require(published, "same body", `${key} has a body that nobody published`);

  webhook.holds ??= [];
  // A release names no lease, so one that comes after its own has ended may end the next consumer's.
  const wasReleasedLate = webhook.holds.some(({ releases, until }) =>
    releases.some(({ endedAt = now }) => endedAt >= until),
  );
  const isShared = webhook.holds.some(
    ({ until, releases }) => releases.length === 0 && now < Math.min(until, hold.until),
  );
  observer.require(!isShared || wasReleasedLate, "no overlap", `Two consumers hold ${key}`);
  webhook.holds.push(hold);

  for (const { key: otherKey, row, holds: [other] = [] } of webhook.line ?? []) {
    const side = Math.sign(row.order.position - webhook.row.order.position);
    const rises = !other || Math.sign(other.sequence - hold.sequence) === side;
    observer.require(rises, "in order", `The reknock-sequence of ${key} does not fit that of ${otherKey}`);
  }
  return hold;
}
