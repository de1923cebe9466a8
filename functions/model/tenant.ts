import { randomHex } from "./ids.ts";
import type { Pause } from "./pause.ts";
import type { RuleEntry } from "./rule-copies.ts";

export const PLATFORM_TENANT = "_platform";
export const PLATFORM_ID = "platform";
export const MAX_SUBSCRIPTIONS = 50;

export interface Tenant {
  key: string;
  /** Random, and part of the key of all the tenant owns: one deleted and made again inherits nothing. */
  id: string;
  name?: string;
  createdAt: number;
  /** A subscription exists for its tenant exactly while it has an entry here. */
  rules: RuleEntry[];
  /** Portal tokens work only while they carry this number. */
  portalEpoch: number;
  pause?: Pause;
  rev?: string;
}

/** Every key is made from the id, so the id says over how many shards the tenant is spread. No hex digit is an h. */
export function newTenantId(highVolume: boolean): string {
  return (highVolume ? "h" : "") + randomHex(16);
}

export function isHighVolume(tenantId: string): boolean {
  return tenantId.startsWith("h");
}

export function ruleOf(tenant: Tenant, subscriptionKey: string): RuleEntry | undefined {
  return tenant.rules.find((entry) => entry.subscriptionKey === subscriptionKey);
}

export function subscriptionKeysOf({ rules }: Tenant): string[] {
  return rules.map(({ subscriptionKey }) => subscriptionKey);
}
