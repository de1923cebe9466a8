import { createRuntime } from "../runtime.ts";
import { workerHandler } from "../worker.ts";

export const handler = workerHandler(createRuntime({ env: process.env }));
