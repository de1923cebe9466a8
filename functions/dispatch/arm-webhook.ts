import { type Webhook, wakeAt } from "../model/webhook.ts";
import type { DispatchContext } from "./context.ts";

export function armWebhook(call: DispatchContext, webhook: Webhook, at = wakeAt(webhook)): Promise<void> {
  return call.timers.arm({ kind: "webhook", tenantId: webhook.tenantId, key: webhook.id }, at, webhook.lane);
}
