import type { EndpointContext } from "../endpoints/context.ts";

export type CatalogueContext = Pick<EndpointContext, "clock" | "config" | "table" | "telemetry">;
