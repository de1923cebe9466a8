import { fieldsOf } from "./items.ts";
import { type Key, keys } from "./keys.ts";
import { createOnce, swap } from "./revisions.ts";
import type { Table } from "./table.ts";

export interface IdempotencyRecord {
  tenantId: string;
  name: string;
  /** Of the request that first used the key. */
  fingerprint: string;
  /** Encrypted, since it may hold a signing secret. */
  sealed: string;
  expiresAt: number;
  rev?: string;
}

function toItem({ tenantId, ...fields }: IdempotencyRecord): Key & { space: string } {
  return { ...fields, ...keys.idempotency(tenantId, fields.name), space: tenantId };
}

/** Returns the record that holds the key: this one, or an earlier request's. */
export async function claimKey(
  table: Table,
  record: IdempotencyRecord,
  now: number,
): Promise<IdempotencyRecord | undefined> {
  const key = keys.idempotency(record.tenantId, record.name);
  await createOnce(table, toItem(record), now);
  const item = await table.get(key);
  return item && { ...fieldsOf<IdempotencyRecord>(item), tenantId: record.tenantId };
}

export async function updateKey(table: Table, record: IdempotencyRecord): Promise<void> {
  await swap(table, record, toItem);
}
