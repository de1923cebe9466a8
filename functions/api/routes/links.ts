import * as z from "zod";
import { together } from "../../async/together.ts";
import { formatTime, SECOND_MS } from "../../model/time.ts";
import { isExpired } from "../../model/webhook.ts";
import { changeTenant } from "../../store/tenants.ts";
import { listTokens, PLATFORM_SCOPE, removeToken, type Token } from "../../store/tokens.ts";
import { audit } from "../../telemetry/telemetry.ts";
import { issueToken, type Principal } from "../auth.ts";
import type { ApiContext } from "../context.ts";
import { json, type Reply } from "../gateway.ts";
import { isReadOnly } from "../permissions.ts";
import { type Route, type RouteRequest, route } from "../route.ts";

const linkRequest = z.strictObject({
  expires_in: z.int().min(1).max(86_400).default(3600).describe("Seconds."),
  read_only: z.boolean().default(false).describe("Always so, if the token that asks is read-only."),
  actor: z.string().trim().max(256).nullish().describe("Who it is for, as the audit log should name them."),
});

type LinkRequest = z.output<typeof linkRequest>;
type Terms = Pick<Token, "readOnly" | "actor" | "issuers"> & { expiresAt: number };

/** A link that the admin did not ask for has the rights, the life and the actor of the token that did. */
function termsOf(call: ApiContext, asked: LinkRequest, principal: Principal | undefined): Terms {
  const expiresAt = call.clock.now() + asked.expires_in * SECOND_MS;
  const actor = asked.actor || undefined;
  if (!principal?.token) return { expiresAt, readOnly: asked.read_only, actor };
  const { kind, scope, id, issuers = [], ...issuer } = principal.token;
  return {
    expiresAt: Math.min(expiresAt, issuer.expiresAt ?? expiresAt),
    readOnly: asked.read_only || isReadOnly(principal),
    actor: issuer.actor ?? [kind, id, actor].filter(Boolean).join(":"),
    issuers: [...issuers, { kind, scope, id }],
  };
}

async function openLink(
  call: ApiContext,
  { body, principal, gateway }: RouteRequest<unknown, LinkRequest>,
  fields: Pick<Token, "scope" | "tenantKey" | "portalEpoch"> & { kind: "portal" | "console" },
): Promise<Reply> {
  const terms = termsOf(call, body, principal);
  const { token, text } = await issueToken(call, { ...fields, ...terms });
  const { kind, tenantKey: tenant, readOnly: read_only } = token;
  audit(call, "token.created", { kind, tenant, token_id: token.id, for: token.actor, read_only });
  const base = call.config.publicUrl ?? `https://${gateway.requestContext.domainName}`;
  // A fragment is never sent to a server, so it reaches no access log.
  const url = `${base}/${kind}#token=${text}`;
  return json(201, { url, token: text, expires_at: formatTime(terms.expiresAt), read_only });
}

const PORTAL_LINKS = { path: "/v1/tenants/{tenant_key}/portal-links", access: "admin" } as const;
const CONSOLE_LINKS = { path: "/v1/console-links", access: "admin" } as const;

export const linkRoutes: Route[] = [
  route({
    ...PORTAL_LINKS,
    method: "POST",
    operationId: "createPortalLink",
    summary: "Create an expiring link to the portal",
    opens: "portal",
    body: linkRequest,
    answers: { 201: "PortalLink" },
    async handle(call, request) {
      const { id: scope, key: tenantKey, portalEpoch } = await request.tenant();
      return openLink(call, request, { kind: "portal", scope, tenantKey, portalEpoch });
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
  route({
    ...CONSOLE_LINKS,
    method: "POST",
    operationId: "createConsoleLink",
    summary: "Create an expiring link to the console",
    opens: "console",
    body: linkRequest,
    answers: { 201: "ConsoleLink" },
    handle: (call, request) => openLink(call, request, { kind: "console", scope: PLATFORM_SCOPE }),
  }),
  route({
    ...CONSOLE_LINKS,
    method: "DELETE",
    operationId: "revokeConsoleLinks",
    summary: "Revoke all console links, and the portal links that they opened",
    answers: { 204: null },
    async handle(call) {
      const links = await listTokens(call.table, "console", PLATFORM_SCOPE);
      const live = links.filter((link) => !isExpired(link, call.clock.now()));
      await together(live.map((link) => removeToken(call.table, link)));
      audit(call, "token.revoked", { kind: "console" });
      return { status: 204 };
    },
  }),
];
