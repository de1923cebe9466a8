import { retentionMs } from "../config/config.ts";
import type { DispatchContext } from "../dispatch/context.ts";
import { changeSubscription } from "../endpoints/change.ts";
import { openCredentials, withCredentials } from "../endpoints/credentials.ts";
import { closeNow, removeRule } from "../jobs/close.ts";
import { rotate, type SigningSecret, type SigningSecrets } from "../model/credentials.ts";
import { isIdle } from "../model/idle.ts";
import { randomHex } from "../model/ids.ts";
import type { RoutingRule } from "../model/routing.ts";
import { signingOf } from "../model/signature.ts";
import { markDeleted, type Subscription } from "../model/subscription.ts";
import type { Tenant } from "../model/tenant.ts";
import { MAX_HOLD_MS } from "../model/webhook.ts";
import { keepUrl } from "../store/past-urls.ts";
import { audit, bestEffort } from "../telemetry/telemetry.ts";

/** A subscription with its routing rule, wherever that is kept. */
export interface SubscriptionWithRule {
  subscription: Subscription;
  rule: RoutingRule;
}

/** Keeps the present URL for as long as an attempt that went to it may be shown. */
export function retireUrl(call: DispatchContext, subscription: Subscription): Promise<void> {
  return keepUrl(call.table, subscription, call.clock.now() + retentionMs(call.config) + 2 * MAX_HOLD_MS);
}

export interface Rotation {
  secret: SigningSecret;
  overlapMs: number;
  /** Is shown the secrets that the subscription is about to have, and may refuse by throwing. */
  check(secrets: SigningSecrets, present: Subscription): Promise<void>;
}

export async function rotateSecret(
  call: DispatchContext,
  subscription: Subscription,
  { secret, overlapMs, check }: Rotation,
): Promise<boolean> {
  const signing = signingOf(secret);
  const after = await changeSubscription(call, subscription, async (current) => {
    if (current.deleted) return current;
    const credentials = await openCredentials(call, current);
    const secrets = rotate(credentials, secret, overlapMs, call.clock.now());
    await check(secrets, current);
    // The secret is no setting, but the way of signing is.
    const version = signing === signingOf(credentials) ? current.version : randomHex(16);
    return withCredentials(call, { ...current, version }, { ...credentials, ...secrets });
  });
  if (!after || after.deleted) return false;
  audit(call, "secret.rotated", { tenant: subscription.tenantKey, subscription: subscription.key, signing });
  return true;
}

/**
 * Storing the tombstone is the deletion. The steps after it only save time: its outbox repeats them. `isWanted` is
 * asked about the subscription as it is at that moment, and may also refuse by throwing.
 */
async function deleteIf(
  call: DispatchContext,
  tenant: Tenant,
  subscription: Subscription,
  { isWanted, reason }: { isWanted(present: Subscription): boolean; reason?: "idle" },
): Promise<void> {
  const after = await changeSubscription(call, subscription, async (current) => {
    if (current.deleted || !isWanted(current)) return current;
    await retireUrl(call, current);
    return markDeleted(current, call.clock.now());
  });
  if (after && !after.deleted) return;
  audit(call, "subscription.deleted", { tenant: tenant.key, subscription: subscription.key, reason });
  await bestEffort(call, "remove routing rule", removeRule(call, tenant, subscription.key));
  await bestEffort(call, "close webhooks", closeNow(call, subscription));
}

/** `check` may refuse by throwing. */
export function deleteSubscription(
  call: DispatchContext,
  tenant: Tenant,
  subscription: Subscription,
  check: (present: Subscription) => void,
): Promise<void> {
  const isWanted = (present: Subscription): boolean => {
    check(present);
    return true;
  };
  return deleteIf(call, tenant, subscription, { isWanted });
}

/** A poll that is noted first saves it. */
export function deleteIfIdle(
  call: DispatchContext,
  tenant: Tenant,
  subscription: Subscription,
): Promise<void> {
  const isWanted = (present: Subscription): boolean => isIdle(present, call.clock.now());
  return deleteIf(call, tenant, subscription, { isWanted, reason: "idle" });
}
