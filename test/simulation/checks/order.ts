import { isFinal } from "./attempts.ts";

// A webhook's `line` is all that its ordering key has ever had at its subscription, itself included. Where two were
// published at once the product may choose their order, so its positions are used, once `checkJoined` has passed them.

const isOpen = ({ gone, row }) => !gone && !isFinal(row);
const positionOf = ({ row }) => row.order.position;

/** Nearest first. */
const earlierThan = (webhook) =>
  (webhook.line ?? [])
    .filter((other) => positionOf(other) < positionOf(webhook))
    .sort((a, b) => positionOf(b) - positionOf(a));

export const aheadOf = (webhook) => earlierThan(webhook).find(isOpen);

/** The first of its line that is open, or itself if it has no line. */
export const headOf = (webhook) => (webhook.line ?? [webhook]).find((one) => isOpen(one) && !aheadOf(one));

/** An earlier one is open, or has ended and is still due, because what follows from its end has yet to be seen to. */
export const isBehind = (webhook) =>
  earlierThan(webhook).some((other) => isOpen(other) || (!other.gone && other.row.dueAt !== undefined));

/** An event is acknowledged only once it is stored, so this asks a little more than the promise does. */
function mustPrecede(observer, first, second) {
  const [a, b] = [first, second].map(({ row }) => observer.events.get(row.eventId));
  const inOneBatch = [first, second].every(({ madeBy }) => a.batch?.lambdas.includes(madeBy));
  return (
    first.storedAt < second.madeBy.startedAt ||
    (inOneBatch && a.batch.events.indexOf(a) < a.batch.events.indexOf(b))
  );
}

/** Each new webhook. It joins a line if, and only if, it has a key and its subscription is ordered. */
export function checkJoined(observer, webhook) {
  const { key, row, madeBy } = webhook;
  const orderingKey = observer.events.get(row.eventId)?.orderingKey;
  const ordered = observer.subscriptions.get(row.subscriptionKey)?.ordered;
  const may = orderingKey ? (ordered?.during(madeBy.startedAt, observer.now) ?? [true, false]) : [false];
  observer.require(
    may.includes(Boolean(row.order)),
    "in order",
    `${key} ignores whether order was asked for`,
  );
  if (!row.order) return;
  const name = `${row.subscriptionKey} ${orderingKey}`;
  webhook.line = observer.lines.get(name) ?? [];
  for (const other of webhook.line) {
    const [first, second] = positionOf(other) < positionOf(webhook) ? [other, webhook] : [webhook, other];
    // Positions start again once all of a key's slots have expired.
    const isOver = !isOpen(other) && other.row.expiresAt < observer.now;
    observer.require(
      isOver || (positionOf(first) < positionOf(second) && !mustPrecede(observer, second, first)),
      "in order",
      `${second.key} is not placed before ${first.key}`,
    );
    // A recover goes in the order of ids. A publish that is held up, or repeated, may have to choose new ones.
    const werePlannedTogether = other.madeBy === madeBy && !madeBy.harmed && !row.madeBy && !other.row.madeBy;
    const isListed = werePlannedTogether && mustPrecede(observer, first, second);
    observer.require(
      !isListed || first.id < second.id,
      "in order",
      `${second.key} has an id before ${first.key}`,
    );
  }
  webhook.line.push(webhook);
  observer.lines.set(name, webhook.line);
}

/** Each write of a webhook in a line. Whatever crashes next, something is still to come that will unblock the rest. */
export function checkNoneForgotten(observer, { line, row }) {
  if (observer.storedSubscriptions.get(row.subscriptionKey).deleted) return;
  const forgotten = line.find((one) => isOpen(one) && one.row.order.turn === "blocked" && !isBehind(one));
  observer.require(
    !forgotten,
    "nothing stuck",
    () => `${forgotten.key} is blocked, with nothing ahead of it`,
  );
}

/** Each request for a webhook. */
export function checkTurn(observer, webhook, { sequence }) {
  const { key, line, requests } = webhook;
  const isRight = line ? sequence === (requests[0]?.sequence ?? sequence) : Number.isNaN(sequence);
  observer.require(isRight, "in order", `${key} has the reknock-sequence ${sequence}`);
  for (const other of line?.filter((one) => one !== webhook) ?? []) {
    const [tried] = other.requests;
    observer.require(
      !(isOpen(other) && (tried || mustPrecede(observer, other, webhook))),
      "in order",
      `${key} is sent while ${other.key} is open`,
    );
    observer.require(
      !tried || (tried.sequence < sequence && !mustPrecede(observer, webhook, other)),
      "in order",
      `${key} is sent as ${sequence}, after ${other.key} as ${tried?.sequence}`,
    );
  }
}

/** Each row of a list, unless its line changed while it was being read. */
export function checkWaitingFor(observer, webhook, { waiting_for, wait_reason }, lambda) {
  const { key, row, line = [webhook] } = webhook;
  if (lambda.isOld || line.some(({ writtenAt }) => writtenAt >= lambda.startedAt)) return;
  const ahead = isOpen(webhook) ? aheadOf(webhook) : undefined;
  // A publish that has taken a slot between the two may yet store its webhook there.
  const hasGap = ahead && positionOf(webhook) - positionOf(ahead) > earlierThan(webhook).indexOf(ahead) + 1;
  const mayBeUnknown = hasGap && line.some(({ storedAt }) => storedAt > lambda.startedAt - 20_000);
  observer.require(
    waiting_for === (ahead?.key ?? null) || (mayBeUnknown && waiting_for === null),
    "history",
    `${key}, which is ${row.status}, is shown as waiting for ${waiting_for}, not ${ahead?.key}`,
  );
  const reasons = waiting_for ? ["queued", "paced", null] : ["order"];
  observer.require(!reasons.includes(wait_reason), "history", `${key} has the wait_reason ${wait_reason}`);
}
