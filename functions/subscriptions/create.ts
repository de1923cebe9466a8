import type { DispatchContext } from "../dispatch/context.ts";
import { armSubscription, changeSubscription } from "../endpoints/change.ts";
import { addressOf, loggableUrl } from "../model/destination.ts";
import { digestOf, withClaim } from "../model/external-id.ts";
import { randomHex } from "../model/ids.ts";
import { withTenantPause } from "../model/pause.ts";
import { nextRule, UNMOVED, type VersionedRule, withEntry } from "../model/rule-copies.ts";
import {
  CREATE_ABANDONED_MS,
  dueAtOf,
  markDeleted,
  type Subscription,
  wakeRunnerSoon,
} from "../model/subscription.ts";
import { MAX_SUBSCRIPTIONS, ruleOf, type Tenant } from "../model/tenant.ts";
import { MINUTE_MS } from "../model/time.ts";
import { readSubscription, saveSubscription } from "../store/subscriptions.ts";
import { changeTenant } from "../store/tenants.ts";
import { audit, bestEffort } from "../telemetry/telemetry.ts";
import { describeNew } from "./differences.ts";
import { lapsedClaimsTo } from "./external-ids.ts";
import { pingAndRead } from "./ping.ts";
import { type Saved, storeAhead, type Wanted, withSettings } from "./settings.ts";

/** Ends a create: the subscription stays if its tenant lists it, and otherwise its credentials go. */
export function concludeCreate(
  call: DispatchContext,
  tenant: Tenant,
  known: Subscription,
): Promise<Subscription | undefined> {
  const conclude = (current: Subscription): Subscription => {
    if (current.listBy === undefined) return current;
    return ruleOf(tenant, current.key)
      ? withTenantPause({ ...current, listBy: undefined }, tenant.pause, call.clock.now())
      : markDeleted(current, call.clock.now());
  };
  return changeSubscription(call, known, conclude, { known });
}

function hasNoRoom(tenant: Tenant, key: string): boolean {
  return !ruleOf(tenant, key) && tenant.rules.length >= MAX_SUBSCRIPTIONS;
}

/** What a create would store. */
export async function draftSubscription(
  call: DispatchContext,
  tenant: Tenant,
  key: string,
  { settings, verify, status: asked }: Wanted,
): Promise<Saved | "full"> {
  if (hasNoRoom(tenant, key)) return "full";
  const now = call.clock.now();
  const status = asked === "DISABLED" ? asked : verify ? "PENDING" : "ACTIVE";
  const blank: Subscription = {
    ...settings.options,
    tenantId: tenant.id,
    key,
    tenantKey: tenant.key,
    url: settings.destination.url,
    urlVersion: 0,
    unproven: (status === "DISABLED" && verify) || undefined,
    version: randomHex(16),
    rule: nextRule(settings.rule, UNMOVED, now),
    listBy: now + CREATE_ABANDONED_MS,
    headerNames: [],
    sealed: "",
    status,
    statusChangedAt: now,
    createdAt: now,
    heldSince: status === "ACTIVE" ? undefined : now,
    health: {},
    load: {},
    outbox: [],
  };
  const draft = await withSettings(call, withTenantPause(blank, tenant.pause, now), settings);
  const subscription = status === "PENDING" ? wakeRunnerSoon(draft, now) : draft;
  return { subscription, rule: settings.rule, settings, changed: [] };
}

/** This one write decides whether there is room for it, and whether its external id is free. */
async function list(
  call: DispatchContext,
  tenant: Tenant,
  stored: Subscription,
  rule: VersionedRule,
): Promise<Tenant | undefined> {
  const { key, externalId } = stored;
  const lapsed = externalId === undefined ? [] : await lapsedClaimsTo(call, tenant, externalId);
  const add = (current: Tenant): Tenant => {
    if (ruleOf(current, key) || hasNoRoom(current, key)) return current;
    const listed = withEntry(current.rules, key, rule);
    const rules =
      externalId === undefined
        ? listed
        : withClaim(listed, { subscriptionKey: key, digest: digestOf(externalId) }, lapsed);
    return rules ? { ...current, rules } : current;
  };
  return changeTenant(call.table, tenant, add, { known: tenant });
}

/**
 * The item is stored before its tenant lists it, so no event is ever routed to nothing. Safe to repeat with one key.
 * If the tenant has filled up meanwhile, or someone has taken the external id, the result is the tenant as it is now.
 */
export async function createSubscription(
  call: DispatchContext,
  tenant: Tenant,
  key: string,
  wanted: Wanted,
): Promise<Saved | "gone" | { refusedBy: Tenant }> {
  const draft = await draftSubscription(call, tenant, key, wanted);
  if (draft === "full") return { refusedBy: tenant };
  await storeAhead(call, draft.subscription, draft.settings);
  const stored =
    (await saveSubscription(call.table, draft.subscription)) ??
    (await readSubscription(call.table, tenant.id, key));
  if (!stored) return "gone";
  const rule = stored.rule ?? nextRule(draft.rule, UNMOVED, call.clock.now());
  const listing = await list(call, tenant, stored, rule);
  if (!listing) return "gone";

  // Its secret must reach the caller, and the sweep stands behind this write. But a repeat that comes as late as the
  // sweep races it, and only this write tells who won.
  const concluding = concludeCreate(call, listing, stored);
  const isInTime = call.clock.now() < (stored.listBy ?? 0) - MINUTE_MS;
  const concluded = await (isInTime ? bestEffort(call, "conclude create", concluding) : concluding);
  if (!ruleOf(listing, key)) return { refusedBy: listing };
  if (concluded?.deleted) return "gone";
  audit(call, "subscription.created", {
    tenant: tenant.key,
    subscription: key,
    url: loggableUrl(addressOf(stored)),
    ...describeNew(draft.settings),
  });

  if (dueAtOf({ ...stored, listBy: undefined }) !== undefined)
    await bestEffort(call, "arm timer", armSubscription(call, concluded ?? stored));
  const subscription = stored.status === "PENDING" ? await pingAndRead(call, listing, stored) : stored;
  return { ...draft, subscription, rule };
}
