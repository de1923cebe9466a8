import type { DispatchContext } from "../dispatch/context.ts";
import { changeSubscription } from "../endpoints/change.ts";
import { copyRules, markRuleChanging } from "../endpoints/rules.ts";
import { randomHex } from "../model/ids.ts";
import { applyMove } from "../model/owner-change.ts";
import { nextRule, UNMOVED } from "../model/rule-copies.ts";
import type { Subscription } from "../model/subscription.ts";
import { ruleOf, type Tenant } from "../model/tenant.ts";
import { audit, bestEffort } from "../telemetry/telemetry.ts";
import { type Difference, differences } from "./differences.ts";
import { claimExternalId } from "./external-ids.ts";
import { retireUrl, type SubscriptionWithRule } from "./manage.ts";
import { pingAndRead } from "./ping.ts";
import {
  openSettings,
  type Saved,
  type Settings,
  storeAhead,
  type Wanted,
  withSettings,
} from "./settings.ts";

/** Says what is wanted of the subscription as it is about to be changed, or refuses by throwing. It may run many times. */
export type SubscriptionChange = (present: Subscription, settings: Settings) => Promise<Wanted>;

/** Its subscription is the present one itself if nothing differs. */
interface Planned extends Saved {
  differences: Difference[];
  needsPing: boolean;
}

/** What a change would store. */
export async function planChange(
  call: DispatchContext,
  found: SubscriptionWithRule,
  change: SubscriptionChange,
  version = randomHex(16),
): Promise<Planned> {
  const { subscription: current } = found;
  const present = await openSettings(call, found);
  const { settings, verify, status } = await change(current, present);
  const differing = differences(present, settings);
  const changed = differing.map(({ setting }) => setting);
  const now = call.clock.now();
  const { url } = settings.destination;
  const hasNewLogin = changed.includes("tls") || changed.includes("oauth2");
  const hasNewTarget = changed.includes("target_arn") || changed.includes("role_arn");
  const move = { url, verify, status, hasNewLogin, hasNewTarget };
  const moved = applyMove({ ...current, ...settings.options }, move, now);

  const isSwitched = (moved.status === "DISABLED") !== (current.status === "DISABLED");
  if (url !== current.url) changed.unshift("url");
  const isNewVersion = changed.length > 0 || isSwitched;
  if (isSwitched || (status && moved.status !== current.status)) changed.push("status");
  const next = changed.length > 0 ? await withSettings(call, moved, settings, present) : current;
  if (isNewVersion) next.version = version;
  if (changed.includes("event_types") || changed.includes("filter"))
    next.rule = nextRule(settings.rule, current.rule?.version ?? UNMOVED, now);

  const mustProve = next.status === "PENDING" && (next.urlVersion !== current.urlVersion || isSwitched);
  const needsPing = mustProve || (next.status === "ACTIVE" && hasNewLogin && verify);
  return { subscription: next, rule: settings.rule, settings, changed, differences: differing, needsPing };
}

/** Writes what must be there before the change, and says whether it may go ahead. */
async function prepare(
  call: DispatchContext,
  tenant: Tenant,
  current: Subscription,
  planned: Planned,
): Promise<boolean> {
  const { subscription: next, settings } = planned;
  const { externalId } = next;
  const isRenamed = externalId !== undefined && externalId !== current.externalId;
  if (isRenamed && !(await claimExternalId(call, tenant, current, externalId))) return false;
  await storeAhead(call, next, settings, current);
  if (next.urlVersion !== current.urlVersion) await retireUrl(call, current);
  if (next.rule !== current.rule)
    await markRuleChanging(call, tenant, current.key, current.rule?.version ?? UNMOVED);
  return true;
}

/**
 * The change is one write of the subscription, so it is whole or nothing. What follows that write cannot fail it.
 * `found` must have been read after `tenant`.
 */
export async function updateSubscription(
  call: DispatchContext,
  tenant: Tenant,
  found: SubscriptionWithRule,
  change: SubscriptionChange,
): Promise<Saved | "gone" | "taken"> {
  const version = randomHex(16);
  let planned: Planned | undefined;
  let isTaken = false;
  const apply = async (current: Subscription): Promise<Subscription> => {
    // It has our version if our write landed, its answer was lost, and a change of health came before the retry.
    if (current.deleted || current.version === version) return current;
    planned = await planChange(
      call,
      { subscription: current, rule: current.rule ?? found.rule },
      change,
      version,
    );
    isTaken = !(await prepare(call, tenant, current, planned));
    return isTaken ? current : planned.subscription;
  };
  const known = found.subscription;
  const stored = await changeSubscription(call, known, apply, { known, actor: call.telemetry.actor });
  if (!stored || stored.deleted || !planned) return "gone";
  if (isTaken) return "taken";

  for (const difference of planned.differences)
    audit(call, "subscription.setting_changed", {
      tenant: tenant.key,
      subscription: stored.key,
      ...difference,
    });
  if (stored.rule && stored.rule.version !== ruleOf(tenant, stored.key)?.version)
    await bestEffort(call, "copy routing rule", copyRules(call, tenant, [stored]));
  return { ...planned, subscription: planned.needsPing ? await pingAndRead(call, tenant, stored) : stored };
}
