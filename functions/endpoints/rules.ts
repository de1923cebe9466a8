import { together } from "../async/together.ts";
import { nextRule, type RuleEntry, withCopies, withMark } from "../model/rule-copies.ts";
import type { Subscription } from "../model/subscription.ts";
import type { Tenant } from "../model/tenant.ts";
import { changeTenant } from "../store/tenants.ts";
import { changeSubscription } from "./change.ts";
import type { EndpointContext } from "./context.ts";

// The writes that keep a tenant's copies of routing rules true. `model/rule-copies.ts` has their order.

/** Must succeed before the subscription is stored with a rule that replaces `version`. */
export async function markRuleChanging(
  call: EndpointContext,
  tenant: Tenant,
  subscriptionKey: string,
  version: number,
): Promise<void> {
  await changeTenant(call.table, tenant, (current) => ({
    ...current,
    rules: withMark(current.rules, subscriptionKey, version, call.clock.now()),
  }));
}

export async function copyRules(
  call: EndpointContext,
  tenant: Tenant,
  subscriptions: Subscription[],
): Promise<void> {
  const latest = new Map(subscriptions.map(({ key, rule }) => [key, rule]));
  await changeTenant(call.table, tenant, (current) => {
    const rules = withCopies(current.rules, latest);
    return rules === current.rules ? current : { ...current, rules };
  });
}

/**
 * Gives each subscription a rule that is newer than its entry, and copies that. Where the rule stays the same, the
 * write still matters: an abandoned change can then no longer land.
 */
export async function settleRules(
  call: EndpointContext,
  tenant: Tenant,
  entries: RuleEntry[],
): Promise<void> {
  const settled = await together(
    entries.map((entry) =>
      changeSubscription(call, { tenantId: tenant.id, key: entry.subscriptionKey }, (current) => {
        const rule = current.rule ?? entry.rule;
        if (!rule || (current.rule && current.rule.version > entry.version)) return current;
        return { ...current, rule: nextRule(rule, entry.version, call.clock.now()) };
      }),
    ),
  );
  await copyRules(
    call,
    tenant,
    settled.filter((subscription) => subscription !== undefined),
  );
}
