import { wakeRunnerNow } from "../dispatch/announce.ts";
import type { DispatchContext } from "../dispatch/context.ts";
import { armSubscription, changeSubscription } from "../endpoints/change.ts";
import { startJob } from "../jobs/start.ts";
import { isIdle } from "../model/idle.ts";
import { withTenantPause } from "../model/pause.ts";
import { dueAtOf, type OutboxEntry, type Subscription, type SubscriptionRef } from "../model/subscription.ts";
import type { Tenant } from "../model/tenant.ts";
import { readSubscriptionRecord } from "../store/subscriptions.ts";
import { readOwner } from "../store/tenants.ts";
import { concludeCreate } from "./create.ts";
import { deleteIfIdle } from "./manage.ts";
import { publishNotice } from "./notices.ts";
import { settlePems } from "./wake-certificate.ts";

async function carryOut(
  call: DispatchContext,
  tenant: Tenant,
  subscription: Subscription,
  entry: OutboxEntry,
): Promise<void> {
  switch (entry.kind) {
    case "wake":
      return wakeRunnerNow(call, subscription);
    case "close":
      return startJob(call, { tenant, kind: "close", key: entry.id, subscriptionKey: subscription.key });
    case "notice":
      return publishNotice(call, entry);
    case "pems":
      return settlePems(call, subscription, entry.pemsId);
  }
}

/**
 * Serves a subscription's timer: does what its outbox holds, and then removes those entries. It also ends a create that
 * crashed, a pause, and a subscription that nobody polls.
 */
export async function emptyOutbox(
  call: DispatchContext,
  ref: SubscriptionRef,
  armedFor: number,
): Promise<void> {
  const subscription = await readSubscriptionRecord(call.table, ref);
  // Before the tenant is read, so that a create which has been listed by this time is seen to be.
  const now = call.clock.now();
  const tenant =
    subscription && dueAtOf(subscription) !== undefined && (await readOwner(call.table, subscription));
  if (!subscription || !tenant) return;
  if (subscription.listBy !== undefined && subscription.listBy <= now)
    await concludeCreate(call, tenant, subscription);
  if (isIdle(subscription, now)) await deleteIfIdle(call, tenant, subscription);
  for (const entry of subscription.outbox) await carryOut(call, tenant, subscription, entry);
  const done = new Set(subscription.outbox.map((entry) => entry.id));
  const after = await changeSubscription(call, subscription, (current) => {
    const outbox = current.outbox.filter((entry) => !done.has(entry.id));
    return withTenantPause(
      outbox.length === current.outbox.length ? current : { ...current, outbox },
      tenant.pause,
      now,
    );
  });
  // A change arms a timer only when it moves the due time, and this timer is spent.
  if (!after || dueAtOf(after) !== dueAtOf(subscription)) return;
  // Each move of the idle time has armed its own. If the older ones went on too, they would pile up for as long as it is polled.
  const isSuperseded = dueAtOf(after) === after.idleAt && armedFor !== after.idleAt;
  if (!isSuperseded) await armSubscription(call, after);
}
