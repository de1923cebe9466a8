import { together } from "../async/together.ts";
import type { EventRecord } from "../model/event.ts";
import { type IdRange, isWithin } from "../model/ids.ts";
import { jobKeyOf } from "../model/job.ts";
import { isCancellable, isClosed } from "../model/outstanding.ts";
import { isOpen, type Webhook } from "../model/webhook.ts";
import { changeEvent } from "../store/events.ts";
import type { EventContext } from "./context.ts";
import { reconcile, siblingsIn, webhooksOfEvent } from "./siblings.ts";

export interface Matched {
  /** All that the event has. */
  webhooks: Webhook[];
  /** The subscriptions for which the event is to be stopped. */
  subscriptionKeys: string[];
  /** What that would end. */
  cancellable: Webhook[];
}

/**
 * An event is stopped for a subscription if the range has a webhook of it there that is open or a dead letter, or
 * was planned and never made. Replays of that webhook are stopped with it, though they may have been made since the range.
 */
export async function matchEvent(call: EventContext, event: EventRecord, range: IdRange): Promise<Matched> {
  const webhooks = await webhooksOfEvent(call, event);
  // Once a sibling has been sent or cancelled, a dead letter matches no more: a later replay is a person's own wish.
  const isOwed = (one: Webhook): boolean =>
    isOpen(one) || !isClosed(siblingsIn(webhooks, one.subscriptionKey));
  const inRange = webhooks.filter((one) => !one.ping && isWithin(range, one.id) && isOwed(one));
  const cancellable = webhooks.filter(
    (webhook) =>
      siblingsIn(inRange, webhook.subscriptionKey).length > 0 &&
      isCancellable(webhook, siblingsIn(webhooks, webhook.subscriptionKey)),
  );
  const missing = event.plan.filter(
    ([key, id]) => isWithin(range, id) && siblingsIn(webhooks, key).length === 0,
  );
  const subscriptionKeys = [
    ...cancellable.map(({ subscriptionKey }) => subscriptionKey),
    ...missing.map(([key]) => key),
  ];
  return { webhooks, cancellable, subscriptionKeys: [...new Set(subscriptionKeys)] };
}

/** One job marks an event once for each subscription, so that its later passes leave an explicit replay alone. */
function withMarks(event: EventRecord, subscriptionKeys: string[], batch: string): EventRecord {
  const unmarked = subscriptionKeys.filter(
    (key) => jobKeyOf(event.cancelled?.[key] ?? "") !== jobKeyOf(batch),
  );
  if (unmarked.length === 0) return event;
  return {
    ...event,
    cancelled: { ...event.cancelled, ...Object.fromEntries(unmarked.map((key) => [key, batch])) },
  };
}

export interface Cancelled {
  /** All that the event has, as they now stand. */
  webhooks: Webhook[];
  /** An attempt is under way. The mark on the event keeps it from having another. */
  busy: boolean;
}

/** `batch` is the job's key, a # and the number of its batch. */
export async function cancelEvent(
  call: EventContext,
  found: EventRecord,
  range: IdRange,
  batch: string,
): Promise<Cancelled> {
  const { webhooks, subscriptionKeys } = await matchEvent(call, found, range);
  const event = await changeEvent(call.table, found, (current) =>
    withMarks(current, subscriptionKeys, batch),
  );
  const everyKey = new Set(webhooks.map(({ subscriptionKey }) => subscriptionKey));
  const results = await together(
    [...everyKey].map((key) => reconcile(call, event, siblingsIn(webhooks, key), batch)),
  );
  return {
    webhooks: results.flatMap((result) => result.webhooks),
    busy: results.some(({ busyUntil }) => busyUntil !== undefined),
  };
}
