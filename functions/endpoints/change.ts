import { loggableUrl } from "../model/destination.ts";
import { withConsequences } from "../model/flow.ts";
import { dueAtOf, type Subscription, type SubscriptionRef } from "../model/subscription.ts";
import { revise } from "../store/revisions.ts";
import { readSubscriptionRecord, saveSubscription } from "../store/subscriptions.ts";
import { METRICS } from "../telemetry/metrics.ts";
import { audit, bestEffort } from "../telemetry/telemetry.ts";
import type { EndpointContext } from "./context.ts";

export async function armSubscription(call: EndpointContext, subscription: Subscription): Promise<void> {
  const dueAt = dueAtOf(subscription);
  if (dueAt === undefined) return;
  await call.timers.arm(
    { kind: "subscription", tenantId: subscription.tenantId, key: subscription.key },
    dueAt,
  );
}

function auditChange(call: EndpointContext, before: Subscription, after: Subscription, actor: string): void {
  const about = { actor, tenant: after.tenantKey, subscription: after.key };
  if (after.url !== before.url) {
    audit(call, "subscription.url_changed", {
      ...about,
      from: loggableUrl(before.url),
      to: loggableUrl(after.url),
    });
  }
  if (after.status !== before.status) {
    audit(call, "subscription.status_changed", { ...about, from: before.status, to: after.status });
    if (after.status === "ERROR") call.telemetry.count(METRICS.subscriptionErrors);
  }
}

/** Every change of a stored subscription goes through here, to be audited and to have its timer armed. */
export async function changeSubscription(
  call: EndpointContext,
  ref: SubscriptionRef,
  change: (subscription: Subscription) => Subscription | Promise<Subscription>,
  { actor = "reknock", known }: { actor?: string; known?: Subscription } = {},
): Promise<Subscription | undefined> {
  const revised = await revise(
    () => readSubscriptionRecord(call.table, ref),
    async (current) => withConsequences(current, await change(current), call.clock.now()),
    (next) => saveSubscription(call.table, next),
    known,
  );
  if (!revised) return undefined;
  const { before, after } = revised;
  auditChange(call, before, after, actor);
  if (dueAtOf(after) !== dueAtOf(before)) await bestEffort(call, "arm timer", armSubscription(call, after));
  return after;
}

/** Stores it again as it is, so that no change which read it before now can still land. */
export function fenceSubscription(
  call: EndpointContext,
  ref: SubscriptionRef,
): Promise<Subscription | undefined> {
  return changeSubscription(call, ref, (current) => ({ ...current }));
}
