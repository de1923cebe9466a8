import * as z from "zod";
import { formatTime, SECOND_MS } from "../../model/time.ts";
import { ApiError } from "../../requests/errors.ts";
import { changeTenant } from "../../store/tenants.ts";
import { listTokens, PUBLISH_SCOPE, readToken, removeToken } from "../../store/tokens.ts";
import { audit } from "../../telemetry/telemetry.ts";
import { issueToken } from "../auth.ts";
import type { ApiContext } from "../context.ts";
import { type GatewayRequest, json } from "../gateway.ts";
import { type Route, type RouteRequest, route } from "../route.ts";
import { tokenView } from "../views.ts";

/** Tenant tokens and publish tokens have the same three routes. */
function routesFor(kind: "tenant" | "publish", path: string, noun: string): Route[] {
  async function ownerOf(
    request: RouteRequest<unknown, unknown>,
  ): Promise<{ scope: string; tenantKey?: string }> {
    if (kind === "publish") return { scope: PUBLISH_SCOPE };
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

function baseUrl(call: ApiContext, gateway: GatewayRequest): string {
  return call.config.publicUrl ?? `https://${gateway.requestContext.domainName}`;
}

const PORTAL_LINKS = { path: "/v1/tenants/{tenant_key}/portal-links", access: "admin" } as const;

export const tokenRoutes: Route[] = [
  ...routesFor("tenant", "/v1/tenants/{tenant_key}/tokens", "TenantToken"),
  ...routesFor("publish", "/v1/publish-tokens", "PublishToken"),
  route({
    ...PORTAL_LINKS,
    method: "POST",
    operationId: "createPortalLink",
    summary: "Create an expiring link to the portal",
    body: z.strictObject({
      expires_in: z.int().min(1).max(86_400).default(3600).describe("Seconds."),
      read_only: z.boolean().default(false),
      actor: z
        .string()
        .trim()
        .max(256)
        .nullish()
        .describe("Who it is for, as the audit log should name them."),
    }),
    answers: { 201: "PortalLink" },
    async handle(call, request) {
      const { expires_in, read_only: readOnly, actor } = request.body;
      const { id: scope, key: tenantKey, portalEpoch } = await request.tenant();
      const expiresAt = call.clock.now() + expires_in * SECOND_MS;
      const fields = { scope, tenantKey, portalEpoch, expiresAt, readOnly, actor: actor ?? undefined };
      const { token, text } = await issueToken(call, { kind: "portal", ...fields });
      audit(call, "token.created", {
        kind: "portal",
        tenant: tenantKey,
        token_id: token.id,
        for: token.actor,
      });
      // A fragment is never sent to a server, so it reaches no access log.
      const url = `${baseUrl(call, request.gateway)}/portal#token=${text}`;
      return json(201, { url, token: text, expires_at: formatTime(expiresAt) });
    },
  }),
  route({
    ...PORTAL_LINKS,
    method: "DELETE",
    operationId: "revokePortalLinks",
    summary: "Revoke all of a tenant's portal links",
    answers: { 204: null },
    async handle(call, request) {
      const tenant = await request.tenant();
      await changeTenant(call.table, tenant, (current) => ({
        ...current,
        portalEpoch: current.portalEpoch + 1,
      }));
      audit(call, "token.revoked", { kind: "portal", tenant: tenant.key });
      return { status: 204 };
    },
  }),
];
