import { together } from "../async/together.ts";
import { Unavailable } from "../aws/fault.ts";
import { isOpen, leasedUntil, statusOf, type Webhook, type WebhookStatus } from "../model/webhook.ts";
import { readEvent } from "../store/events.ts";
import { readSubscription } from "../store/subscriptions.ts";
import type { DispatchContext } from "./context.ts";
import { proceed, stage } from "./dispatch.ts";
import { giveUp } from "./wake-webhook.ts";

export type Resent =
  { result: "attempted" | "busy" | "disabled" | "paused" } | { result: "final"; status: WebhookStatus };

/** An attempt now, in place of the scheduled one. Of several at once, only one gets the lease. */
export async function resend(call: DispatchContext, webhook: Webhook): Promise<Resent> {
  if (!isOpen(webhook)) return { result: "final", status: statusOf(webhook) };
  if (leasedUntil(webhook, call.clock.now())) return { result: "busy" };
  if (call.config.paused) return { result: "paused" };
  const [subscription, message] = await together([
    readSubscription(call.table, webhook.tenantId, webhook.subscriptionKey),
    readEvent(call.table, webhook.tenantId, webhook.eventId),
  ]);
  if (!subscription) {
    await giveUp(call, webhook, "subscription_deleted");
    return { result: "final", status: "failed" };
  }
  if (subscription.status === "DISABLED") return { result: "disabled" };
  if (!message) throw new Unavailable("An open webhook's event is missing");
  const staged = await stage(call, { webhook, subscription, message, urgency: "forced", trigger: "resend" });
  if (!staged) return { result: "busy" };
  await proceed(call, staged);
  return { result: "attempted" };
}
