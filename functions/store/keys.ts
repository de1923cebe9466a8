import { hash } from "node:crypto";
import { canonicalKey } from "../model/ids.ts";
import type { Timer } from "../model/timer.ts";

export interface Key {
  pk: string;
  sk: string;
}

// A partition takes 1,000 write units a second. These counts are part of the stored format.
const TENANT_SHARDS = 8;
const STATE_SHARDS = 4;
const DUE_SHARDS = 64;

const PREFIX = {
  tenant: "T",
  token: "K",
  subscription: "S",
  rate: "R",
  event: "E",
  webhook: "W",
  attempt: "A",
  job: "J",
  tally: "C",
  idempotency: "I",
} as const;

function each(count: number, name: (shard: number) => string): string[] {
  return Array.from({ length: count }, (_, shard) => name(shard));
}

/** Webhook ids, subscription keys and job keys all end in random hex digits. */
function shardOf(randomKey: string, shards: number): number {
  return Number.parseInt(randomKey.slice(-2), 16) % shards;
}

function sharded(prefix: string, space: string, randomKey: string): string {
  return `${prefix}#${space}#${shardOf(randomKey, TENANT_SHARDS)}`;
}

function allShards(prefix: string, space: string): string[] {
  return each(TENANT_SHARDS, (shard) => `${prefix}#${space}#${shard}`);
}

export const keys = {
  tenant: (tenantKey: string): Key => ({ pk: `${PREFIX.tenant}#${tenantKey}`, sk: "tenant" }),
  token: (scope: string, name: string): Key => ({ pk: `${PREFIX.token}#${scope}`, sk: name }),
  subscription: (space: string, key: string): Key => ({ pk: `${PREFIX.subscription}#${space}`, sk: key }),
  rate: (space: string, name: string): Key => ({ pk: `${PREFIX.rate}#${space}`, sk: name }),
  webhook: (space: string, id: string): Key => ({ pk: sharded(PREFIX.webhook, space, id), sk: id }),
  attempt: (space: string, id: string, name: string): Key => ({
    pk: sharded(PREFIX.attempt, space, id),
    sk: `${id}#${name}`,
  }),
  job: (space: string, key: string): Key => ({ pk: `${PREFIX.job}#${space}`, sk: key }),
  tally: (space: string, level: number, from: string): Key => ({
    pk: `${PREFIX.tally}#${space}`,
    sk: `${level}#${from}`,
  }),
  idempotency: (space: string, name: string): Key => ({ pk: `${PREFIX.idempotency}#${space}`, sk: name }),
  event(space: string, eventId: string): Key {
    const sk = canonicalKey(eventId);
    return { pk: sharded(PREFIX.event, space, hash("sha256", sk)), sk };
  },
};

export function webhookPartitions(space: string): string[] {
  return allShards(PREFIX.webhook, space);
}

/** Everything that a tenant owns. Jobs come last, since the job that erases them is among them. */
export function partitionsOf(space: string): string[] {
  const { token, subscription, rate, idempotency, tally, webhook, event, attempt, job } = PREFIX;
  return [
    ...[token, subscription, rate, idempotency, tally].map((prefix) => `${prefix}#${space}`),
    ...[webhook, event, attempt].flatMap((prefix) => allShards(prefix, space)),
    `${job}#${space}`,
  ];
}

export const DUE_PARTITIONS = each(DUE_SHARDS, String);

export function duePartition(randomKey: string): string {
  return String(shardOf(randomKey, DUE_SHARDS));
}

/** The timer for an item in the due index. */
export function timerFor({ pk, sk }: Key): Timer {
  const [prefix, space = ""] = pk.split("#");
  const kind = prefix === PREFIX.webhook ? "webhook" : prefix === PREFIX.job ? "job" : "subscription";
  return { kind, space, key: sk };
}

export function spaceOf({ pk }: Key): string {
  return pk.split("#")[1] ?? "";
}

export function troublePartition(space: string, subscriptionKey: string, id: string): string {
  return `${space}#${subscriptionKey}#${shardOf(id, STATE_SHARDS)}`;
}

export function troublePartitions(space: string, subscriptionKey: string): string[] {
  return each(STATE_SHARDS, (shard) => `${space}#${subscriptionKey}#${shard}`);
}
