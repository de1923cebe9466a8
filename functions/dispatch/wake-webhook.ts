import { together } from "../async/together.ts";
import { fail, isOpen, leasedUntil, park, type Webhook } from "../model/webhook.ts";
import { readEvent } from "../store/events.ts";
import { readSubscription } from "../store/subscriptions.ts";
import { readOwner } from "../store/tenants.ts";
import { readWebhook, removeWebhook, saveWebhook } from "../store/webhooks.ts";
import { announceAndSave } from "./announce.ts";
import type { DispatchContext } from "./context.ts";
import { followUp, proceed, stage } from "./dispatch.ts";

/** Ends an open webhook without an attempt. */
export async function giveUp(
  call: DispatchContext,
  webhook: Webhook,
  reason: "subscription_deleted" | "event_expired",
): Promise<void> {
  const now = call.clock.now();
  const failed = await saveWebhook(call.table, fail(webhook, reason, now), now);
  if (failed) await followUp(call, failed);
}

/**
 * Serves a single webhook's timer. Few have one: a dead letter that is still to be reported, a test ping that had
 * to wait, a first attempt that a crash cut short, and whatever format 1 left open. The last two are handed to
 * the endpoint's runner. Timers come early, late and twice, so there may be nothing to do.
 */
export async function wakeWebhook(call: DispatchContext, tenantId: string, id: string): Promise<void> {
  const { table, clock } = call;
  const webhook = await readWebhook(table, tenantId, id);
  if (!webhook) return;
  if (!isOpen(webhook) || leasedUntil(webhook, clock.now())) return followUp(call, webhook);
  const [tenant, subscription] = await together([
    readOwner(table, webhook),
    readSubscription(table, tenantId, webhook.subscriptionKey),
  ]);
  if (!tenant) return removeWebhook(table, webhook);
  if (!subscription) return giveUp(call, webhook, "subscription_deleted");
  if (!webhook.ping) {
    await announceAndSave(call, subscription, park(webhook, clock.now()));
    return;
  }
  const message = await readEvent(table, tenantId, webhook.eventId);
  if (!message) return giveUp(call, webhook, "event_expired");
  const staged = await stage(call, { webhook, subscription, message, urgency: "forced" });
  if (staged) await proceed(call, staged);
}
