import { VERSION } from "../../config/version.ts";
import { json } from "../gateway.ts";
import { type Route, route } from "../route.ts";
import { timeOrNull } from "../views.ts";

export const metaRoutes: Route[] = [
  route({
    method: "GET",
    path: "/health",
    operationId: "getHealth",
    summary: "Check that the API answers",
    access: "public",
    answers: { 200: "Health" },
    handle: (call) => json(200, { status: "ok", version: VERSION, paused: call.config.paused }),
  }),
  route({
    method: "GET",
    path: "/v1/me",
    operationId: "getIdentity",
    summary: "Describe the token in use",
    access: "tenant",
    answers: { 200: "Identity" },
    async handle(_call, request) {
      const tenant = request.hasTenant ? await request.tenant() : undefined;
      return json(200, {
        kind: request.principal?.kind,
        tenant_key: tenant?.key ?? null,
        tenant_name: tenant?.name ?? null,
        read_only: request.principal?.token?.readOnly === true,
        expires_at: timeOrNull(request.principal?.token?.expiresAt),
      });
    },
  }),
];
