import { VERSION } from "../../config/version.ts";
import type { Principal } from "../auth.ts";
import { json } from "../gateway.ts";
import { isReadOnly, isStaff } from "../permissions.ts";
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
      const principal = request.principal as Principal;
      return json(200, {
        kind: principal.kind,
        tenant_key: tenant?.key ?? null,
        tenant_name: tenant?.name ?? null,
        read_only: isReadOnly(principal),
        staff: isStaff(principal),
        expires_at: timeOrNull(principal.token?.expiresAt),
      });
    },
  }),
];
