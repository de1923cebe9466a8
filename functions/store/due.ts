import type { Arrival } from "../model/runner.ts";
import type { SubscriptionRef } from "../model/subscription.ts";
import type { Timer } from "../model/timer.ts";
import { ALL_RANKS } from "./failing.ts";
import { FAILING_WITH_WORK, timerFor, unsentPartitions } from "./keys.ts";
import { DUE_INDEX } from "./schema.ts";
import { merge, pageSizeFor, take } from "./streams.ts";
import type { Table } from "./table.ts";

export interface Due {
  timer: Timer;
  dueAt: number;
}

/** These are sorted by rank, and have their time in `held`. Few are there for longer than a moment. */
async function failingDue(table: Table, from: number, to: number): Promise<Due[]> {
  const query = { index: DUE_INDEX, partition: FAILING_WITH_WORK, ...ALL_RANKS, pageSize: 500 };
  return (await take(table.query(query)))
    .map((item) => ({ timer: timerFor(item), dueAt: item.held as number }))
    .filter(({ dueAt }) => dueAt >= from && dueAt <= to)
    .sort((a, b) => a.dueAt - b.dueAt);
}

/** One of the shards that the sweep reads, most overdue first. */
export async function* scanDue(
  table: Table,
  partition: string,
  from: number,
  to: number,
): AsyncGenerator<Due> {
  if (partition === FAILING_WITH_WORK) return yield* await failingDue(table, from, to);
  for await (const item of table.query({ index: DUE_INDEX, partition, from, to, pageSize: 500 })) {
    yield { timer: timerFor(item), dueAt: item.dueAt as number };
  }
}

/** An endpoint's retries, and the ends of its holds, soonest first. The index lags, so these are candidates. */
export function scanEndpointDue(
  table: Table,
  { tenantId, key }: SubscriptionRef,
  expect: number,
): AsyncGenerator<Arrival> {
  const partitions = unsentPartitions(tenantId, key);
  const query = {
    index: DUE_INDEX,
    from: 0,
    to: Number.MAX_SAFE_INTEGER,
    pageSize: pageSizeFor(expect, partitions.length),
  };
  async function* shard(partition: string): AsyncGenerator<Arrival> {
    for await (const item of table.query({ ...query, partition }))
      yield { id: item.sk, dueAt: item.dueAt as number };
  }
  return merge(partitions.map(shard), (a, b) => a.dueAt < b.dueAt);
}
