import { together } from "../async/together.ts";
import type { DispatchContext } from "../dispatch/context.ts";
import { fenceSubscription } from "../endpoints/change.ts";
import { claimsIn, digestOf, type EntryClaim, standingOf, withClaim } from "../model/external-id.ts";
import { CHANGE_ABANDONED_MS } from "../model/rule-copies.ts";
import type { Subscription } from "../model/subscription.ts";
import type { Tenant } from "../model/tenant.ts";
import { readSubscription } from "../store/subscriptions.ts";
import { changeTenant } from "../store/tenants.ts";

// The reads and writes that keep an external id unique in its tenant. `model/external-id.ts` has their order.

function claimsTo(tenant: Tenant, externalId: string): EntryClaim[] {
  const digest = digestOf(externalId);
  return claimsIn(tenant.rules).filter((claim) => claim.digest === digest);
}

/** It reads nothing if no subscription has ever had the id. */
export async function findByExternalId(
  call: DispatchContext,
  tenant: Tenant,
  externalId: string,
): Promise<Subscription | undefined> {
  const claimants = await together(
    claimsTo(tenant, externalId).map((claim) =>
      readSubscription(call.table, tenant.id, claim.subscriptionKey),
    ),
  );
  return claimants.find((subscription) => subscription?.externalId === externalId);
}

async function hasLapsed(call: DispatchContext, tenant: Tenant, claim: EntryClaim): Promise<boolean> {
  const ref = { tenantId: tenant.id, key: claim.subscriptionKey };
  const standing = standingOf(claim, await readSubscription(call.table, ref.tenantId, ref.key));
  const isAbandoned = standing === "changing" && call.clock.now() - (claim.at ?? 0) > CHANGE_ABANDONED_MS;
  return (isAbandoned ? standingOf(claim, await fenceSubscription(call, ref)) : standing) === "lapsed";
}

export async function lapsedClaimsTo(
  call: DispatchContext,
  tenant: Tenant,
  externalId: string,
): Promise<EntryClaim[]> {
  const claims = claimsTo(tenant, externalId);
  const lapsed = await together(claims.map((claim) => hasLapsed(call, tenant, claim)));
  return claims.filter((_, index) => lapsed[index]);
}

/** Must say yes before `subscription`, which was read after `tenant`, is stored with this id. */
export async function claimExternalId(
  call: DispatchContext,
  tenant: Tenant,
  subscription: Subscription,
  externalId: string,
): Promise<boolean> {
  const { key: subscriptionKey, rev } = subscription;
  const ownLapsed = claimsIn(tenant.rules).filter(
    (claim) => claim.subscriptionKey === subscriptionKey && standingOf(claim, subscription) === "lapsed",
  );
  const lapsed = [...ownLapsed, ...(await lapsedClaimsTo(call, tenant, externalId))];
  const claim = { subscriptionKey, digest: digestOf(externalId), rev, at: call.clock.now() };
  let isFree = true;
  await changeTenant(call.table, tenant, (current) => {
    const rules = withClaim(current.rules, claim, lapsed);
    isFree = rules !== undefined;
    return rules ? { ...current, rules } : current;
  });
  return isFree;
}
