import type { Answer } from "../functions/api/answers/index.ts";
import { type Query, withQuery } from "./router.ts";
import { type Ending, endSession, session, visitedTenant } from "./session.ts";

export type Endpoint = Answer<"Subscription">;
export type Webhook = Answer<"Webhook">;
export type Attempt = Answer<"Attempt">;
export type Format = Answer<"Format">;
export type { Answer };

export const ENDPOINTS = "/v1/webhook-subscriptions";
export const endpointPath = (endpoint: Endpoint): string => `${ENDPOINTS}/${endpoint.subscription_key}`;

export const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

const BASE = location.pathname.replace(/\/\w+\/?$/, "");
/** For a command that is run elsewhere. */
export const API_URL = location.origin + BASE;
/** API Gateway gives up at 30 s. */
const TIMEOUT_MS = 35_000;

/** `status` is 0 if no answer came. `body` is absent if the answer was not one of the API's own. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly body?: Answer<"Error">,
  ) {
    super(body?.description);
  }
}

function errorBody(text: string): Answer<"Error"> | undefined {
  return text.startsWith('{"code"') ? JSON.parse(text) : undefined;
}

const ENDINGS: Record<string, Ending> = { "has expired": "expired", "was revoked": "revoked" };

const OF_ONE_TENANT = /^\/v1\/(webhook-subscriptions|webhooks|events|stats|jobs|formats|destinations)\b/;

function addressOf(path: string): URL {
  const url = new URL(BASE + path, location.href);
  if (visitedTenant && OF_ONE_TENANT.test(path) && !url.searchParams.has("tenant_key"))
    url.searchParams.set("tenant_key", visitedTenant);
  return url;
}

/** The keys of changes whose outcome is unknown. Asking again reuses the key, and so has one effect. */
const unsettled = new Map<string, string>();

export async function requestText(
  method: string,
  path: string,
  body?: object,
  extraHeaders: Record<string, string> = {},
): Promise<string> {
  const json = JSON.stringify(body);
  const intent = `${path} ${json}`;
  const headers = new Headers({ ...extraHeaders, authorization: `Bearer ${session.token}` });
  if (body) headers.set("content-type", "application/json");
  if (method === "POST") {
    const key = unsettled.get(intent) ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
    unsettled.set(intent, key);
    headers.set("idempotency-key", key);
  }
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const { status, text } = await fetch(addressOf(path), { method, headers, body: json, signal })
    .then(async (response) => ({ status: response.status, text: await response.text() }))
    .catch(() => Promise.reject(new Refusal(0)));
  if (method === "POST" && status < 500) unsettled.delete(intent);
  if (status === 401) endSession(ENDINGS[errorBody(text)?.errors?.[0]?.message ?? ""] ?? "invalid");
  if (status >= 400) throw new Refusal(status, errorBody(text));
  return text;
}

export async function request<T>(method: string, path: string, body?: object): Promise<T> {
  return JSON.parse((await requestText(method, path, body)) || "null");
}

export function get<T>(path: string, query: Query = {}): Promise<T> {
  return request("GET", withQuery(path, query));
}

/** Undefined in place of a 404. */
export function orMissing<T>(answer: Promise<T>): Promise<T | undefined> {
  return answer.catch((error: Refusal) => (error.status === 404 ? undefined : Promise.reject(error)));
}

export async function listEndpoints(): Promise<Endpoint[]> {
  return (await get<Answer<"SubscriptionList">>(ENDPOINTS)).data;
}

export const readEndpoint = (key: string): Promise<Endpoint> => get(`${ENDPOINTS}/${key}`);

/** A 412 if someone has changed it since `endpoint` was read. */
export async function updateEndpoint(endpoint: Endpoint, changes: object): Promise<Endpoint> {
  return JSON.parse(
    await requestText("PATCH", endpointPath(endpoint), changes, { "if-match": `"${endpoint.version}"` }),
  );
}

/** With no `since`, every dead event that is outstanding. */
export function recover(endpointKey: string, since?: string): Promise<Answer<"NewJob">> {
  return request("POST", `${ENDPOINTS}/${endpointKey}/recover`, { since });
}

/** In the query, since an id or a reference may hold what a path cannot. */
export function findEvents(query: Query): Promise<Answer<"EventList">> {
  return get("/v1/events", query);
}

export function listWebhooks(query: Query): Promise<Answer<"WebhookList">> {
  return get("/v1/webhooks", { ...query, include_data: "false" });
}

export async function listAttempts({ webhook_key }: Webhook): Promise<Attempt[]> {
  return (await get<Answer<"AttemptList">>(`/v1/webhooks/${webhook_key}/attempts`)).data;
}

export async function readSecret(endpoint: Endpoint): Promise<string> {
  return (await get<Answer<"Secrets">>(`${endpointPath(endpoint)}/secret`)).secret;
}

export const readFormat = (key: string): Promise<Format> => get(`/v1/formats/${key}`);

export async function listFormats(): Promise<Format[]> {
  return (await get<Answer<"FormatList">>("/v1/formats")).data;
}
