import { isFinal } from "./attempts.ts";

// A webhook's `siblings` are all that its event has ever had for its subscription, itself included. What is
// outstanding is worked out here from their statuses alone, never from the marks that the product stores.

export const isLive = ({ gone, row }, at) => !gone && !(row.expiresAt <= at);
export const isSent = ({ row }) => row.status === "sent";
export const isCancelled = ({ row }) => row.failureReason === "cancelled";
export const isDeadLetter = ({ row }) =>
  !row.ping && ["exhausted", "held_too_long"].includes(row.failureReason);

/** A person asked for it, or for a webhook that a recover made it from. */
export function isExplicit({ madeBy, row, siblings }) {
  const original = madeBy.name === "worker" && siblings.find(({ id }) => id === row.replayOf);
  return original ? isExplicit(original) : madeBy.purpose === "replay";
}

export const closesEvent = (webhook) => isSent(webhook) || isCancelled(webhook);

const placeOf = ({ id, row }) => `${row.madeBy ? 2 : 1} ${id}`;

export function isOutstanding(observer, webhook) {
  const { row, siblings } = webhook;
  if (row.ping || observer.storedSubscriptions.get(row.subscriptionKey).deleted) return false;
  if (isFinal(row) && !isDeadLetter(webhook)) return false;
  return !siblings.some((other) => closesEvent(other) || placeOf(other) > placeOf(webhook));
}
