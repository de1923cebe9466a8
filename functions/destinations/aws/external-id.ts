import { hash } from "node:crypto";
import type { Config } from "../../config/config.ts";
import { PLATFORM_ID } from "../../model/tenant.ts";

/**
 * What a tenant's roles must ask for. It follows from the tenant's random id, so nobody can choose it, and a tenant
 * that is made again under the same key gets another. Tenants have it in their trust policies: it must never change.
 */
export function awsExternalIdOf({ env }: Config, tenantId: string): string {
  // The platform's own tenant has the same id in every deployment. A secret's ARN has a random part.
  const seed = tenantId === PLATFORM_ID ? env.REKNOCK_ENCRYPTION_KEY_SECRET : tenantId;
  return `reknock-${hash("sha256", `aws-external-id#${seed}`).slice(0, 32)}`;
}
