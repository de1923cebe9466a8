import type { DispatchContext } from "../dispatch/context.ts";
import { armSubscription, changeSubscription } from "../endpoints/change.ts";
import { startJob } from "../jobs/start.ts";
import {
  type Chore,
  dueAtOf,
  isSlow,
  markDeleted,
  type Subscription,
  type SubscriptionRef,
} from "../model/subscription.ts";
import { PLATFORM_TENANT, routeOf, type Tenant } from "../model/tenant.ts";
import { MINUTE_MS } from "../model/time.ts";
import { publish } from "../publish/publish.ts";
import { readSubscriptionRecord } from "../store/subscriptions.ts";
import { readOwner, readTenant } from "../store/tenants.ts";
import { pingAutomatically } from "./ping.ts";

/** A create that has not added its route after this long has crashed. */
const CREATE_ABANDONED_MS = 5 * MINUTE_MS;

async function doChore(
  call: DispatchContext,
  tenant: Tenant,
  subscription: Subscription,
  chore: Chore,
): Promise<void> {
  if (chore.kind === "notice") {
    const platform = await readTenant(call.table, PLATFORM_TENANT);
    const notice = { id: chore.id, type: chore.type, occurredAt: chore.at, data: Buffer.from(chore.data) };
    if (platform) await publish(call, platform, notice, "deferred");
    return;
  }
  await startJob(call, { tenant, kind: chore.kind, key: chore.id, subscriptionKey: subscription.key });
}

async function doChores(call: DispatchContext, tenant: Tenant, subscription: Subscription): Promise<void> {
  for (const chore of subscription.chores) await doChore(call, tenant, subscription, chore);
  const done = new Set(subscription.chores.map((chore) => chore.id));
  const after = await changeSubscription(call, subscription, (current) => {
    const chores = current.chores.filter((chore) => !done.has(chore.id));
    return chores.length === current.chores.length ? current : { ...current, chores };
  });
  // A change arms a timer only when it moves the due time, and this timer is spent.
  if (after && dueAtOf(after) === dueAtOf(subscription)) await armSubscription(call, after);
}

/** Does whatever is due for a subscription: its chores, or else its automatic ping. */
export async function wakeSubscription(
  call: DispatchContext,
  ref: SubscriptionRef,
  armedFor: number,
): Promise<void> {
  const subscription = await readSubscriptionRecord(call.table, ref);
  const tenant = subscription && (await readOwner(call.table, subscription));
  if (!subscription || !tenant) return;
  if (subscription.chores.length > 0) return doChores(call, tenant, subscription);

  const now = call.clock.now();
  if (!subscription.nextPing || call.config.paused) return;
  // Pings have no end, so spare timers must die here or they would pile up. Whoever moved the time armed another.
  if (subscription.nextPing.at > now && subscription.nextPing.at !== armedFor) return;
  if (subscription.nextPing.at > now || (isSlow(subscription) && call.lane !== "bulk")) {
    return armSubscription(call, subscription);
  }
  if (!routeOf(tenant, subscription.key) && now - subscription.createdAt > CREATE_ABANDONED_MS) {
    await changeSubscription(call, subscription, (current) => markDeleted(current, now));
    return;
  }
  await pingAutomatically(call, subscription);
}
