import { together } from "../async/together.ts";
import { holds } from "../model/subscription.ts";
import { bodyExtension, fail, isLeased, isOpen, type Webhook } from "../model/webhook.ts";
import { readEvent } from "../store/events.ts";
import { readSubscription } from "../store/subscriptions.ts";
import { readOwner } from "../store/tenants.ts";
import { readWebhook, removeWebhook, saveWebhook } from "../store/webhooks.ts";
import type { DispatchContext } from "./context.ts";
import { followUp, proceed, stage } from "./dispatch.ts";

/** Ends an open webhook without an attempt. Undefined if someone else wrote it first. */
async function giveUp(
  call: DispatchContext,
  webhook: Webhook,
  reason: "subscription_deleted" | "event_expired",
): Promise<Webhook | undefined> {
  const now = call.clock.now();
  const failed = await saveWebhook(call.table, fail(webhook, reason, now), now);
  if (failed) await followUp(call, failed);
  return failed;
}

/**
 * Does whatever is due for a webhook, which may be nothing: timers come early, late and twice. Returns its
 * new state, if this call changed it. With `probe`, a held one goes although its subscription is in ERROR.
 */
export async function wakeWebhook(
  call: DispatchContext,
  tenantId: string,
  id: string,
  probe = false,
): Promise<Webhook | undefined> {
  const { table, clock } = call;
  const webhook = await readWebhook(table, tenantId, id);
  if (webhook?.dueAt === undefined) return undefined;
  if (!isOpen(webhook) || isLeased(webhook, clock.now()))
    return followUp(call, webhook).then(() => undefined);

  const due = webhook.dueAt <= clock.now();
  const [tenant, subscription, event] = await together([
    readOwner(table, webhook),
    readSubscription(table, tenantId, webhook.subscriptionKey),
    due || webhook.held ? readEvent(table, tenantId, webhook.eventId) : undefined,
  ]);
  if (!tenant) return removeWebhook(table, webhook);
  if (!subscription) return giveUp(call, webhook, "subscription_deleted");
  if (call.config.paused) {
    // Saving it unchanged keeps its event from expiring.
    if (bodyExtension(webhook, clock.now())) await saveWebhook(table, webhook, clock.now());
    return undefined;
  }

  const probing = probe && subscription.status === "ERROR";
  if (!due && !webhook.held) return followUp(call, webhook).then(() => undefined);
  if (!due && holds(subscription, webhook) && !probing) return undefined;
  if (!event) return giveUp(call, webhook, "event_expired");

  const staged = await stage(call, {
    webhook,
    subscription,
    message: event,
    urgency: probing ? "forced" : "normal",
  });
  return staged && proceed(call, staged);
}
