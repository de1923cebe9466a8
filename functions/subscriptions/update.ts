import type { DispatchContext } from "../dispatch/context.ts";
import { changeSubscription } from "../endpoints/change.ts";
import { openCredentials } from "../endpoints/credentials.ts";
import { copyRules, markRuleChanging } from "../endpoints/rules.ts";
import type { Destination } from "../model/credentials.ts";
import { randomHex } from "../model/ids.ts";
import { applyMove, type Move } from "../model/owner-change.ts";
import type { RoutingRule } from "../model/routing.ts";
import { nextRule, UNMOVED } from "../model/rule-copies.ts";
import type { Subscription } from "../model/subscription.ts";
import type { Tenant } from "../model/tenant.ts";
import { audit, bestEffort } from "../telemetry/telemetry.ts";
import { type Difference, differences } from "./differences.ts";
import { pingAndRead, retireUrl, type SubscriptionWithRule, withCredentials } from "./manage.ts";

export interface SubscriptionChange extends Omit<Move, "url"> {
  rule: Partial<RoutingRule>;
  settings: Partial<
    Pick<
      Subscription,
      "description" | "retryPolicy" | "timeoutSeconds" | "rateLimit" | "maxConcurrency" | "catchUp"
    >
  >;
  /** Is shown the subscription as it is about to be changed, and may refuse by throwing. */
  check(present: Subscription): void;
  /** Makes the destination to store from the present one, and may refuse it by throwing. */
  destination(present: Destination): Destination;
}

interface Prepared {
  next: Subscription;
  changed: Difference[];
  needsPing: boolean;
}

/** Makes the subscription to store, and writes what must be there first. None of that has an effect by itself. */
async function prepare(
  call: DispatchContext,
  tenant: Tenant,
  { subscription: current, rule }: SubscriptionWithRule,
  change: SubscriptionChange,
  version: string,
): Promise<Prepared> {
  change.check(current);
  const now = call.clock.now();
  const credentials = await openCredentials(call, current);
  const before = { subscription: current, rule, destination: { ...credentials, url: current.url } };
  const destination = change.destination(before.destination);
  const { url, headers, password } = destination;
  const moved = applyMove({ ...current, ...change.settings }, { ...change, url }, now);
  const after = { subscription: moved, rule: { ...rule, ...change.rule }, destination };
  const changed = differences(before, after);

  const isNewUrl = url !== current.url;
  const isSwitched = (moved.status === "DISABLED") !== (current.status === "DISABLED");
  const next = await withCredentials(call, moved, { ...credentials, headers, password });
  if (changed.length > 0 || isNewUrl || isSwitched) next.version = version;
  if (isNewUrl) await retireUrl(call, current);
  if (changed.some(({ setting }) => setting === "event_types" || setting === "filter")) {
    const replaced = current.rule?.version ?? UNMOVED;
    await markRuleChanging(call, tenant, current.key, replaced);
    next.rule = nextRule(after.rule, replaced, now);
  }
  return { next, changed, needsPing: next.status === "PENDING" && (isNewUrl || isSwitched) };
}

/** The change is one write of the subscription, so it is whole or nothing. What follows that write cannot fail it. */
export async function updateSubscription(
  call: DispatchContext,
  tenant: Tenant,
  found: SubscriptionWithRule,
  change: SubscriptionChange,
): Promise<SubscriptionWithRule | undefined> {
  const version = randomHex(16);
  const withRule = (subscription: Subscription): SubscriptionWithRule => ({
    subscription,
    rule: subscription.rule ?? found.rule,
  });
  let prepared: Prepared | undefined;
  const apply = async (current: Subscription): Promise<Subscription> => {
    // It has our version if our write landed, its answer was lost, and a change of health came before the retry.
    if (current.deleted || current.version === version) return current;
    prepared = await prepare(call, tenant, withRule(current), change, version);
    return prepared.next;
  };
  const stored = await changeSubscription(call, found.subscription, apply, call.telemetry.actor);
  if (!stored || stored.deleted || !prepared) return undefined;

  for (const difference of prepared.changed)
    audit(call, "subscription.setting_changed", {
      tenant: tenant.key,
      subscription: stored.key,
      ...difference,
    });
  if (Object.keys(change.rule).length > 0)
    await bestEffort(call, "copy routing rule", copyRules(call, tenant, [stored]));
  return withRule(prepared.needsPing ? await pingAndRead(call, tenant, stored) : stored);
}
