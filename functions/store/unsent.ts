import { ALL_IDS, type IdRange } from "../model/ids.ts";
import type { SubscriptionRef } from "../model/subscription.ts";
import type { Counted } from "../model/tally.ts";
import type { WebhookStatus } from "../model/webhook.ts";
import { unsentPartitions } from "./keys.ts";
import { STATE_INDEX } from "./schema.ts";
import { mergeById, pageSizeFor } from "./streams.ts";
import type { Table } from "./table.ts";

/** `waiting` is a retry or its attempt, and `held` is anything in the endpoint's queue. */
export type UnsentGroup = "waiting" | "held" | "failed";

export interface UnsentScan {
  tenantId: string;
  subscriptionKeys: string[];
  groups: UnsentGroup[];
  range: IdRange;
  newestFirst?: boolean;
  /** About how many rows the caller will read. */
  expect: number;
}

/** In order of creation. The index lags, so these are candidates: the row itself decides. */
export function scanUnsent(table: Table, scan: UnsentScan): AsyncGenerator<Counted & { expiresAt?: number }> {
  const { tenantId, range, newestFirst } = scan;
  async function* shard(
    subscriptionKey: string,
    group: UnsentGroup,
    partition: string,
    pageSize: number,
  ): AsyncGenerator<Counted & { expiresAt?: number }> {
    const ends = { from: `${group}#${range.from}`, to: `${group}#${range.to}` };
    for await (const item of table.query({ index: STATE_INDEX, partition, ...ends, newestFirst, pageSize })) {
      if (item.sk === range.to) continue;
      const { eventType, status, expiresAt } = item as typeof item & {
        eventType: string;
        status: WebhookStatus;
        expiresAt?: number;
      };
      yield { id: item.sk, subscriptionKey, eventType, status, expiresAt };
    }
  }
  const streams = scan.subscriptionKeys.flatMap((subscriptionKey) => {
    const partitions = unsentPartitions(tenantId, subscriptionKey);
    const pageSize = pageSizeFor(scan.expect, partitions.length);
    return scan.groups.flatMap((group) =>
      partitions.map((partition) => shard(subscriptionKey, group, partition, pageSize)),
    );
  });
  return mergeById(streams, newestFirst);
}

/** One subscription's candidates, from the id `from` on. */
export function scanEndpoint(
  table: Table,
  { tenantId, key }: SubscriptionRef,
  {
    groups,
    from = ALL_IDS.from,
    ...scan
  }: Pick<UnsentScan, "groups" | "expect" | "newestFirst"> & { from?: string },
): AsyncGenerator<Counted> {
  return scanUnsent(table, {
    ...scan,
    tenantId,
    subscriptionKeys: [key],
    groups,
    range: { ...ALL_IDS, from },
  });
}
