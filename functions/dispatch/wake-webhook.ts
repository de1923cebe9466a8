import { together } from "../async/together.ts";
import { isOpen, leasedUntil, park, skipsQueue } from "../model/webhook.ts";
import { readEvent } from "../store/events.ts";
import { readSubscription } from "../store/subscriptions.ts";
import { readOwner } from "../store/tenants.ts";
import { readWebhook, removeWebhook } from "../store/webhooks.ts";
import { announceAndSave } from "./announce.ts";
import type { DispatchContext } from "./context.ts";
import { followUp, proceed, stage } from "./dispatch.ts";
import { endAsDeleted, eventToSend } from "./give-up.ts";

/**
 * Serves a single webhook's timer. Few have one: an end that is still to be reported, a test ping that had
 * to wait, a first attempt that a crash cut short, and whatever format 1 left open. The last two are handed to
 * the endpoint's runner. Timers come early, late and twice, so there may be nothing to do.
 */
export async function wakeWebhook(call: DispatchContext, tenantId: string, id: string): Promise<unknown> {
  const { table, clock } = call;
  const webhook = await readWebhook(table, tenantId, id);
  if (!webhook) return;
  // A consumer's lease need not be waited for: it could not acknowledge to a subscription that is gone.
  if (!isOpen(webhook) || (leasedUntil(webhook, clock.now()) && !webhook.polled))
    return followUp(call, webhook);
  const [tenant, subscription] = await together([
    readOwner(table, webhook),
    readSubscription(table, tenantId, webhook.subscriptionKey),
  ]);
  if (!tenant) return removeWebhook(table, webhook);
  if (!subscription) return endAsDeleted(call, webhook);
  if (webhook.polled) return;
  if (!skipsQueue(webhook)) {
    await announceAndSave(call, subscription, park(webhook, clock.now()));
    return;
  }
  const message = await eventToSend(call, webhook, await readEvent(table, tenantId, webhook.eventId));
  const staged = message && (await stage(call, { webhook, subscription, message, urgency: "forced" }));
  if (staged) await proceed(call, staged);
}
