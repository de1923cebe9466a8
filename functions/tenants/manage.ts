import type { DispatchContext } from "../dispatch/context.ts";
import { startJob } from "../jobs/start.ts";
import { isHighVolume, newTenantId, type Tenant } from "../model/tenant.ts";
import { changeTenant, findOrCreateTenant, removeTenant } from "../store/tenants.ts";
import { audit } from "../telemetry/telemetry.ts";

export interface TenantSettings {
  /** Undefined leaves the present one; null clears it. */
  name?: string | null;
  highVolume?: boolean;
}

/** Undefined, with nothing changed, if the tenant exists and was made with another `highVolume`. */
export async function putTenant(
  call: DispatchContext,
  key: string,
  { name, highVolume }: TenantSettings,
): Promise<{ tenant: Tenant; created: boolean } | undefined> {
  const id = newTenantId(highVolume ?? false);
  const found = await findOrCreateTenant(call.table, {
    key,
    id,
    name: name ?? undefined,
    createdAt: call.clock.now(),
    rules: [],
    portalEpoch: 0,
  });
  if (found?.id === id) {
    audit(call, "tenant.created", { tenant: key });
    return { tenant: found, created: true };
  }
  if (found && highVolume === !isHighVolume(found.id)) return undefined;
  const rename = (current: Tenant): Tenant =>
    name === undefined || (name ?? undefined) === current.name
      ? current
      : { ...current, name: name ?? undefined };
  const tenant = found && (await changeTenant(call.table, found, rename));
  if (!tenant) return putTenant(call, key, { name, highVolume });
  // A name can be a person's, and the log outlasts the tenant.
  if (tenant.name !== found.name) audit(call, "tenant.renamed", { tenant: key });
  return { tenant, created: false };
}

/** The job is stored first, and removes the tenant too, so a crash cannot leave data with no owner. */
export async function deleteTenant(call: DispatchContext, tenant: Tenant): Promise<void> {
  await startJob(call, { tenant, kind: "erase", key: `erase_${tenant.id}` });
  audit(call, "tenant.deleted", { tenant: tenant.key });
  await removeTenant(call.table, tenant.key, tenant.id);
}
