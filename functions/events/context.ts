import type { Config } from "../config/config.ts";
import type { Clock } from "../model/time.ts";
import type { Table } from "../store/table.ts";

/** What it takes to look after an event and its webhooks. It cannot make requests, or arm timers. */
export interface EventContext {
  config: Config;
  clock: Clock;
  table: Table;
}
