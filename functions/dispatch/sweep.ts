import { together } from "../async/together.ts";
import { DAY_MS, MINUTE_MS, SECOND_MS } from "../model/time.ts";
import { type Due, scanDue } from "../store/due.ts";
import { DUE_PARTITIONS } from "../store/keys.ts";
import { METRICS } from "../telemetry/metrics.ts";
import type { DispatchContext } from "./context.ts";
import { LongTimers } from "./long-timers.ts";

export interface SweepRequest {
  /** Also arms what falls due this soon. Eight days covers every timer there is. */
  horizonSeconds?: number;
  /** From the answer of a sweep that ran out of time. */
  resumeFrom?: number;
}

export interface SweepResult {
  armed: number;
  /** Set if it ran out of time. An ordinary sweep need not go on: the next begins with the most overdue. */
  resumeFrom?: number;
}

const CHUNK_SIZE = 100;
const RESERVE_MS = 15 * SECOND_MS;

interface ShardResult extends SweepResult {
  oldestDueAt?: number;
}

function hasTime(call: DispatchContext): boolean {
  return call.timeLeftMs() >= RESERVE_MS;
}

async function sweepShard(
  call: DispatchContext,
  shard: AsyncIterable<Due>,
  longTimers: LongTimers,
): Promise<ShardResult> {
  const result: ShardResult = { armed: 0 };
  const chunk: Due[] = [];
  const armChunk = async (): Promise<void> => {
    result.armed += chunk.length;
    // A marker that is not due yet is found only after a restart or a restore, which may have cut attempts short.
    const timeFor = ({ timer, dueAt }: Due): number =>
      timer.kind === "marker" ? Math.min(dueAt, call.clock.now()) : dueAt;
    await together(chunk.splice(0).map((due) => call.timers.arm(due.timer, timeFor(due))));
  };
  for await (const due of shard) {
    const isLong = longTimers.includes(due);
    // What is due sooner must not wait for Scheduler.
    if (isLong) await armChunk();
    if (!(isLong ? await longTimers.arm(due) : hasTime(call))) {
      result.resumeFrom = due.dueAt;
      break;
    }
    result.oldestDueAt ??= due.dueAt;
    if (isLong) result.armed++;
    else if (chunk.push(due) >= CHUNK_SIZE) await armChunk();
  }
  await armChunk();
  return result;
}

/**
 * Arms a timer for whatever is overdue. It keeps no state and makes no HTTP requests. An endpoint's backlog is one
 * item here, its runner, which is never overdue on the endpoint's account. So any lateness is Reknock's own.
 */
export async function sweep(
  call: DispatchContext,
  { horizonSeconds = 0, resumeFrom = 0 }: SweepRequest,
): Promise<SweepResult> {
  const now = call.clock.now();
  const { paused } = call.config;
  // While paused, a runner only keeps its events from expiring, which a few times a day is enough for.
  const resting = paused && now % (DAY_MS / 8) >= 10 * MINUTE_MS;
  const until = now + horizonSeconds * SECOND_MS;
  const longTimers = new LongTimers(call, () => hasTime(call));
  const shards = resting
    ? []
    : await together(
        DUE_PARTITIONS.map((shard) =>
          sweepShard(call, scanDue(call.table, shard, resumeFrom, until), longTimers),
        ),
      );
  const oldestDueAt = paused ? now : Math.min(now, ...shards.map((shard) => shard.oldestDueAt ?? now));
  const unfinished = shards.flatMap((shard) => shard.resumeFrom ?? []);
  const result = {
    armed: shards.reduce((sum, shard) => sum + shard.armed, 0),
    resumeFrom: unfinished.length > 0 ? Math.min(...unfinished) : undefined,
  };
  call.telemetry.count(METRICS.oldestOverdueSeconds, Math.floor((now - oldestDueAt) / SECOND_MS));
  call.telemetry.log("sweep", result);
  return result;
}
