import { createRuntime } from "../runtime.ts";
import { sweeperHandler } from "../sweeper.ts";

export const handler = sweeperHandler(createRuntime({ env: process.env }));
