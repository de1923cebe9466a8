import * as z from "zod";
import { canonicalKey } from "../model/ids.ts";
import type { Tenant } from "../model/tenant.ts";
import { ApiError } from "../requests/errors.ts";
import { anyTenantKey } from "../requests/fields.ts";
import { requireTenant } from "../requests/lookups.ts";
import { parseSettings, validate } from "../requests/validate.ts";
import { authenticate, bearerOf, type Principal } from "./auth.ts";
import { readBody } from "./body.ts";
import type { ApiContext } from "./context.ts";
import { asApiError } from "./faults.ts";
import {
  type GatewayRequest,
  type GatewayResponse,
  json,
  type Reply,
  readQuery,
  toResponse,
} from "./gateway.ts";
import type { Route } from "./route.ts";
import { ROUTES } from "./routes/index.ts";

const NOTHING = z.strictObject({});

const ERROR_HEADERS: Record<number, Reply["headers"]> = {
  401: { "www-authenticate": "Bearer" },
  503: { "retry-after": "1" },
};

const PATTERNS = ROUTES.map((route) => {
  const source = route.path.replaceAll(".", "\\.").replace(/\{(\w+)\}/g, "(?<$1>[^/]+)");
  return { route, pattern: new RegExp(`^${source}/?$`) };
});

/** `rawPath` arrives decoded, so it is not decoded again. */
function match({
  rawPath,
  requestContext,
}: GatewayRequest): { route: Route; params: Record<string, string> } | Reply {
  const method = requestContext.http.method === "HEAD" ? "GET" : requestContext.http.method;
  const found = PATTERNS.find(({ route, pattern }) => route.method === method && pattern.test(rawPath));
  if (found) return { route: found.route, params: found.pattern.exec(rawPath)?.groups ?? {} };
  const allow = [
    ...new Set(PATTERNS.filter(({ pattern }) => pattern.test(rawPath)).map(({ route }) => route.method)),
  ].join(", ");
  if (!allow) throw new ApiError("routeNotFound");
  return { ...json(405, new ApiError("methodNotAllowed", allow).body), headers: { allow } };
}

async function authorize(call: ApiContext, route: Route, bearer: string): Promise<Principal> {
  const principal = await authenticate(call, bearer);
  const role = principal.kind === "portal" ? "tenant" : principal.kind;
  const changesOrReveals = route.method !== "GET" || route.revealsSecret;
  if ((role !== "admin" && role !== route.access) || (principal.token?.readOnly && changesOrReveals)) {
    throw new ApiError("forbidden");
  }
  return principal;
}

async function bodyFor(call: ApiContext, route: Route, gateway: GatewayRequest): Promise<unknown> {
  if (route.method === "GET") return undefined;
  const text = readBody(gateway);
  if (route.read) return route.read(call, text);
  return validate(route.body ?? NOTHING, parseSettings(text));
}

async function respond(call: ApiContext, gateway: GatewayRequest): Promise<Reply> {
  const matched = match(gateway);
  if (!("route" in matched)) return matched;
  const { route, params } = matched;
  const param = (name: string): string => canonicalKey(params[name]?.trim() ?? "");
  if (route.access === "public") {
    const tenant = (): Promise<Tenant> => Promise.reject(new ApiError("forbidden"));
    return route.handle(call, {
      gateway,
      query: {},
      body: undefined,
      param,
      tenant,
      hasTenant: false,
      readOnly: true,
    });
  }

  // Side by side, so a publish reads its token and its tenant in one request. The token's verdict comes first.
  const authorizing = authorize(call, route, bearerOf(gateway));
  const reading = bodyFor(call, route, gateway);
  await Promise.allSettled([authorizing, reading]);
  const principal = await authorizing;

  const given = readQuery(gateway);
  const { tenant_key, ...others } = given;
  const named = route.access === "tenant" ? tenant_key : params.tenant_key;
  if (principal.tenant && named !== undefined && canonicalKey(named.trim()) !== principal.tenant.key) {
    throw new ApiError("otherTenant");
  }
  const query = validate(route.query ?? NOTHING, route.access === "tenant" ? others : given, "query");
  const tenant = async (): Promise<Tenant> =>
    principal.tenant ?? requireTenant(call, validate(anyTenantKey, named, "tenant_key"));
  const hasTenant = principal.tenant !== undefined || named !== undefined;
  const readOnly = principal.token?.readOnly === true;
  return route.handle(call, {
    gateway,
    principal,
    query,
    body: await reading,
    param,
    tenant,
    hasTenant,
    readOnly,
  });
}

/** Any request gives an answer or one of our own errors. */
export async function handleRequest(call: ApiContext, gateway: GatewayRequest): Promise<GatewayResponse> {
  try {
    return toResponse(gateway, await respond(call, gateway));
  } catch (thrown) {
    const { status, body } = asApiError(call, "request", thrown);
    return toResponse(gateway, { ...json(status, body), headers: ERROR_HEADERS[status] });
  }
}
