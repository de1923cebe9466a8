import type { Config } from "../config/config.ts";
import type { Clock } from "../model/time.ts";
import type { Telemetry } from "../telemetry/telemetry.ts";
import type { Sender } from "./http/sender.ts";

/** What it takes to send to any type of destination. */
export interface DestinationContext {
  config: Config;
  clock: Clock;
  sender: Pick<Sender, "send">;
  telemetry: Telemetry;
}
