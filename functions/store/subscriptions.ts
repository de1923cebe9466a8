import { failingRankOf } from "../model/failing.ts";
import {
  dueAtOf,
  type Subscription,
  type SubscriptionRef,
  type SubscriptionStatus,
  TOMBSTONE_KEPT_MS,
} from "../model/subscription.ts";
import { EVERYTHING } from "./expressions.ts";
import { dueAttributes } from "./failing.ts";
import { upgradeSubscription } from "./format-1.ts";
import { decodedOnce, fieldsOf } from "./items.ts";
import { keys, tenantIdOf } from "./keys.ts";
import { swap } from "./revisions.ts";
import { STATE_INDEX } from "./schema.ts";
import { merge, take } from "./streams.ts";
import type { Table } from "./table.ts";

/** Format 1's items have partitions to themselves, so that they can be found without reading all the others. */
const STATUS_PARTITION = {
  current: (status: SubscriptionStatus): string => `status#${status}`,
  format1: (status: SubscriptionStatus): string => `subscriptions#${status}`,
};

const fromItem = decodedOnce(
  ({ dueAt, held, rule, ...fields }): Subscription =>
    fields.load
      ? { ...fieldsOf<Subscription>(fields), rule: rule && JSON.parse(rule as string) }
      : upgradeSubscription(fields),
);

/** Tombstones too. */
export async function readSubscriptionRecord(
  table: Table,
  ref: SubscriptionRef,
): Promise<Subscription | undefined> {
  const item = await table.get(keys.subscription(ref.tenantId, ref.key));
  return item && fromItem(item);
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
  return swap(table, subscription, (next) => ({
    ...next,
    // As text, since DynamoDB refuses numbers that JSON allows, such as 1e-200.
    rule: JSON.stringify(next.rule),
    ...keys.subscription(tenantId, key),
    ...dueAttributes(key, dueAtOf(next), failingRankOf(next)),
    ...(deleted ? {} : { state_pk: STATUS_PARTITION.current(status), state_sk: `${tenantKey}#${key}` }),
  }));
}

/** Those that a tenant has, or has had since `since`. */
export async function listSubscriptionKeys(table: Table, tenantId: string, since: number): Promise<string[]> {
  const partition = keys.subscription(tenantId, "").pk;
  const items = await take(
    table.query({ partition, ...EVERYTHING, pageSize: 100, only: ["sk", "expiresAt"] }),
  );
  return items.flatMap(({ sk, expiresAt }) => (Number(expiresAt) < since + TOMBSTONE_KEPT_MS ? [] : sk));
}

export interface Listed extends SubscriptionRef {
  tenantKey: string;
  /** Give it as `after` to go on from here. */
  position: string;
}

interface Page {
  after?: string;
  size: number;
}

async function* scanStatus(table: Table, partition: string, page: Page): AsyncGenerator<Listed> {
  const from = page.after ? `${page.after}!` : EVERYTHING.from;
  const query = { index: STATE_INDEX, partition, ...EVERYTHING, from, pageSize: page.size };
  for await (const item of table.query(query)) {
    const tenantKey = item.tenantKey as string;
    yield { tenantId: tenantIdOf(item), key: item.sk, tenantKey, position: `${tenantKey}#${item.sk}` };
  }
}

/** Candidates from every tenant, in order of tenant. */
export async function listByStatus(table: Table, status: SubscriptionStatus, page: Page): Promise<Listed[]> {
  const scans = Object.values(STATUS_PARTITION).map((partition) =>
    scanStatus(table, partition(status), page),
  );
  const listed: Listed[] = [];
  for await (const one of merge(scans, (a, b) => a.position < b.position)) {
    // While the index lags, one that has just been upgraded is in both.
    if (one.position !== listed.at(-1)?.position && listed.push(one) === page.size) break;
  }
  return listed;
}

/** Only those that are still stored as format 1 left them. */
export function listFormat1ByStatus(table: Table, status: SubscriptionStatus, page: Page): Promise<Listed[]> {
  return take(scanStatus(table, STATUS_PARTITION.format1(status), page), page.size);
}
