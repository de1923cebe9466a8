import { archiveBatch } from "../archive/archive.ts";
import { Bucket } from "../archive/bucket.ts";
import { Destinations } from "../archive/destinations.ts";
import type { ArchiveSettings } from "../archive/settings.ts";
import { type StreamRecord, writeHeartbeat } from "../store/stream.ts";
import { type Handler, lambda } from "./lambda.ts";
import type { Runtime } from "./runtime.ts";

/** From the rule, or from the stream. Lambda names the shard only if the event source has a tumbling window. */
export interface ArchiverEvent {
  heartbeat?: true;
  shardId?: string;
  Records?: StreamRecord[];
}

/** With a tumbling window, Lambda takes an answer that has no `state` for a failure. */
export interface ArchiverAnswer {
  state: Record<string, never>;
}

export function archiverHandler(
  runtime: Runtime,
  settings: ArchiveSettings,
): Handler<ArchiverEvent, ArchiverAnswer> {
  const lasting = {
    settings,
    bucket: new Bucket(runtime.aws, settings.bucket),
    destinations: new Destinations(),
  };
  return lambda(runtime, async (call, { heartbeat, shardId, Records = [] }) => {
    if (heartbeat) await writeHeartbeat(call.table, call.clock.now());
    else if (shardId) await archiveBatch({ ...call, ...lasting }, { shardId, records: Records });
    else
      throw new Error("The event names no shard. The archiver's event source must have a tumbling window.");
    return { state: {} };
  });
}
