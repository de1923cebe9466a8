import { apiHandler } from "../api.ts";
import { createRuntime } from "../runtime.ts";

export const handler = apiHandler(createRuntime({ env: process.env }));
