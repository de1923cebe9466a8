import { stringify } from "../../client/index.ts";
import { MAX_BATCH_EVENTS } from "../../functions/requests/event-schemas.ts";
import type { Entry } from "./entries.ts";

/** The API's 2 MiB, less the braces around the list. */
const MAX_BATCH_BYTES = 2 * 1024 * 1024 - 64;
/** A slow pipe's events go out after this long, in a batch that is not full. */
const MAX_WAIT_MS = 200;

export interface Pipeline {
  concurrency: number;
  /** Returns the entries as they then stand. */
  send(entries: Entry[]): Promise<Entry[]>;
  /** Hears of each batch that was sent, in the order of the input. */
  report(entries: Entry[]): Promise<void>;
}

/** Sends entries in batches, a few at once. The first failure ends it, and is thrown once all is quiet. */
export async function sendInBatches(
  entries: AsyncIterable<Entry>,
  stopReading: () => void,
  { concurrency, send, report }: Pipeline,
): Promise<void> {
  const underWay: Promise<void>[] = [];
  let reported = Promise.resolve();
  let failure: { error: unknown } | undefined;
  let batch: Entry[] = [];
  let bytes = 0;
  let timer: NodeJS.Timeout | undefined;

  function fail(error: unknown): Entry[] {
    failure ??= { error };
    stopReading();
    return [];
  }

  function flush(): void {
    clearTimeout(timer);
    if (batch.length === 0 || failure) return;
    const sending = send(batch).catch(fail);
    reported = reported.then(() => sending).then(report);
    underWay.push(reported);
    batch = [];
    bytes = 0;
  }

  try {
    for await (const entry of entries) {
      const entryBytes = "event" in entry ? Buffer.byteLength(stringify(entry.event)) + 1 : 0;
      if (bytes + entryBytes > MAX_BATCH_BYTES) flush();
      while (underWay.length >= concurrency) await underWay.shift();
      if (failure) break;
      bytes += entryBytes;
      if (batch.push(entry) === 1) timer = setTimeout(flush, MAX_WAIT_MS);
      if (batch.length === MAX_BATCH_EVENTS) flush();
    }
  } catch (error) {
    fail(error);
  }
  flush();
  await reported;
  if (failure) throw failure.error;
}
