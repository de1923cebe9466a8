import { together } from "../async/together.ts";
import { findAhead } from "../events/order.ts";
import { isPaused, isPolled } from "../model/flow.ts";
import { withTurn } from "../model/order.ts";
import { isOpen, leasedUntil, statusOf, type Webhook, type WebhookStatus } from "../model/webhook.ts";
import { readEvent } from "../store/events.ts";
import { readSubscription } from "../store/subscriptions.ts";
import type { DispatchContext } from "./context.ts";
import { proceed, stage } from "./dispatch.ts";
import { endAsDeleted, eventToSend } from "./give-up.ts";

export type Resent =
  | { result: "attempted" | "busy" | "disabled" | "paused" | "tenantPaused" | "behind" | "polled" }
  | { result: "final"; status: WebhookStatus };

/** An attempt now, in place of the scheduled one. Of several at once, only one gets the lease. */
export async function resend(call: DispatchContext, webhook: Webhook): Promise<Resent> {
  if (!isOpen(webhook)) return { result: "final", status: statusOf(webhook) };
  if (webhook.polled) return { result: "polled" };
  if (leasedUntil(webhook, call.clock.now())) return { result: "busy" };
  if (call.config.paused) return { result: "paused" };
  const [subscription, event] = await together([
    readSubscription(call.table, webhook.tenantId, webhook.subscriptionKey),
    readEvent(call.table, webhook.tenantId, webhook.eventId),
  ]);
  if (!subscription) {
    await endAsDeleted(call, webhook);
    return { result: "final", status: "failed" };
  }
  if (isPolled(subscription)) return { result: "polled" };
  if (subscription.status === "DISABLED") return { result: "disabled" };
  if (isPaused(subscription)) return { result: "tenantPaused" };
  if (await findAhead(call, webhook)) return { result: "behind" };
  const message = await eventToSend(call, webhook, event);
  if (!message) return { result: "final", status: "failed" };
  const staged = await stage(call, {
    webhook: withTurn(webhook, "admitted"),
    subscription,
    message,
    urgency: "forced",
    trigger: "resend",
  });
  if (!staged) return { result: "busy" };
  await proceed(call, staged);
  return { result: "attempted" };
}
