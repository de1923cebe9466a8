import type { IdRange } from "../model/ids.ts";
import type { Counted } from "../model/tally.ts";
import type { Webhook, WebhookStatus } from "../model/webhook.ts";
import { unsentPartition, unsentPartitions } from "./keys.ts";
import { STATE_INDEX } from "./schema.ts";
import { mergeById, pageSizeFor } from "./streams.ts";
import type { Table } from "./table.ts";

/** `waiting` covers retries and their attempts alike, so that going between them does not move an index key. */
export type UnsentGroup = "waiting" | "held" | "failed";

/** A webhook that succeeds at once never enters the index, so a healthy one pays nothing for it. */
export function unsentKeys(webhook: Webhook): { state_pk?: string; state_sk?: string } {
  if (webhook.status === "sent" || webhook.fresh) return {};
  const group: UnsentGroup = webhook.status === "failed" ? "failed" : webhook.held ? "held" : "waiting";
  return {
    state_pk: unsentPartition(webhook.tenantId, webhook.subscriptionKey, webhook.id),
    state_sk: `${group}#${webhook.id}`,
  };
}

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
