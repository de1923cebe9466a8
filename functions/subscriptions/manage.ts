import { retentionMs } from "../config/config.ts";
import type { DispatchContext } from "../dispatch/context.ts";
import { armSubscription, changeSubscription } from "../endpoints/change.ts";
import { openCredentials, sealCredentials } from "../endpoints/credentials.ts";
import { closeNow, removeRule } from "../jobs/close.ts";
import { type Credentials, type Destination, rotate } from "../model/credentials.ts";
import { isPaused } from "../model/flow.ts";
import { randomHex } from "../model/ids.ts";
import { withTenantPause } from "../model/pause.ts";
import type { RoutingRule } from "../model/routing.ts";
import { nextRule, UNMOVED, withEntry } from "../model/rule-copies.ts";
import {
  CREATE_ABANDONED_MS,
  loggableUrl,
  markDeleted,
  type Subscription,
  type SubscriptionRef,
  wakeRunnerSoon,
} from "../model/subscription.ts";
import { MAX_SUBSCRIPTIONS, ruleOf, type Tenant } from "../model/tenant.ts";
import { MINUTE_MS } from "../model/time.ts";
import { MAX_HOLD_MS } from "../model/webhook.ts";
import { keepUrl } from "../store/past-urls.ts";
import { readSubscription, saveSubscription } from "../store/subscriptions.ts";
import { changeTenant } from "../store/tenants.ts";
import { audit, bestEffort } from "../telemetry/telemetry.ts";
import { pingNow } from "./ping.ts";

/** A subscription with its routing rule, wherever that is kept. */
export interface SubscriptionWithRule {
  subscription: Subscription;
  rule: RoutingRule;
}

export interface NewSubscription
  extends Pick<
    Subscription,
    "description" | "retryPolicy" | "timeoutSeconds" | "rateLimit" | "maxConcurrency" | "catchUp"
  > {
  key: string;
  rule: RoutingRule;
  destination: Destination;
  secret: string;
  verify: boolean;
}

export async function withCredentials<T extends Omit<Subscription, "sealed" | "headerNames">>(
  call: DispatchContext,
  subscription: T,
  credentials: Credentials,
): Promise<T & Pick<Subscription, "sealed" | "headerNames">> {
  const sealed = await sealCredentials(call, subscription, credentials);
  return { ...subscription, sealed, headerNames: credentials.headers.map(([name]) => name) };
}

/** Pings a URL that has just been saved. The save stands whatever happens, and automatic pings stand behind this one. */
export async function pingAndRead(
  call: DispatchContext,
  tenant: Tenant,
  stored: Subscription,
): Promise<Subscription> {
  if (isPaused(stored)) return stored;
  await bestEffort(call, "ping", pingNow(call, tenant, stored));
  const pinged = await bestEffort(
    call,
    "read subscription",
    readSubscription(call.table, tenant.id, stored.key),
  );
  // The caller must not be given a version whose settings are someone else's.
  return pinged?.version === stored.version ? pinged : stored;
}

/** Keeps the present URL for as long as an attempt that went to it may be shown. */
export function retireUrl(call: DispatchContext, subscription: Subscription): Promise<void> {
  return keepUrl(call.table, subscription, call.clock.now() + retentionMs(call.config) + 2 * MAX_HOLD_MS);
}

/** Ends a create: the subscription stays if its tenant lists it, and otherwise its credentials go. */
export function concludeCreate(
  call: DispatchContext,
  tenant: Tenant,
  ref: SubscriptionRef,
): Promise<Subscription | undefined> {
  return changeSubscription(call, ref, (current) => {
    if (current.listBy === undefined) return current;
    return ruleOf(tenant, ref.key)
      ? withTenantPause({ ...current, listBy: undefined }, tenant.pause, call.clock.now())
      : markDeleted(current, call.clock.now());
  });
}

/** The item is stored before its tenant lists it, so no event is ever routed to nothing. Safe to repeat with one key. */
export async function createSubscription(
  call: DispatchContext,
  tenant: Tenant,
  input: NewSubscription,
): Promise<SubscriptionWithRule | "full" | "gone"> {
  const { key, secret, destination, verify, ...settings } = input;
  const { url, headers, password } = destination;
  const tenantId = tenant.id;
  if (!ruleOf(tenant, key) && tenant.rules.length >= MAX_SUBSCRIPTIONS) return "full";

  const now = call.clock.now();
  const fields = {
    ...settings,
    tenantId,
    key,
    tenantKey: tenant.key,
    url,
    urlVersion: 0,
    version: randomHex(16),
    rule: nextRule(input.rule, UNMOVED, now),
    listBy: now + CREATE_ABANDONED_MS,
    status: verify ? ("PENDING" as const) : ("ACTIVE" as const),
    statusChangedAt: now,
    createdAt: now,
    heldSince: verify ? now : undefined,
    health: {},
    load: {},
    outbox: [],
  };
  const draft = await withCredentials(call, withTenantPause(fields, tenant.pause, now), {
    secret,
    oldSecrets: [],
    headers,
    password,
  });
  const stored =
    (await saveSubscription(call.table, verify ? wakeRunnerSoon(draft, now) : draft)) ??
    (await readSubscription(call.table, tenantId, key));
  if (!stored) return "gone";

  const rule = stored.rule ?? fields.rule;
  const listing = await changeTenant(call.table, tenant, (current) =>
    ruleOf(current, key) || current.rules.length >= MAX_SUBSCRIPTIONS
      ? current
      : { ...current, rules: withEntry(current.rules, key, rule) },
  );
  if (!listing) return "gone";
  // Its secret must reach the caller, and the sweep stands behind this write. But a repeat that comes as late as the
  // sweep races it, and only this write tells who won.
  const concluding = concludeCreate(call, listing, stored);
  const isInTime = call.clock.now() < (stored.listBy ?? 0) - MINUTE_MS;
  const concluded = await (isInTime ? bestEffort(call, "conclude create", concluding) : concluding);
  if (!ruleOf(listing, key)) return "full";
  if (concluded?.deleted) return "gone";
  audit(call, "subscription.created", { tenant: tenant.key, subscription: key, url: loggableUrl(url) });
  if (stored.status !== "PENDING") return { subscription: stored, rule };

  await bestEffort(call, "arm timer", armSubscription(call, concluded ?? stored));
  return { subscription: await pingAndRead(call, listing, stored), rule };
}

/** `check` may refuse the new credentials by throwing. */
export async function rotateSecret(
  call: DispatchContext,
  subscription: Subscription,
  rotation: { secret: string; overlapMs: number; check(credentials: Credentials): void },
): Promise<boolean> {
  const after = await changeSubscription(call, subscription, async (current) => {
    if (current.deleted) return current;
    const credentials = rotate(
      await openCredentials(call, current),
      rotation.secret,
      rotation.overlapMs,
      call.clock.now(),
    );
    rotation.check(credentials);
    return withCredentials(call, current, credentials);
  });
  if (!after || after.deleted) return false;
  audit(call, "secret.rotated", { tenant: subscription.tenantKey, subscription: subscription.key });
  return true;
}

/**
 * Storing the tombstone is the deletion. The steps after it only save time: its outbox repeats them. `check` may
 * refuse by throwing.
 */
export async function deleteSubscription(
  call: DispatchContext,
  tenant: Tenant,
  subscription: Subscription,
  check: (present: Subscription) => void,
): Promise<void> {
  await changeSubscription(call, subscription, async (current) => {
    if (current.deleted) return current;
    check(current);
    await retireUrl(call, current);
    return markDeleted(current, call.clock.now());
  });
  audit(call, "subscription.deleted", { tenant: tenant.key, subscription: subscription.key });
  await bestEffort(call, "remove routing rule", removeRule(call, tenant, subscription.key));
  await bestEffort(call, "close webhooks", closeNow(call, subscription));
}
