import { BATCH_RECORDS } from "../functions/archive/settings.ts";
import { together } from "../functions/async/together.ts";
import type { ArchiverEvent } from "../functions/handlers/archiver.ts";
import { EVERYTHING } from "../functions/store/expressions.ts";
import type { Item } from "../functions/store/items.ts";
import type { Table } from "../functions/store/table.ts";
import { LAMBDA_PAYLOAD_BYTES } from "./gateway.ts";
import { STREAM_PARTITION } from "./stand-ins/stream.ts";

export interface StreamBatch {
  event: ArchiverEvent;
  /** Until this is called, `next` gives the same records again. */
  acknowledge(): Promise<unknown>;
}

/** Lambda's DynamoDB event source: a shard's records in order, a batch at a time, again until the function succeeds. */
export class StreamSource {
  constructor(
    private readonly table: Table,
    private readonly invoke: (event: ArchiverEvent) => Promise<unknown>,
  ) {}

  async next(): Promise<StreamBatch | undefined> {
    const items: Item[] = [];
    let bytes = 0;
    for await (const item of this.table.query({
      partition: STREAM_PARTITION,
      ...EVERYTHING,
      pageSize: 500,
    })) {
      bytes += Buffer.byteLength(item.record as string);
      const isFull = items.length === BATCH_RECORDS || bytes > LAMBDA_PAYLOAD_BYTES;
      if (isFull || (items[0] && items[0].shardId !== item.shardId)) break;
      items.push(item);
    }
    if (!items[0]) return undefined;
    return {
      event: {
        shardId: items[0].shardId as string,
        Records: items.map(({ record }) => JSON.parse(record as string)),
      },
      acknowledge: () => together(items.map(this.table.discard)),
    };
  }

  /** Hands over all that the stream has. */
  async drain(): Promise<void> {
    for (let batch = await this.next(); batch; batch = await this.next()) {
      await this.invoke(batch.event);
      await batch.acknowledge();
    }
  }
}
