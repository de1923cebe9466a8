import type { Runner } from "../model/runner.ts";
import type { Share } from "../model/share.ts";
import type { SubscriptionRef } from "../model/subscription.ts";
import { fieldsOf } from "./items.ts";
import { duePartition, keys } from "./keys.ts";
import { revise, swap } from "./revisions.ts";
import type { Table } from "./table.ts";

export async function readRunner(
  table: Table,
  { tenantId, key }: SubscriptionRef,
): Promise<Runner | undefined> {
  const item = await table.get(keys.runner(tenantId, key));
  return item && { ...fieldsOf<Runner>(item), tenantId, key };
}

export function saveRunner(table: Table, runner: Runner): Promise<Runner | undefined> {
  return swap(table, runner, ({ tenantId, key, ...fields }) => ({
    ...fields,
    ...keys.runner(tenantId, key),
    due_pk: fields.dueAt === undefined ? undefined : duePartition(key),
  }));
}

/** A subscription that has never had to wait has no runner yet, and `change` is given a blank one. */
export async function changeRunner(
  table: Table,
  { tenantId, key, tenantKey }: SubscriptionRef & { tenantKey: string },
  change: (runner: Runner) => Runner,
): Promise<{ before: Runner; after: Runner }> {
  const blank: Runner = { tenantId, key, tenantKey, expected: [] };
  const read = async (): Promise<Runner> => (await readRunner(table, blank)) ?? blank;
  return (await revise(read, change, (next) => saveRunner(table, next))) ?? { before: blank, after: blank };
}

export function removeRunner(table: Table, { tenantId, key }: SubscriptionRef): Promise<undefined> {
  return table.discard(keys.runner(tenantId, key));
}

/** Returns the share as it was just before the change. */
export async function changeShare(
  table: Table,
  tenantId: string,
  change: (share: Share) => Share,
): Promise<Share> {
  const key = keys.share(tenantId);
  const blank: Share = { holders: [], waiting: [] };
  const read = async (): Promise<Share> => {
    const item = await table.get(key);
    return item ? fieldsOf<Share>(item) : blank;
  };
  const revised = await revise(read, change, (share) => swap(table, share, (next) => ({ ...next, ...key })));
  return revised?.before ?? blank;
}
