import type { Config } from "../config/config.ts";
import type { Clock } from "../model/time.ts";
import type { Table } from "../store/table.ts";
import type { Telemetry } from "../telemetry/telemetry.ts";
import type { Timers } from "../timers/timers.ts";

/** What listing and counting need of an invocation. */
export interface HistoryContext {
  config: Config;
  clock: Clock;
  table: Table;
  timers: Timers;
  telemetry: Telemetry;
  timeLeftMs(): number;
}
