import {
  dueAtOf,
  type Subscription,
  type SubscriptionRef,
  type SubscriptionStatus,
} from "../model/subscription.ts";
import { EVERYTHING } from "./expressions.ts";
import { upgradeSubscription } from "./format-1.ts";
import { fieldsOf } from "./items.ts";
import { duePartition, keys, tenantIdOf } from "./keys.ts";
import { swap } from "./revisions.ts";
import { STATE_INDEX } from "./schema.ts";
import { take } from "./streams.ts";
import type { Table } from "./table.ts";

/** Tombstones too. */
export async function readSubscriptionRecord(
  table: Table,
  ref: SubscriptionRef,
): Promise<Subscription | undefined> {
  const item = await table.get(keys.subscription(ref.tenantId, ref.key));
  if (!item) return undefined;
  const { dueAt, rule, ...fields } = item;
  if (!item.load) return upgradeSubscription(fields);
  return { ...fieldsOf<Subscription>(fields), rule: rule && JSON.parse(rule as string) };
}

export async function readSubscription(
  table: Table,
  tenantId: string,
  key: string,
): Promise<Subscription | undefined> {
  const subscription = await readSubscriptionRecord(table, { tenantId, key });
  return subscription?.deleted ? undefined : subscription;
}

export function saveSubscription(
  table: Table,
  subscription: Subscription,
): Promise<Subscription | undefined> {
  const { tenantId, key, tenantKey, status, deleted } = subscription;
  const dueAt = dueAtOf(subscription);
  return swap(table, subscription, (next) => ({
    ...next,
    // As text, since DynamoDB refuses numbers that JSON allows, such as 1e-200.
    rule: JSON.stringify(next.rule),
    ...keys.subscription(tenantId, key),
    ...(dueAt === undefined ? {} : { dueAt, due_pk: duePartition(key) }),
    ...(deleted ? {} : { state_pk: `subscriptions#${status}`, state_sk: `${tenantKey}#${key}` }),
  }));
}

export interface Listed extends SubscriptionRef {
  tenantKey: string;
  /** Give it as `after` to go on from here. */
  position: string;
}

/** Candidates from every tenant, in order of tenant. */
export async function listByStatus(
  table: Table,
  status: SubscriptionStatus,
  page: { after?: string; size: number },
): Promise<Listed[]> {
  const from = page.after ? `${page.after}!` : EVERYTHING.from;
  const query = {
    index: STATE_INDEX,
    partition: `subscriptions#${status}`,
    ...EVERYTHING,
    from,
    pageSize: page.size,
  };
  return (await take(table.query(query), page.size)).map((item) => {
    const tenantKey = item.tenantKey as string;
    return { tenantId: tenantIdOf(item), key: item.sk, tenantKey, position: `${tenantKey}#${item.sk}` };
  });
}
