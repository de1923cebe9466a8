import type { RoutingRule } from "../model/routing.ts";
import { type RuleEntry, UNMOVED } from "../model/rule-copies.ts";
import { PLATFORM_ID, PLATFORM_TENANT, type Tenant } from "../model/tenant.ts";
import type { Condition } from "./expressions.ts";
import { decodedOnce, fieldsOf } from "./items.ts";
import { type Key, keys, TENANT_DIRECTORY } from "./keys.ts";
import { newRevision, revise, swap } from "./revisions.ts";
import type { Table } from "./table.ts";

/** It exists from the start, and is stored once something about it changes. */
const BUILT_IN: Tenant = {
  key: PLATFORM_TENANT,
  id: PLATFORM_ID,
  createdAt: 0,
  rules: [],
  portalEpoch: 0,
};

/** A rule is JSON text, since DynamoDB refuses numbers that JSON allows, such as 1e-200. */
type StoredEntry = Omit<RuleEntry, "rule"> & { rule?: string };
type Format1Entry = RoutingRule & { subscriptionKey: string };
type TenantItem = Omit<Tenant, "id" | "rules"> & { space: string; routes: (StoredEntry | Format1Entry)[] };

function entryOf(stored: StoredEntry | Format1Entry): RuleEntry {
  if ("version" in stored) return { ...stored, rule: stored.rule && JSON.parse(stored.rule) };
  const { subscriptionKey, ...rule } = stored;
  return { subscriptionKey, version: UNMOVED, rule };
}

const fromItem = decodedOnce((item): Tenant => {
  const { space, routes, ...fields } = fieldsOf<TenantItem>(item);
  return { ...fields, id: space, rules: routes.map(entryOf) };
});

function toItem({ id, rules, ...fields }: Tenant): TenantItem & Key {
  const routes = rules.map((entry) => ({ ...entry, rule: JSON.stringify(entry.rule) }));
  return { ...fields, ...keys.tenant(fields.key), space: id, routes };
}

export async function readTenant(table: Table, tenantKey: string): Promise<Tenant | undefined> {
  const item = await table.get(keys.tenant(tenantKey));
  if (item) return item.deleted ? undefined : fromItem(item);
  return tenantKey === PLATFORM_TENANT ? BUILT_IN : undefined;
}

/** The tenant that owns an item, unless it has been deleted, whether or not its key has been used again. */
export async function readOwner(
  table: Table,
  item: { tenantKey: string; tenantId: string },
): Promise<Tenant | undefined> {
  const tenant = await readTenant(table, item.tenantKey);
  return tenant?.id === item.tenantId ? tenant : undefined;
}

function saveTenant(table: Table, tenant: Tenant): Promise<Tenant | undefined> {
  const listing = tenant.key === PLATFORM_TENANT ? {} : { state_pk: TENANT_DIRECTORY, state_sk: tenant.key };
  return swap(table, tenant, (next) => ({ ...toItem(next), ...listing }));
}

/** Stores `draft` unless a tenant has its key. Undefined if someone else wrote first. */
export async function findOrCreateTenant(table: Table, draft: Tenant): Promise<Tenant | undefined> {
  const item = await table.get(keys.tenant(draft.key));
  if (item && !item.deleted) return fromItem(item);
  return saveTenant(table, { ...draft, rev: item?.rev as string | undefined });
}

export async function changeTenant(
  table: Table,
  { key, id: tenantId }: Tenant,
  change: (tenant: Tenant) => Tenant,
  { known }: { known?: Tenant } = {},
): Promise<Tenant | undefined> {
  const read = (): Promise<Tenant | undefined> => readOwner(table, { tenantKey: key, tenantId });
  return (await revise(read, change, (next) => saveTenant(table, next), known))?.after;
}

/** The key may have been used again since. */
function isStillIn(tenantId: string): Condition {
  return { expression: "#space = :space", values: { ":space": tenantId } };
}

/** Leaves a tombstone, or a late copy of the write that created the tenant could bring it back. */
export async function removeTenant(table: Table, tenantKey: string, tenantId: string): Promise<void> {
  await table.put(
    { ...keys.tenant(tenantKey), space: tenantId, deleted: true, rev: newRevision() },
    isStillIn(tenantId),
  );
}

export async function removeTombstone(table: Table, tenantKey: string, tenantId: string): Promise<void> {
  await table.delete(keys.tenant(tenantKey), isStillIn(tenantId));
}
