import type { GatewayRequest, GatewayResponse } from "../api/gateway.ts";
import { handleRequest } from "../api/router.ts";
import { type Handler, lambda } from "./lambda.ts";
import type { Runtime } from "./runtime.ts";

export function apiHandler(runtime: Runtime): Handler<GatewayRequest, GatewayResponse> {
  return lambda(runtime, handleRequest);
}
