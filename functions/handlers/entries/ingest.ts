import { ingestHandler } from "../ingest.ts";
import { createRuntime } from "../runtime.ts";

export const handler = ingestHandler(createRuntime({ env: process.env }));
