import * as z from "zod";
import { invalid } from "../../requests/errors.ts";
import {
  decodePosition,
  directoryPage,
  nextPosition,
  tenantKey,
  tenantKeyPrefix,
} from "../../requests/fields.ts";
import { validate } from "../../requests/validate.ts";
import { listTenants } from "../../store/tenant-directory.ts";
import { deleteTenant, putTenant } from "../../tenants/manage.ts";
import { json } from "../gateway.ts";
import { type Route, route } from "../route.ts";
import { tenantView } from "../views.ts";

const ONE = { path: "/v1/tenants/{tenant_key}", access: "admin" } as const;

export const tenantRoutes: Route[] = [
  route({
    method: "GET",
    path: "/v1/tenants",
    operationId: "listTenants",
    summary: "List tenants",
    access: "admin",
    query: z.strictObject({
      prefix: tenantKeyPrefix.optional().describe("The start of their keys, in any letter case."),
      ...directoryPage,
    }),
    answers: { 200: "TenantList" },
    async handle(call, { query }) {
      const { tenants, after } = await listTenants(call.table, {
        prefix: query.prefix,
        after: decodePosition(query.cursor),
        size: query.page_size,
      });
      return json(200, {
        data: tenants.map((tenant) => tenantView(tenant, call.clock.now())),
        pagination: nextPosition(after),
      });
    },
  }),
  route({
    ...ONE,
    method: "PUT",
    operationId: "putTenant",
    summary: "Create or rename a tenant",
    body: z.strictObject({
      name: z.string().trim().max(256).nullish(),
      high_volume: z
        .boolean()
        .optional()
        .describe("For over 4,000 webhooks a second. It is fixed when the tenant is created."),
    }),
    answers: { 200: "Tenant", 201: "Tenant" },
    async handle(call, { param, body }) {
      const key = validate(tenantKey, param("tenant_key"), "tenant_key");
      const put = await putTenant(call, key, { name: body.name, highVolume: body.high_volume });
      if (!put) throw invalid("high_volume", "is fixed when a tenant is created");
      return json(put.created ? 201 : 200, tenantView(put.tenant, call.clock.now()));
    },
  }),
  route({
    ...ONE,
    method: "GET",
    operationId: "getTenant",
    summary: "Get a tenant",
    answers: { 200: "Tenant" },
    handle: async (call, request) => json(200, tenantView(await request.tenant(), call.clock.now())),
  }),
  route({
    ...ONE,
    method: "DELETE",
    operationId: "deleteTenant",
    summary: "Delete a tenant and erase its data",
    answers: { 204: null },
    async handle(call, request) {
      validate(tenantKey, request.param("tenant_key"), "tenant_key");
      await deleteTenant(call, await request.tenant());
      return { status: 204 };
    },
  }),
];
