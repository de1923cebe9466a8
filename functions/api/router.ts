import * as z from "zod";
import { once } from "../async/once.ts";
import { canonicalKey } from "../model/ids.ts";
import { ApiError } from "../requests/errors.ts";
import { anyTenantKey } from "../requests/fields.ts";
import { requireTenant } from "../requests/lookups.ts";
import { parseSettings, validate } from "../requests/validate.ts";
import { audit } from "../telemetry/telemetry.ts";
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
import { fillPath, type Params, patternOf, resolveParams } from "./paths.ts";
import { isStaff, mayCall, seesSecrets } from "./permissions.ts";
import type { Route } from "./route.ts";
import { publishRoutes } from "./routes/publish.ts";

const NOTHING = z.strictObject({});
const MAX_LOGGED_LENGTH = 256;

const ERROR_HEADERS: Record<number, Reply["headers"]> = {
  401: { "www-authenticate": "Bearer" },
  503: { "retry-after": "1" },
};

function withPatterns(routes: Route[]): { route: Route; pattern: RegExp }[] {
  return routes.map((route) => ({ route, pattern: patternOf(route.path) }));
}

// The other routes are most of the code, and a process that only publishes never loads them.
const PUBLISHING = withPatterns(publishRoutes);
const allRoutes = once(async () => withPatterns((await import("./routes/index.ts")).ROUTES));

/** `rawPath` arrives decoded, so it is not decoded again. */
async function match({
  rawPath,
  requestContext,
}: GatewayRequest): Promise<{ route: Route; inPath: Params } | Reply> {
  const method = requestContext.http.method === "HEAD" ? "GET" : requestContext.http.method;
  const fits = ({ route, pattern }: (typeof PUBLISHING)[number]): boolean =>
    route.method === method && pattern.test(rawPath);
  const found = PUBLISHING.find(fits) ?? (await allRoutes()).find(fits);
  if (found) return { route: found.route, inPath: found.pattern.exec(rawPath)?.groups ?? {} };
  const atPath = (await allRoutes()).filter(({ pattern }) => pattern.test(rawPath));
  const allow = [...new Set(atPath.map(({ route }) => route.method))].join(", ");
  if (!allow) throw new ApiError("routeNotFound");
  return { ...json(405, new ApiError("methodNotAllowed", allow).body), headers: { allow } };
}

async function authorize(call: ApiContext, route: Route, bearer: string): Promise<Principal> {
  const principal = await authenticate(call, bearer);
  if (!mayCall(principal, route)) throw new ApiError("forbidden");
  return principal;
}

async function bodyFor(call: ApiContext, route: Route, gateway: GatewayRequest): Promise<unknown> {
  if (route.method === "GET") return undefined;
  const text = readBody(gateway);
  if (route.read) return route.read(call, text);
  return validate(route.body ?? NOTHING, parseSettings(text));
}

/** Of a search it keeps the filters' names, since a value may be a reference that is erased later. */
function auditRead(
  call: ApiContext,
  route: Route,
  path: string,
  tenant: string | undefined,
  query: Params,
): void {
  audit(call, "support.read", {
    operation: route.operationId,
    path: path.slice(0, MAX_LOGGED_LENGTH),
    tenant: tenant?.slice(0, MAX_LOGGED_LENGTH),
    filters: Object.keys(query).join(" ") || undefined,
  });
}

async function respond(call: ApiContext, gateway: GatewayRequest): Promise<Reply> {
  const matched = await match(gateway);
  if (!("route" in matched)) return matched;
  const { route, inPath } = matched;
  if (route.access === "public") {
    return route.handle(call, {
      gateway,
      query: {},
      body: undefined,
      param: (name) => inPath[name] ?? "",
      tenant: () => Promise.reject(new ApiError("forbidden")),
      hasTenant: false,
      readOnly: true,
    });
  }

  // Side by side, so a publish reads its token and its tenant in one request. The token's verdict comes first.
  const authorizing = authorize(call, route, bearerOf(gateway));
  const reading = bodyFor(call, route, gateway);
  await Promise.allSettled([authorizing, reading]);
  const principal = await authorizing;

  const { params, query: given } = resolveParams(inPath, readQuery(gateway));
  const { tenant_key, ...others } = given;
  const named = params.tenant_key ?? (route.access === "tenant" ? tenant_key : undefined);
  if (principal.tenant && named !== undefined && canonicalKey(named.trim()) !== principal.tenant.key) {
    throw new ApiError("otherTenant");
  }
  const query = validate(route.query ?? NOTHING, route.access === "tenant" ? others : given, "query");
  const rawPath = fillPath(route.path, params);
  if (route.method === "GET" && isStaff(principal))
    auditRead(call, route, rawPath, principal.tenant?.key ?? named, others);
  return route.handle(call, {
    // An Idempotency-Key is tied to the path, which must therefore say what a `-` stood for.
    gateway: { ...gateway, rawPath },
    principal,
    query,
    body: await reading,
    param: (name) => params[name] ?? "",
    tenant: async () => principal.tenant ?? requireTenant(call, validate(anyTenantKey, named, "tenant_key")),
    hasTenant: principal.tenant !== undefined || named !== undefined,
    readOnly: !seesSecrets(principal),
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
