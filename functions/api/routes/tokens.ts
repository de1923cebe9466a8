import { ApiError } from "../../requests/errors.ts";
import { listTokens, PLATFORM_SCOPE, readToken, removeToken } from "../../store/tokens.ts";
import { audit } from "../../telemetry/telemetry.ts";
import { issueToken } from "../auth.ts";
import { json } from "../gateway.ts";
import { type Route, type RouteRequest, route } from "../route.ts";
import { tokenView } from "../views.ts";

/** Tokens that last until they are revoked have the same three routes. */
function routesFor(kind: "tenant" | "publish" | "support", path: string, noun: string): Route[] {
  async function ownerOf(
    request: RouteRequest<unknown, unknown>,
  ): Promise<{ scope: string; tenantKey?: string }> {
    if (kind !== "tenant") return { scope: PLATFORM_SCOPE };
    const { id: tenantId, key } = await request.tenant();
    return { scope: tenantId, tenantKey: key };
  }
  return [
    route({
      method: "POST",
      path,
      operationId: `create${noun}`,
      summary: `Create a ${kind} token`,
      access: "admin",
      answers: { 201: "NewToken" },
      async handle(call, request) {
        const { token, text } = await issueToken(call, { kind, ...(await ownerOf(request)) });
        audit(call, "token.created", { kind, tenant: token.tenantKey, token_id: token.id });
        return json(201, { ...tokenView(token), token: text });
      },
    }),
    route({
      method: "GET",
      path,
      operationId: `list${noun}s`,
      summary: `List ${kind} tokens`,
      access: "admin",
      answers: { 200: "TokenList" },
      async handle(call, request) {
        const tokens = await listTokens(call.table, kind, (await ownerOf(request)).scope);
        return json(200, { data: tokens.map(tokenView) });
      },
    }),
    route({
      method: "DELETE",
      path: `${path}/{token_id}`,
      operationId: `delete${noun}`,
      summary: `Revoke a ${kind} token`,
      access: "admin",
      answers: { 204: null },
      async handle(call, request) {
        const { scope } = await ownerOf(request);
        const id = request.param("token_id").toLowerCase();
        const token = /^[0-9a-f]{16}$/.test(id) && (await readToken(call.table, { kind, scope, id }));
        if (!token) throw new ApiError("tokenNotFound");
        await removeToken(call.table, token);
        audit(call, "token.revoked", { kind, tenant: token.tenantKey, token_id: id });
        return { status: 204 };
      },
    }),
  ];
}

export const tokenRoutes: Route[] = [
  ...routesFor("tenant", "/v1/tenants/{tenant_key}/tokens", "TenantToken"),
  ...routesFor("publish", "/v1/publish-tokens", "PublishToken"),
  ...routesFor("support", "/v1/support-tokens", "SupportToken"),
];
