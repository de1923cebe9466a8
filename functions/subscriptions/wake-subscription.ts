import type { DispatchContext } from "../dispatch/context.ts";
import { armSubscription, changeSubscription } from "../endpoints/change.ts";
import { startJob } from "../jobs/start.ts";
import {
  dueAtOf,
  isSlow,
  markDeleted,
  type OutboxEntry,
  type Subscription,
  type SubscriptionRef,
} from "../model/subscription.ts";
import { PLATFORM_TENANT, ruleOf, type Tenant } from "../model/tenant.ts";
import { MINUTE_MS } from "../model/time.ts";
import { publish } from "../publish/publish.ts";
import { readSubscriptionRecord } from "../store/subscriptions.ts";
import { readOwner, readTenant } from "../store/tenants.ts";
import { pingAutomatically } from "./ping.ts";

/** A create that has not added its rule after this long has crashed. */
const CREATE_ABANDONED_MS = 5 * MINUTE_MS;

async function carryOut(
  call: DispatchContext,
  tenant: Tenant,
  subscription: Subscription,
  entry: OutboxEntry,
): Promise<void> {
  if (entry.kind === "notice") {
    const platform = await readTenant(call.table, PLATFORM_TENANT);
    const notice = { id: entry.id, type: entry.type, occurredAt: entry.at, data: Buffer.from(entry.data) };
    if (platform) await publish(call, platform, notice, "deferred");
    return;
  }
  await startJob(call, { tenant, kind: entry.kind, key: entry.id, subscriptionKey: subscription.key });
}

async function emptyOutbox(call: DispatchContext, tenant: Tenant, subscription: Subscription): Promise<void> {
  for (const entry of subscription.outbox) await carryOut(call, tenant, subscription, entry);
  const done = new Set(subscription.outbox.map((entry) => entry.id));
  const after = await changeSubscription(call, subscription, (current) => {
    const outbox = current.outbox.filter((entry) => !done.has(entry.id));
    return outbox.length === current.outbox.length ? current : { ...current, outbox };
  });
  // A change arms a timer only when it moves the due time, and this timer is spent.
  if (after && dueAtOf(after) === dueAtOf(subscription)) await armSubscription(call, after);
}

/** Does whatever is due for a subscription: its outbox, or else its automatic ping. */
export async function wakeSubscription(
  call: DispatchContext,
  ref: SubscriptionRef,
  armedFor: number,
): Promise<void> {
  const subscription = await readSubscriptionRecord(call.table, ref);
  const tenant = subscription && (await readOwner(call.table, subscription));
  if (!subscription || !tenant) return;
  if (subscription.outbox.length > 0) return emptyOutbox(call, tenant, subscription);

  const now = call.clock.now();
  if (!subscription.nextPing || call.config.paused) return;
  // Pings have no end, so spare timers must die here or they would pile up. Whoever moved the time armed another.
  if (subscription.nextPing.at > now && subscription.nextPing.at !== armedFor) return;
  if (subscription.nextPing.at > now || (isSlow(subscription) && call.lane !== "bulk")) {
    return armSubscription(call, subscription);
  }
  if (!ruleOf(tenant, subscription.key) && now - subscription.createdAt > CREATE_ABANDONED_MS) {
    await changeSubscription(call, subscription, (current) => markDeleted(current, now));
    return;
  }
  await pingAutomatically(call, subscription);
}
