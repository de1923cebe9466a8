import type { SubscriptionRef } from "../model/subscription.ts";
import { duePartition, FAILING_WITH_WORK, tenantIdOf } from "./keys.ts";
import { DUE_INDEX } from "./schema.ts";
import { merge } from "./streams.ts";
import type { Table } from "./table.ts";

/*
 * A subscription's place in the state index lists it by status, and its place in the due index is free unless it has
 * work in its outbox. So a failing one is listed there, with its rank as `dueAt`, by the write that makes it fail.
 * While it also has work, it is in a partition that the sweep reads too, and that work's time is in `held`: the index
 * carries that attribute, and a subscription has no other use for it.
 */
const SHARDS = 4;
const IDLE_PARTITIONS = Array.from({ length: SHARDS }, (_, shard) => `failing#${shard}`);

export const ALL_RANKS = { from: 0, to: Number.MAX_SAFE_INTEGER };

export function dueAttributes(key: string, dueAt: number | undefined, rank: number | undefined): object {
  if (rank === undefined) return dueAt === undefined ? {} : { dueAt, due_pk: duePartition(key) };
  const due_pk = dueAt === undefined ? IDLE_PARTITIONS[rank % SHARDS] : FAILING_WITH_WORK;
  return { dueAt: rank, due_pk, held: dueAt };
}

export interface Ranked extends SubscriptionRef {
  rank: number;
}

function compare(a: Omit<Ranked, "tenantId">, b: Omit<Ranked, "tenantId">): number {
  return a.rank - b.rank || Number(a.key > b.key) - Number(a.key < b.key);
}

/** Candidates from every tenant, worst first. */
export async function listFailing(
  table: Table,
  { after, size }: { after?: Omit<Ranked, "tenantId">; size: number },
): Promise<Ranked[]> {
  const query = { index: DUE_INDEX, ...ALL_RANKS, from: after?.rank ?? 0, pageSize: size + 2 };
  async function* shard(partition: string): AsyncGenerator<Ranked> {
    for await (const item of table.query({ ...query, partition }))
      yield { tenantId: tenantIdOf(item), key: item.sk, rank: item.dueAt as number };
  }
  const found = new Map<string, Ranked>();
  let lastRank: number | undefined;
  for await (const one of merge(
    [...IDLE_PARTITIONS, FAILING_WITH_WORK].map(shard),
    (a, b) => a.rank < b.rank,
  )) {
    // The index keeps those of one rank in no order, so they are read together.
    if (found.size >= size && one.rank !== lastRank) break;
    lastRank = one.rank;
    if (!after || compare(one, after) > 0) found.set(one.key, one);
  }
  return [...found.values()].sort(compare).slice(0, size);
}

/** How far the search for subscriptions that format 1 left failing has come. */
export interface Backfill {
  /** Counts through the statuses. */
  pass: number;
  after?: string;
}

const BACKFILL = { pk: "V#backfill", sk: "failing" };

export async function readBackfill(table: Table): Promise<Backfill> {
  const { pass = 0, after } = ((await table.get(BACKFILL)) ?? {}) as Partial<Backfill>;
  return { pass, after };
}

/** It needs no condition: one that lands late only has some of the search done again. */
export async function saveBackfill(table: Table, backfill: Backfill): Promise<void> {
  await table.put({ ...BACKFILL, ...backfill });
}
