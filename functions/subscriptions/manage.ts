import type { DispatchContext } from "../dispatch/context.ts";
import { armSubscription, changeSubscription } from "../endpoints/change.ts";
import { openCredentials, sealCredentials } from "../endpoints/credentials.ts";
import { closeNow, removeRule } from "../jobs/close.ts";
import { type Credentials, moveTo, rotate, splitPassword } from "../model/credentials.ts";
import type { RetryPolicy } from "../model/retry-policy.ts";
import type { RoutingRule } from "../model/routing.ts";
import { setStatus, setUrl } from "../model/status.ts";
import { loggableUrl, markDeleted, type Subscription, wakeRunnerSoon } from "../model/subscription.ts";
import { MAX_SUBSCRIPTIONS, ruleOf, type Tenant } from "../model/tenant.ts";
import { readSubscription, saveSubscription } from "../store/subscriptions.ts";
import { changeTenant } from "../store/tenants.ts";
import { audit, bestEffort } from "../telemetry/telemetry.ts";
import { pingNow } from "./ping.ts";

/** A subscription with the part of it that is kept on its tenant. */
export interface SubscriptionWithRule {
  subscription: Subscription;
  rule: RoutingRule;
}

export interface NewSubscription {
  rule: RoutingRule;
  url: string;
  secret: string;
  headers: Credentials["headers"];
  description: string;
  retryPolicy: RetryPolicy;
  timeoutSeconds: number;
  rateLimit?: number;
  maxConcurrency?: number;
  catchUp: boolean;
  verify: boolean;
}

async function withCredentials<T extends Omit<Subscription, "sealed" | "headerNames">>(
  call: DispatchContext,
  subscription: T,
  credentials: Credentials,
): Promise<T & Pick<Subscription, "sealed" | "headerNames">> {
  const sealed = await sealCredentials(call, subscription, credentials);
  return { ...subscription, sealed, headerNames: credentials.headers.map(([name]) => name) };
}

/** The item is stored before its rule, so no event is ever routed to nothing. Safe to repeat with one key. */
export async function createSubscription(
  call: DispatchContext,
  tenant: Tenant,
  input: NewSubscription,
): Promise<SubscriptionWithRule | "full" | "gone"> {
  const { rule, secret, headers, verify, url: fullUrl, ...settings } = input;
  const tenantId = tenant.id;
  const key = rule.subscriptionKey;
  if (!ruleOf(tenant, key) && tenant.rules.length >= MAX_SUBSCRIPTIONS) return "full";

  const now = call.clock.now();
  const { url, password } = splitPassword(fullUrl);
  const fields = {
    ...settings,
    tenantId,
    key,
    tenantKey: tenant.key,
    url,
    urlVersion: 0,
    status: verify ? ("PENDING" as const) : ("ACTIVE" as const),
    statusChangedAt: now,
    createdAt: now,
    heldSince: verify ? now : undefined,
    health: {},
    load: {},
    outbox: [],
  };
  const draft = await withCredentials(call, fields, { secret, oldSecrets: [], headers, password });
  const stored =
    (await saveSubscription(call.table, verify ? wakeRunnerSoon(draft, now) : draft)) ??
    (await readSubscription(call.table, tenantId, key));
  if (!stored) return "gone";

  const routed = await changeTenant(call.table, tenant, (current) =>
    ruleOf(current, key) || current.rules.length >= MAX_SUBSCRIPTIONS
      ? current
      : { ...current, rules: [...current.rules, rule] },
  );
  if (!routed) return "gone";
  if (!ruleOf(routed, key)) {
    await changeSubscription(call, stored, (current) => markDeleted(current, now));
    return "full";
  }
  audit(call, "subscription.created", { tenant: tenant.key, subscription: key, url: loggableUrl(url) });
  if (stored.status !== "PENDING") return { subscription: stored, rule };

  // It exists now, and its secret must reach the caller. Automatic pings stand behind this one.
  await bestEffort(call, "arm timer", armSubscription(call, stored));
  await bestEffort(call, "ping", pingNow(call, routed, stored));
  const pinged = await bestEffort(call, "read subscription", readSubscription(call.table, tenantId, key));
  return { subscription: pinged ?? stored, rule };
}

export interface SubscriptionChange {
  rule: Partial<RoutingRule>;
  settings: Partial<
    Pick<
      Subscription,
      "description" | "retryPolicy" | "timeoutSeconds" | "rateLimit" | "maxConcurrency" | "catchUp"
    >
  >;
  url?: string;
  verify: boolean;
  status?: "ACTIVE" | "DISABLED";
  /** Makes the credentials to store from the present ones, and may refuse them by throwing. */
  credentials(present: Credentials, url: string): Credentials;
}

export async function updateSubscription(
  call: DispatchContext,
  tenant: Tenant,
  key: string,
  change: SubscriptionChange,
): Promise<SubscriptionWithRule | undefined> {
  const apply = async (current: Subscription): Promise<Subscription> => {
    if (current.deleted) return current;
    const now = call.clock.now();
    const fullUrl = change.url ?? current.url;
    const { url } = splitPassword(fullUrl);
    const credentials = change.credentials(
      moveTo(await openCredentials(call, current), current.url, fullUrl),
      url,
    );
    const moved = setUrl({ ...current, ...change.settings }, url, change.verify && !change.status, now);
    return withCredentials(call, change.status ? setStatus(moved, change.status, now) : moved, credentials);
  };
  const subscription = await changeSubscription(
    call,
    { tenantId: tenant.id, key },
    apply,
    call.telemetry.actor,
  );
  if (!subscription || subscription.deleted) return undefined;
  const updated = await changeTenant(call.table, tenant, (current) =>
    Object.keys(change.rule).length === 0
      ? current
      : {
          ...current,
          rules: current.rules.map((rule) =>
            rule.subscriptionKey === key ? { ...rule, ...change.rule } : rule,
          ),
        },
  );
  const rule = updated && ruleOf(updated, key);
  return rule && { subscription, rule };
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

/** Storing the tombstone is the deletion. The steps after it only save time: its outbox repeats them. */
export async function deleteSubscription(
  call: DispatchContext,
  tenant: Tenant,
  subscription: Subscription,
): Promise<void> {
  await changeSubscription(call, subscription, (current) =>
    current.deleted ? current : markDeleted(current, call.clock.now()),
  );
  audit(call, "subscription.deleted", { tenant: tenant.key, subscription: subscription.key });
  await bestEffort(call, "remove routing rule", removeRule(call, tenant, subscription.key));
  await bestEffort(call, "close webhooks", closeNow(call, subscription));
}
