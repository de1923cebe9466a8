import type { DispatchContext } from "../dispatch/context.ts";
import { type Message, pingFor } from "../model/event.ts";
import { isPaused } from "../model/flow.ts";
import type { Subscription } from "../model/subscription.ts";
import type { Tenant } from "../model/tenant.ts";
import type { Webhook } from "../model/webhook.ts";
import { publish } from "../publish/publish.ts";
import { readSubscription } from "../store/subscriptions.ts";
import { bestEffort } from "../telemetry/telemetry.ts";

/** A ping that a person asked for, or an example in its place. It is an event with one webhook, so it shows in the log. */
export async function pingNow(
  call: DispatchContext,
  tenant: Tenant,
  { key }: Subscription,
  example?: Message,
): Promise<Webhook | undefined> {
  const published = await publish(call, tenant, { ...(example ?? pingFor(key)), pingTo: key }, "forced");
  return published.result === "conflict" ? undefined : published.webhooks[0];
}

/** Pings a URL that has just been saved. The save stands whatever happens, and automatic pings stand behind this one. */
export async function pingAndRead(
  call: DispatchContext,
  tenant: Tenant,
  stored: Subscription,
): Promise<Subscription> {
  if (isPaused(stored)) return stored;
  await bestEffort(call, "ping", pingNow(call, tenant, stored));
  const pinged = await bestEffort(
    call,
    "read subscription",
    readSubscription(call.table, tenant.id, stored.key),
  );
  // The caller must not be given a version whose settings are someone else's.
  return pinged?.version === stored.version ? pinged : stored;
}
