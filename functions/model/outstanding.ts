import type { EventRecord } from "./event.ts";
import { fail, isCancelled, isDeadLetter, isOpen, type Webhook } from "./webhook.ts";

/*
 * The webhooks that one event has for one subscription are siblings: the first, and its replays. The event is
 * outstanding until one of them is sent or cancelled, and until then the latest stands for it. Each of the others
 * is marked as superseded, so that an index can count outstanding events without reading any of them.
 *
 * A mark is added only after the sibling that justifies it has been stored, and is never taken back. So a crash or
 * a race can count an event twice for a while, but never hide it.
 */

export function isOutstanding(webhook: Webhook): boolean {
  return !webhook.ping && !webhook.superseded && (isOpen(webhook) || isDeadLetter(webhook));
}

function deliveredBy(siblings: Webhook[]): string | undefined {
  const sent = siblings.find(({ state }) => state.kind === "sent");
  return sent?.id ?? siblings.find(({ resolvedBy }) => resolvedBy)?.resolvedBy;
}

/** Nothing more is owed to the subscription, whatever becomes of a later replay. */
export function isClosed(siblings: Webhook[]): boolean {
  return deliveredBy(siblings) !== undefined || siblings.some(isCancelled);
}

/** That of the event's first publish comes first, although another clock may have given a replay a lower id. */
function isLater(one: Webhook, other: Webhook): boolean {
  return Boolean(one.madeBy) === Boolean(other.madeBy) ? one.id > other.id : Boolean(one.madeBy);
}

/** With the marks that its siblings justify: its argument itself, if it has them. */
export function withStanding(webhook: Webhook, siblings: Webhook[]): Webhook {
  if (!isOpen(webhook) && !isDeadLetter(webhook))
    return webhook.unchecked ? { ...webhook, unchecked: undefined } : webhook;
  const resolvedBy = isOpen(webhook) ? undefined : (webhook.resolvedBy ?? deliveredBy(siblings));
  const superseded =
    webhook.superseded ?? (isClosed(siblings) || siblings.some((one) => isLater(one, webhook)) || undefined);
  const same = !webhook.unchecked && resolvedBy === webhook.resolvedBy && superseded === webhook.superseded;
  return same ? webhook : { ...webhook, resolvedBy, superseded, unchecked: undefined };
}

/** A cancellation marks the event before it ends any webhook, so it also reaches one that is in flight or not made yet. */
export function cancellationOf(
  event: EventRecord,
  { subscriptionKey, overrides }: Pick<Webhook, "subscriptionKey" | "overrides">,
): string | undefined {
  const mark = event.cancelled?.[subscriptionKey];
  if (event.erasedAt !== undefined) return mark ?? "erasure";
  return mark === overrides ? undefined : mark;
}

/** Whether a cancellation would end it. A dead letter that is not outstanding keeps its own reason. */
export function isCancellable(webhook: Webhook, siblings: Webhook[]): boolean {
  return isOpen(webhook) || isOutstanding(withStanding(webhook, siblings));
}

export function cancel(webhook: Webhook, cancelledBy: string, now: number): Webhook {
  return { ...fail(webhook, "cancelled", now), cancelledBy, unchecked: undefined };
}
