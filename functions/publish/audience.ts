import QuickLRU from "quick-lru";
import { perInvocation } from "../async/per-invocation.ts";
import { together } from "../async/together.ts";
import type { EndpointContext } from "../endpoints/context.ts";
import { settleRules } from "../endpoints/rules.ts";
import type { Message } from "../model/event.ts";
import { matcherFor, type RoutingRule } from "../model/routing.ts";
import { type RuleEntry, unsettled } from "../model/rule-copies.ts";
import type { Tenant } from "../model/tenant.ts";
import { readSubscription } from "../store/subscriptions.ts";
import { bestEffort } from "../telemetry/telemetry.ts";

/**
 * Rules too large for their tenant's item, for the life of the process. A version never changes, so none can be
 * stale. They are kept as text, at most 6 KiB each, since a compiled one is many times that.
 */
const remembered = new QuickLRU<string, string>({ maxSize: 2000 });

async function ruleFor(
  call: EndpointContext,
  tenant: Tenant,
  entry: RuleEntry,
): Promise<RoutingRule | undefined> {
  const nameOf = (version: number): string => `${tenant.id}#${entry.subscriptionKey}#${version}`;
  if (entry.changingSince === undefined) {
    const text = remembered.get(nameOf(entry.version));
    if (entry.rule || text) return entry.rule ?? JSON.parse(text as string);
  }
  const rule = (await readSubscription(call.table, tenant.id, entry.subscriptionKey))?.rule;
  if (rule) remembered.set(nameOf(rule.version), JSON.stringify(rule));
  return rule ?? entry.rule;
}

async function loadRules(call: EndpointContext, tenant: Tenant): Promise<(RoutingRule | undefined)[]> {
  const left = unsettled(tenant.rules, call.clock.now());
  if (left.length > 0) await bestEffort(call, "settle routing rules", settleRules(call, tenant, left));
  return together(tenant.rules.map((entry) => ruleFor(call, tenant, entry)));
}

const loaded = perInvocation<ReturnType<typeof loadRules>>();

/** The keys of the subscriptions that an event is for. It reads nothing unless a rule is large and new, or changing. */
export async function audienceOf(call: EndpointContext, tenant: Tenant, message: Message): Promise<string[]> {
  const rules = await loaded(call, `${tenant.id}#${tenant.rev}`, () => loadRules(call, tenant));
  const matches = matcherFor(message);
  return tenant.rules.flatMap(({ subscriptionKey }, index) => {
    const rule = rules[index];
    return rule && matches(rule) ? [subscriptionKey] : [];
  });
}
