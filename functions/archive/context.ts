import type { Config } from "../config/config.ts";
import type { Clock } from "../model/time.ts";
import type { Table } from "../store/table.ts";
import type { Telemetry } from "../telemetry/telemetry.ts";
import type { Bucket } from "./bucket.ts";
import type { Destinations } from "./destinations.ts";
import type { ArchiveSettings } from "./settings.ts";

export interface ArchiveContext {
  config: Config;
  table: Table;
  clock: Clock;
  telemetry: Telemetry;
  settings: ArchiveSettings;
  bucket: Bucket;
  destinations: Destinations;
}
