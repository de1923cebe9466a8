import type { ApiContext } from "../api/context.ts";
import type { IngestContext } from "../ingest/ingest.ts";
import { Table } from "../store/table.ts";
import { Telemetry } from "../telemetry/telemetry.ts";
import { Timers } from "../timers/timers.ts";
import type { Runtime } from "./runtime.ts";

/** Inside one request. Any more are queued. */
const MAX_ATTEMPTS_AT_ONCE = 200;

/**
 * What lives for one call of a handler. Nothing read from the table is kept beyond it. Each folder's
 * `context.ts` names the part of this that the folder may use.
 */
export type Invocation = ApiContext & IngestContext;

export function beginInvocation(runtime: Runtime, timeLeftMs: number): Invocation {
  const { aws, config, clock } = runtime;
  const deadlineAt = clock.now() + timeLeftMs;
  const telemetry = new Telemetry(config.env.REKNOCK_INSTANCE, clock, runtime.writeLog);
  return {
    ...runtime,
    table: new Table(aws.dynamodb, config.env.REKNOCK_TABLE, clock, deadlineAt, () => telemetry.throttled()),
    timers: new Timers(aws, config.env, clock),
    telemetry,
    timeLeftMs: () => deadlineAt - clock.now(),
    socketsLeft: MAX_ATTEMPTS_AT_ONCE,
  };
}
