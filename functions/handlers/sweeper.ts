import { type SweepRequest, type SweepResult, sweep } from "../dispatch/sweep.ts";
import { type Handler, lambda } from "./lambda.ts";
import type { Runtime } from "./runtime.ts";

/** The rule's own event has neither of the request's fields, which makes it an ordinary sweep. */
export function sweeperHandler(runtime: Runtime): Handler<SweepRequest, SweepResult> {
  return lambda(runtime, sweep);
}
