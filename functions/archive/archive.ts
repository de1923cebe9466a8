import { gzipSync } from "node:zlib";
import { together } from "../async/together.ts";
import { formatTime } from "../model/time.ts";
import {
  type Ending,
  endingsIn,
  readCheckpoint,
  type StreamRecord,
  saveCheckpoint,
} from "../store/stream.ts";
import type { ArchiveContext } from "./context.ts";
import { lineOf } from "./line.ts";

/*
 * Lambda hands over each shard of the table's stream in order, and repeats what may not have been done, not always
 * cut into the same batches. A shard's objects form a chain, so each ending is in one of them all the same:
 *
 *   endings     1 2 3 4 5 6 7 8 9
 *   objects     [1-----4][5---7][8     named after its first ending, and never replaced
 *   checkpoint         4               the chain is known to reach this far
 *
 * A crash after "5" was stored leaves the checkpoint at 4. Whoever comes next also begins at 5, finds that name
 * taken, learns from the object that it ends at 7, and goes on from 8.
 */

/** Before compression. With a group of the largest payloads on top, it still fits the smallest function. */
const FULL_OBJECT_BYTES = 16 * 1024 * 1024;
const GROUP_SIZE = 25;

export interface Batch {
  shardId: string;
  records: StreamRecord[];
}

function dayOf({ finishedAt }: Ending): string {
  return formatTime(finishedAt).slice(0, "2026-05-05".length);
}

/** The lines of as many of the first endings as go into one object. */
async function leadingLines(call: ArchiveContext, endings: Ending[], day: string): Promise<Buffer[]> {
  const otherDay = endings.findIndex((ending) => dayOf(ending) !== day);
  const sameDay = otherDay < 0 ? endings : endings.slice(0, otherDay);
  const lines: Buffer[] = [];
  for (let bytes = 0; lines.length < sameDay.length && bytes < FULL_OBJECT_BYTES; ) {
    const group = sameDay.slice(lines.length, lines.length + GROUP_SIZE);
    for (const line of await together(group.map((ending) => lineOf(call, ending)))) {
      lines.push(line);
      bytes += line.length;
    }
  }
  return lines;
}

/** Adds the link that begins with the first of `endings`, or finds it there. Returns where it ends. */
async function extendChain(call: ArchiveContext, shardId: string, endings: Ending[]): Promise<string> {
  const first = endings[0] as Ending;
  const day = dayOf(first);
  const lines = await leadingLines(call, endings, day);
  const last = endings[lines.length - 1] as Ending;
  const key = `${call.settings.prefix}day=${day}/${shardId}-${first.position}.jsonl.gz`;
  const through = await call.bucket.createOnce(key, gzipSync(Buffer.concat(lines)), last.position);
  call.telemetry.log("archive", { key });
  return through;
}

/** Returns once every webhook that finished in the batch is in the bucket. If it throws, Lambda tries again. */
export async function archiveBatch(call: ArchiveContext, { shardId, records }: Batch): Promise<void> {
  const endings = endingsIn(records);
  if (endings.length === 0) return;
  let through = await readCheckpoint(call.table, shardId);
  for (;;) {
    const left = endings.filter(({ position }) => position > through);
    if (left.length === 0) return;
    through = await extendChain(call, shardId, left);
    await saveCheckpoint(call.table, shardId, through, call.clock.now());
  }
}
