import type { DispatchContext } from "../dispatch/context.ts";
import { pingFor } from "../model/event.ts";
import type { Subscription } from "../model/subscription.ts";
import type { Tenant } from "../model/tenant.ts";
import type { Webhook } from "../model/webhook.ts";
import { publish } from "../publish/publish.ts";

/** A ping that a person asked for. It is an event with one webhook, so it shows in the log. */
export async function pingNow(
  call: DispatchContext,
  tenant: Tenant,
  { key }: Subscription,
): Promise<Webhook | undefined> {
  const published = await publish(call, tenant, { ...pingFor(key), pingTo: key }, "forced");
  return published.result === "conflict" ? undefined : published.webhooks[0];
}
