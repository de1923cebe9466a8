import { randomUUID } from "node:crypto";
import { sendWebhook } from "../destinations/http/signed-request.ts";
import type { DispatchContext } from "../dispatch/context.ts";
import { wakeWebhook } from "../dispatch/wake-webhook.ts";
import { armSubscription, changeSubscription } from "../endpoints/change.ts";
import { momentOf } from "../endpoints/context.ts";
import { openCredentials } from "../endpoints/credentials.ts";
import { noteOutcome } from "../endpoints/health.ts";
import { ALL_IDS } from "../model/ids.ts";
import { planPing, type Subscription } from "../model/subscription.ts";
import type { Tenant } from "../model/tenant.ts";
import { HOUR_MS } from "../model/time.ts";
import type { Webhook } from "../model/webhook.ts";
import { publish } from "../publish/publish.ts";
import { take } from "../store/streams.ts";
import { saveSubscription } from "../store/subscriptions.ts";
import { scanUnsent } from "../store/unsent.ts";

function pingFor({ key }: Subscription): { type: string; data: Buffer } {
  return { type: "ping", data: Buffer.from(JSON.stringify({ subscription_key: key })) };
}

/** A ping that a person asked for. It is an event with one webhook, so it shows in the log. */
export async function pingNow(
  call: DispatchContext,
  tenant: Tenant,
  subscription: Subscription,
): Promise<Webhook | undefined> {
  const published = await publish(
    call,
    tenant,
    { ...pingFor(subscription), pingTo: subscription.key },
    "forced",
  );
  return published.result === "conflict" ? undefined : published.webhooks[0];
}

/** An endpoint that answers pings with a 4xx may only dislike them, so it gets one real webhook an hour. */
async function probe(call: DispatchContext, subscription: Subscription): Promise<void> {
  const now = call.clock.now();
  const mayProbe = ({ status, probedAt }: Subscription): boolean =>
    status === "ERROR" && (probedAt === undefined || now - probedAt >= HOUR_MS);
  if (!mayProbe(subscription)) return;
  const { tenantId, key } = subscription;
  const held = scanUnsent(call.table, {
    tenantId,
    subscriptionKeys: [key],
    groups: ["held"],
    range: ALL_IDS,
    expect: 1,
  });
  const [oldest] = await take(held, 1);
  if (!oldest) return;
  await changeSubscription(call, subscription, (current) => ({ ...current, probedAt: now }));
  await wakeWebhook(call, tenantId, oldest.id, true);
}

/** An automatic ping, which is not stored. Planning the next one first is the claim on this one. */
export async function pingAutomatically(call: DispatchContext, due: Subscription): Promise<void> {
  const subscription = await saveSubscription(
    call.table,
    planPing(due, (due.nextPing?.number ?? 0) + 1, momentOf(call)),
  );
  // Another timer has taken it, or the subscription has changed. In the second case it is still due.
  if (!subscription) return armSubscription(call, due);
  await armSubscription(call, subscription);
  const outcome = await sendWebhook(call, {
    subscription,
    credentials: await openCredentials(call, subscription),
    message: { ...pingFor(subscription), id: randomUUID(), occurredAt: call.clock.now() },
    webhookKey: randomUUID(),
    attemptNumber: 1,
  });
  const { tenantKey: tenant, key } = subscription;
  call.telemetry.log("ping", {
    tenant,
    subscription: key,
    status: outcome.status,
    error: outcome.failure?.code,
  });
  await noteOutcome(call, subscription, outcome);
  if (outcome.status !== undefined && outcome.status >= 400 && outcome.status < 500)
    await probe(call, subscription);
}
