import { isDeepStrictEqual } from "node:util";
import { randomHex } from "../../functions/model/ids.ts";
import type { Attributes } from "../../functions/store/items.ts";
import type { StreamRecord } from "../../functions/store/stream.ts";
import { STREAM_FILTERS } from "../../functions/store/stream-filters.ts";

/*
 * dynalite has no streams. Here a record is an item of the table itself, stored in one batch with the write that it
 * tells of, so that it survives a kill as that write does. It is deleted once the archiver has had it.
 */
export const STREAM_PARTITION = "local-stream";

/** Lambda's filter patterns, as far as lists of exact values. */
function matches(pattern: object, value: unknown): boolean {
  if (Array.isArray(pattern)) return pattern.includes(value);
  return Object.entries(pattern).every(([name, inner]) => matches(inner, Object(value)[name]));
}

/** Each start of the table begins a new shard, which sorts after the earlier ones. */
export class Shard {
  private readonly id = `shardId-${String(Date.now()).padStart(20, "0")}-${randomHex(8)}`;
  private sequence = 10n ** 20n;
  private lastWrite = Promise.resolve();

  /** The item that holds a write's record, if the write has one and the archiver's filters would pass it. */
  recordOf(OldImage: Attributes | undefined, NewImage: Attributes): Attributes | undefined {
    const Keys = { pk: NewImage.pk, sk: NewImage.sk } as Attributes;
    const SequenceNumber = String(++this.sequence);
    const record: StreamRecord = { dynamodb: { SequenceNumber, Keys, OldImage, NewImage } };
    if (!STREAM_FILTERS.some((filter) => matches(filter, record)) || isDeepStrictEqual(OldImage, NewImage))
      return undefined;
    return {
      pk: { S: STREAM_PARTITION },
      sk: { S: `${this.id}#${SequenceNumber}` },
      shardId: { S: this.id },
      record: { S: JSON.stringify(record) },
    };
  }

  /** One at a time, or a reader could see a record before an earlier one has been stored. */
  inOrder(write: (done: () => void) => void): void {
    this.lastWrite = this.lastWrite.then(() => new Promise(write));
  }
}
