import { together } from "../async/together.ts";
import { retentionMs } from "../config/config.ts";
import type { EventRecord } from "../model/event.ts";
import { cancel, cancellationOf, isCancellable, isOutstanding, withStanding } from "../model/outstanding.ts";
import { isExpired, isOpen, leasedUntil, MAX_HOLD_MS, type Webhook } from "../model/webhook.ts";
import { listReplayIds, readEvent } from "../store/events.ts";
import { releasePayload } from "../store/payloads.ts";
import { changeWebhook, readPlanned } from "../store/webhooks.ts";
import type { EventContext } from "./context.ts";

const MAX_REPLAYS_READ = 1000;

/** How long to keep an item that leads to a webhook made now, or to its event: through its schedule and a hold. */
export function linkExpiry({ clock, config }: EventContext): number {
  return clock.now() + retentionMs(config) + 2 * MAX_HOLD_MS;
}

type Planning = Pick<EventRecord, "tenantId" | "id" | "plan">;

/** The id of each first webhook and each replay, with the webhook if the table has it. */
export async function plannedFor(
  { table }: EventContext,
  { tenantId, id, plan }: Planning,
): Promise<{ id: string; webhook?: Webhook }[]> {
  const replayIds = await listReplayIds(table, tenantId, id, MAX_REPLAYS_READ);
  const ids = [...plan.map(([, webhookId]) => webhookId), ...replayIds];
  return together(ids.map((webhookId) => readPlanned(table, tenantId, webhookId)));
}

/** An event's first webhooks, then its replays, oldest first: all of them, or those for one subscription. */
export async function webhooksOfEvent(
  call: EventContext,
  event: Planning,
  only?: string,
): Promise<Webhook[]> {
  const isWanted = (subscriptionKey: string): boolean => subscriptionKey === (only ?? subscriptionKey);
  const found = await plannedFor(call, { ...event, plan: event.plan.filter(([key]) => isWanted(key)) });
  return found.flatMap(({ webhook }) =>
    webhook && isWanted(webhook.subscriptionKey) && !isExpired(webhook, call.clock.now()) ? [webhook] : [],
  );
}

export function siblingsIn(webhooks: Webhook[], subscriptionKey: string): Webhook[] {
  return webhooks.filter((webhook) => webhook.subscriptionKey === subscriptionKey);
}

export interface Reconciled {
  /** As they now stand, in the same order. */
  webhooks: Webhook[];
  /** One of them needs a change that must wait until its attempt has ended, by this time. */
  busyUntil?: number;
}

/**
 * Brings siblings into line with their event and with each other: it ends those that a cancellation covers, marks
 * those that are not outstanding, and lets their payload go. Safe to repeat, and to run twice at once. `batch`
 * names the cancellation's batch that is to be credited.
 */
export async function reconcile(
  call: EventContext,
  event: EventRecord | undefined,
  siblings: Webhook[],
  batch?: string,
): Promise<Reconciled> {
  const now = call.clock.now();
  let busyUntil: number | undefined;
  const changeAll = (webhooks: Webhook[], change: (webhook: Webhook) => Webhook): Promise<Webhook[]> => {
    // A write to a leased webhook would cost its attempt the outcome.
    const unlessLeased = (webhook: Webhook): Webhook => {
      const [changed, leaseEnd] = [change(webhook), leasedUntil(webhook, now)];
      if (changed === webhook || leaseEnd === undefined) return changed;
      busyUntil = Math.max(busyUntil ?? 0, leaseEnd);
      return webhook;
    };
    return together(
      webhooks.map(
        async (webhook) => (await changeWebhook(call.table, webhook, unlessLeased, now)) ?? webhook,
      ),
    );
  };

  const ended = await changeAll(siblings, (webhook) => {
    const mark = event && cancellationOf(event, webhook);
    return mark && isCancellable(webhook, siblings) ? cancel(webhook, batch ?? mark, now) : webhook;
  });
  const webhooks = await changeAll(ended, (webhook) => withStanding(webhook, ended));
  const done = webhooks.filter(
    (webhook) => webhook.payload === "kept" && !isOpen(webhook) && !isOutstanding(webhook),
  );
  await together(done.map((webhook) => releasePayload(call.table, webhook, now)));
  return { webhooks, busyUntil };
}

/** Reconciles one webhook with its siblings, as they are stored now. */
export async function reconcileOne(
  call: EventContext,
  known: Webhook,
): Promise<{ webhook: Webhook; busyUntil?: number }> {
  const { tenantId, eventId, subscriptionKey, id } = known;
  const event = await readEvent(call.table, tenantId, eventId);
  const siblings = await webhooksOfEvent(call, event ?? { tenantId, id: eventId, plan: [] }, subscriptionKey);
  // An id can be used again after its retention, and the new event's webhooks say nothing about the old one's.
  const isAmong = siblings.some((sibling) => sibling.id === id);
  const { webhooks, busyUntil } = await reconcile(call, event, isAmong ? siblings : [known]);
  return { webhook: webhooks.find((webhook) => webhook.id === id) ?? known, busyUntil };
}

/** A dead letter of format 1 does not say whether a replay got through. It is found out, and stored, on first sight. */
export async function checked(call: EventContext, webhook: Webhook): Promise<Webhook> {
  return webhook.unchecked ? (await reconcileOne(call, webhook)).webhook : webhook;
}
