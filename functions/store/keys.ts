import { hash } from "node:crypto";
import { canonicalKey, escapeId } from "../model/ids.ts";
import { isHighVolume } from "../model/tenant.ts";
import type { Timer } from "../model/timer.ts";

export interface Key {
  pk: string;
  sk: string;
}

// A partition takes 1,000 write units a second. These counts are part of the stored format.
const TENANT_SHARDS = 8;
const HIGH_VOLUME_SHARDS = 32;
const STATE_SHARDS = 4;
const DUE_SHARDS = 64;

const PREFIX = {
  tenant: "T",
  token: "K",
  subscription: "S",
  runner: "Q",
  marker: "N",
  /** Only format 1 wrote these. They are still erased with their tenant. */
  rate: "R",
  pastUrl: "U",
  event: "E",
  webhook: "W",
  attempt: "A",
  payload: "D",
  listing: "X",
  jobResults: "L",
  slot: "O",
  job: "J",
  tally: "C",
  idempotency: "I",
  tls: "M",
  format: "F",
  certificate: "P",
  catalogue: "Y",
} as const;

function each(count: number, name: (shard: number) => string): string[] {
  return Array.from({ length: count }, (_, shard) => name(shard));
}

/** Webhook ids, subscription keys and job keys all end in random hex digits. */
function shardOf(randomKey: string, shards: number): number {
  return Number.parseInt(randomKey.slice(-2), 16) % shards;
}

function shardsOf(tenantId: string): number {
  return isHighVolume(tenantId) ? HIGH_VOLUME_SHARDS : TENANT_SHARDS;
}

function sharded(prefix: string, tenantId: string, randomKey: string): string {
  return `${prefix}#${tenantId}#${shardOf(randomKey, shardsOf(tenantId))}`;
}

function allShards(prefix: string, tenantId: string): string[] {
  return each(shardsOf(tenantId), (shard) => `${prefix}#${tenantId}#${shard}`);
}

/** Escaped, because `#` joins an id to the items beside it, and a range of keys ends at `~`. */
export function eventSortKey(eventId: string): string {
  return escapeId(canonicalKey(eventId));
}

/** The partition of the state index that has every tenant's key. */
export const TENANT_DIRECTORY = "tenants";

export const keys = {
  tenant: (tenantKey: string): Key => ({ pk: `${PREFIX.tenant}#${tenantKey}`, sk: "tenant" }),
  token: (scope: string, name: string): Key => ({ pk: `${PREFIX.token}#${scope}`, sk: name }),
  subscription: (tenantId: string, key: string): Key => ({
    pk: `${PREFIX.subscription}#${tenantId}`,
    sk: key,
  }),
  runner: (tenantId: string, key: string): Key => ({ pk: `${PREFIX.runner}#${tenantId}`, sk: key }),
  marker: (tenantId: string, key: string): Key => ({ pk: `${PREFIX.marker}#${tenantId}`, sk: key }),
  share: (tenantId: string): Key => ({ pk: `${PREFIX.runner}#${tenantId}`, sk: "share" }),
  pastUrl: (tenantId: string, key: string, urlVersion: number): Key => ({
    pk: `${PREFIX.pastUrl}#${tenantId}`,
    sk: `${key}#${urlVersion}`,
  }),
  webhook: (tenantId: string, id: string): Key => ({ pk: sharded(PREFIX.webhook, tenantId, id), sk: id }),
  attempt: (tenantId: string, id: string, name: string): Key => ({
    pk: sharded(PREFIX.attempt, tenantId, id),
    sk: `${id}#${name}`,
  }),
  job: (tenantId: string, key: string): Key => ({ pk: `${PREFIX.job}#${tenantId}`, sk: key }),
  tally: (tenantId: string, level: number, from: string): Key => ({
    pk: `${PREFIX.tally}#${tenantId}`,
    sk: `${level}#${from}`,
  }),
  idempotency: (tenantId: string, name: string): Key => ({
    pk: `${PREFIX.idempotency}#${tenantId}`,
    sk: name,
  }),
  tls: (tenantId: string, name: string): Key => ({ pk: `${PREFIX.tls}#${tenantId}`, sk: name }),
  /** Formats, client certificates and the catalogue are the platform's, and belong to no tenant. */
  format: (partition: string, name: string): Key => ({ pk: `${PREFIX.format}#${partition}`, sk: name }),
  certificate: (partition: string, name: string): Key => ({
    pk: `${PREFIX.certificate}#${partition}`,
    sk: name,
  }),
  catalogue: (partition: string, name: string): Key => ({ pk: `${PREFIX.catalogue}#${partition}`, sk: name }),
  jobResults: (tenantId: string, key: string, name: string): Key => ({
    pk: `${PREFIX.jobResults}#${tenantId}`,
    sk: `${key}#${name}`,
  }),
  listing: (tenantId: string, listId: string, sk: string): Key => ({
    pk: sharded(PREFIX.listing, tenantId, listId),
    sk,
  }),
  slot: (tenantId: string, key: string, sequence: string, position: number): Key => ({
    pk: sharded(PREFIX.slot, tenantId, sequence),
    sk: `${key}#${sequence}#${position.toString(16).padStart(14, "0")}`,
  }),
  payload(tenantId: string, eventId: string): Key {
    const { pk, sk } = keys.event(tenantId, eventId);
    return { pk: PREFIX.payload + pk.slice(PREFIX.event.length), sk };
  },
  event(tenantId: string, eventId: string): Key {
    const sk = eventSortKey(eventId);
    return { pk: sharded(PREFIX.event, tenantId, hash("sha256", sk)), sk };
  },
};

export function webhookPartitions(tenantId: string): string[] {
  return allShards(PREFIX.webhook, tenantId);
}

export function listingPartitions(tenantId: string): string[] {
  return allShards(PREFIX.listing, tenantId);
}

/** In the state index, where every tenant's events with one reference come together. */
export function referencePartition(name: string, listId: string): string {
  return `reference#${name}#${shardOf(listId, STATE_SHARDS)}`;
}

export function referencePartitions(name: string): string[] {
  return each(STATE_SHARDS, (shard) => `reference#${name}#${shard}`);
}

/** Everything that a tenant owns. Jobs come last, since the job that erases them is among them. */
export function partitionsOf(tenantId: string): string[] {
  const whole = [
    "token",
    "subscription",
    "tls",
    "runner",
    "marker",
    "pastUrl",
    "rate",
    "idempotency",
    "tally",
    "jobResults",
  ] as const;
  const inShards = ["webhook", "event", "payload", "listing", "slot", "attempt"] as const;
  return [
    ...whole.map((kind) => `${PREFIX[kind]}#${tenantId}`),
    ...inShards.flatMap((kind) => allShards(PREFIX[kind], tenantId)),
    `${PREFIX.job}#${tenantId}`,
  ];
}

/** Failing subscriptions that have work due. `failing.ts` says why they are apart. */
export const FAILING_WITH_WORK = "failing";

export const DUE_PARTITIONS = [...each(DUE_SHARDS, String), FAILING_WITH_WORK];

export function duePartition(randomKey: string): string {
  return String(shardOf(randomKey, DUE_SHARDS));
}

const TIMER_KIND_OF: Record<string, Timer["kind"]> = {
  [PREFIX.webhook]: "webhook",
  [PREFIX.job]: "job",
  [PREFIX.runner]: "runner",
  [PREFIX.marker]: "marker",
  [PREFIX.tls]: "certificate",
  [PREFIX.certificate]: "certificate",
};

/** The timer for an item in the due index. */
export function timerFor({ pk, sk }: Key): Timer {
  const [prefix = "", tenantId = ""] = pk.split("#");
  return { kind: TIMER_KIND_OF[prefix] ?? "subscription", tenantId, key: sk };
}

export function tenantIdOf({ pk }: Key): string {
  return pk.split("#")[1] ?? "";
}

/** A subscription's own partitions, which have the same names in both indexes. */
export function unsentPartition(tenantId: string, subscriptionKey: string, id: string): string {
  return `${tenantId}#${subscriptionKey}#${shardOf(id, STATE_SHARDS)}`;
}

export function unsentPartitions(tenantId: string, subscriptionKey: string): string[] {
  return each(STATE_SHARDS, (shard) => `${tenantId}#${subscriptionKey}#${shard}`);
}
