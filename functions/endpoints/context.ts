import type { Config } from "../config/config.ts";
import type { Clock } from "../model/time.ts";
import type { Keyring } from "../secrets/keyring.ts";
import type { Table } from "../store/table.ts";
import type { Telemetry } from "../telemetry/telemetry.ts";
import type { Timers } from "../timers/timers.ts";

/** What it takes to keep an endpoint's record. It cannot make requests. */
export interface EndpointContext {
  config: Config;
  clock: Clock;
  table: Table;
  timers: Timers;
  telemetry: Telemetry;
  keyring: Keyring;
}
