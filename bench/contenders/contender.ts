import type { GatewayResponse } from "../../functions/api/gateway.ts";
import { gatewayEvent } from "../../local/gateway.ts";
import type { Cloud } from "../harness/cloud.ts";
import type { PublishRequest } from "../harness/events.ts";
import type { Invoked } from "../harness/host.ts";
import type { Hosted } from "../harness/hosted.ts";

export interface Contender {
  name: string;
  /** Makes a tenant with one subscription for each URL. */
  addTenant(tenantKey: string, urls: string[]): Promise<void>;
  publish(request: PublishRequest): Promise<unknown>;
  setDelay(delayMs: number): void;
  /** Resolves once every attempt that was started has been recorded. */
  settled(): Promise<void>;
  /** Lets time pass with no request. */
  idle(ms: number): Promise<void>;
  /** Does the work that its deliveries have left for later, if they leave any. */
  finishUp?(): Promise<void>;
  /** Of the processes that its user would pay for. */
  cpuMs(): Promise<number>;
  close(): Promise<void>;
}

export interface Serverless extends Contender {
  cloud: Cloud;
  api: Hosted;
  worker: Hosted;
  /** Another copy of the API function, as after a cold start. */
  startApi(): Hosted;
  publish(request: PublishRequest, api?: Hosted): Promise<Invoked<GatewayResponse>>;
}

export interface ApiRequest {
  method?: string;
  path: string;
  body?: string;
  headers?: Record<string, string>;
}

export class Refused extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** Throws if the request, or any event in it, was refused: a figure must not count work that was not done. */
export async function callApi(
  api: Hosted,
  token: string,
  request: ApiRequest,
): Promise<Invoked<GatewayResponse>> {
  const { method = "POST", path, body = "" } = request;
  const headers = {
    authorization: `Bearer ${token}`,
    "content-type": "application/json",
    ...request.headers,
  };
  const invoked = await api.invoke<GatewayResponse>(
    gatewayEvent({ method, target: path, headers, body: Buffer.from(body) }),
  );
  const { statusCode = 200, body: answer = "" } = invoked.result;
  if (statusCode >= 300 || answer.includes('{"error":{"code"'))
    throw new Refused(statusCode, `${method} ${path} answered ${statusCode}: ${answer.slice(0, 300)}`);
  return invoked;
}
