import type { IdRange } from "../model/ids.ts";
import type { Counted } from "../model/tally.ts";
import type { Webhook, WebhookStatus } from "../model/webhook.ts";
import { troublePartition, troublePartitions } from "./keys.ts";
import { STATE_INDEX } from "./schema.ts";
import { mergeById, pageSizeFor } from "./streams.ts";
import type { Table } from "./table.ts";

/** `waiting` covers retries and their attempts alike, so that going between them does not move an index key. */
export type Trouble = "waiting" | "held" | "failed";

/** A webhook that succeeds at once never enters the index, so a healthy one pays nothing for it. */
export function troubleKeys(webhook: Webhook): { state_pk?: string; state_sk?: string } {
  if (webhook.status === "sent" || webhook.fresh) return {};
  const trouble: Trouble = webhook.status === "failed" ? "failed" : webhook.held ? "held" : "waiting";
  return {
    state_pk: troublePartition(webhook.space, webhook.subscriptionKey, webhook.id),
    state_sk: `${trouble}#${webhook.id}`,
  };
}

export interface TroubleScan {
  space: string;
  subscriptionKeys: string[];
  troubles: Trouble[];
  range: IdRange;
  newestFirst?: boolean;
  /** About how many rows the caller will read. */
  expect: number;
}

/** In order of creation. The index lags, so these are candidates: the row itself decides. */
export function scanTrouble(
  table: Table,
  scan: TroubleScan,
): AsyncGenerator<Counted & { expiresAt?: number }> {
  const { space, range, newestFirst } = scan;
  async function* shard(
    subscriptionKey: string,
    trouble: Trouble,
    partition: string,
    pageSize: number,
  ): AsyncGenerator<Counted & { expiresAt?: number }> {
    const ends = { from: `${trouble}#${range.from}`, to: `${trouble}#${range.to}` };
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
    const partitions = troublePartitions(space, subscriptionKey);
    const pageSize = pageSizeFor(scan.expect, partitions.length);
    return scan.troubles.flatMap((trouble) =>
      partitions.map((partition) => shard(subscriptionKey, trouble, partition, pageSize)),
    );
  });
  return mergeById(streams, newestFirst);
}
