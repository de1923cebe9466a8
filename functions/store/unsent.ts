import { ALL_IDS, type IdRange } from "../model/ids.ts";
import type { SubscriptionRef } from "../model/subscription.ts";
import type { Counted } from "../model/tally.ts";
import type { WebhookStatus } from "../model/webhook.ts";
import { unsentPartitions } from "./keys.ts";
import { STATE_INDEX } from "./schema.ts";
import { mergeById, pageSizeFor } from "./streams.ts";
import type { Table } from "./table.ts";

/** `waiting` is a retry or its attempt, `held` is in the endpoint's queue, and `blocked` is behind another of its ordering key. */
export const QUEUED_GROUPS = ["held", "blocked"] as const;
export const OPEN_GROUPS = ["waiting", ...QUEUED_GROUPS] as const;
/** Where an outstanding webhook can be: it is open, or a dead letter that is neither recovered nor cancelled. */
export const OUTSTANDING_GROUPS = [...OPEN_GROUPS, "failed"] as const;
export const FAILED_GROUPS = ["failed", "recovered", "cancelled"] as const;
export const ALL_GROUPS = [...OPEN_GROUPS, ...FAILED_GROUPS] as const;
export type UnsentGroup = (typeof ALL_GROUPS)[number];

export interface Unsent extends Counted {
  group: UnsentGroup;
  expiresAt?: number;
  /** Not known of a dead letter that format 1 stored. */
  outstanding?: boolean;
}

/**
 * The index's attributes cannot be added to, so whether a webhook is outstanding is told by the end of its key. Open
 * ones nearly all are, and have the key that format 1 gave them.
 */
export function unsentKey(group: UnsentGroup, id: string, outstanding: boolean | undefined): string {
  const ending = outstanding === false ? "#-" : outstanding && group === "failed" ? "#+" : "";
  return `${group}#${id}${ending}`;
}

function outstandingIn(group: UnsentGroup, key: string): boolean | undefined {
  if (group === "recovered" || group === "cancelled") return false;
  return key.endsWith("#-") ? false : key.endsWith("#+") || group !== "failed" || undefined;
}

export interface UnsentScan {
  tenantId: string;
  subscriptionKeys: string[];
  groups: readonly UnsentGroup[];
  range: IdRange;
  newestFirst?: boolean;
  /** About how many rows the caller will read. */
  expect: number;
}

/** In order of creation, each once. The index lags, so these are candidates: the row itself decides. */
export async function* scanUnsent(table: Table, scan: UnsentScan): AsyncGenerator<Unsent> {
  const { tenantId, range, newestFirst } = scan;
  async function* shard(
    subscriptionKey: string,
    group: UnsentGroup,
    partition: string,
    pageSize: number,
  ): AsyncGenerator<Unsent> {
    const ends = { from: `${group}#${range.from}`, to: `${group}#${range.to}` };
    for await (const item of table.query({ index: STATE_INDEX, partition, ...ends, newestFirst, pageSize })) {
      if (item.sk === range.to) continue;
      const { eventType, status, expiresAt } = item as typeof item & {
        eventType: string;
        status: WebhookStatus;
        expiresAt?: number;
      };
      yield {
        id: item.sk,
        subscriptionKey,
        eventType,
        status,
        group,
        expiresAt,
        outstanding: outstandingIn(group, item.indexKey as string),
      };
    }
  }
  const streams = scan.subscriptionKeys.flatMap((subscriptionKey) => {
    const partitions = unsentPartitions(tenantId, subscriptionKey);
    const pageSize = pageSizeFor(scan.expect, partitions.length);
    return scan.groups.flatMap((group) =>
      partitions.map((partition) => shard(subscriptionKey, group, partition, pageSize)),
    );
  });
  let lastId = "";
  for await (const row of mergeById(streams, newestFirst)) {
    // A lagging index can show one webhook in two places.
    if (row.id !== lastId) yield row;
    lastId = row.id;
  }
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
