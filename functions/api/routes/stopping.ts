import * as z from "zod";
import { startCancellation, stopEvent } from "../../jobs/cancel.ts";
import { countCancellable } from "../../jobs/cancel-dry-run.ts";
import { ALL_IDS, canonicalKey, intersect, newWebhookId } from "../../model/ids.ts";
import { INDEFINITELY } from "../../model/time.ts";
import { ApiError, invalid } from "../../requests/errors.ts";
import {
  anyTenantKey,
  createdBetween,
  eventType,
  time,
  writtenEventId,
  writtenReference,
} from "../../requests/fields.ts";
import { requireEvent, requireTenant } from "../../requests/lookups.ts";
import { audit } from "../../telemetry/telemetry.ts";
import { pauseTenant } from "../../tenants/pause.ts";
import { json } from "../gateway.ts";
import { type Route, route } from "../route.ts";
import { tenantView, timeOrNull } from "../views.ts";

// The platform's ways to stop webhooks: for a while, for good, or with their data.

const MAX_EVENT_IDS = 1000;
const DESK = { access: "admin", desk: true } as const;
const PAUSE = { ...DESK, path: "/v1/tenants/{tenant_key}/pause" } as const;

const cancellationRequest = z.strictObject({
  tenant_key: anyTenantKey.nullish().describe("Without it, every tenant's."),
  event_ids: z.array(writtenEventId).min(1).max(MAX_EVENT_IDS).nullish(),
  reference: writtenReference.nullish(),
  event_type: eventType.nullish(),
  created_after: time("start").nullish(),
  created_before: time("end").nullish(),
  dry_run: z.boolean().default(false).describe("Only count them."),
});

export const stoppingRoutes: Route[] = [
  route({
    ...DESK,
    method: "POST",
    path: "/v1/cancellations",
    operationId: "cancel",
    summary: "Cancel the matching webhooks that are open or outstanding",
    body: cancellationRequest,
    answers: { 200: "DryRun", 202: "NewJob" },
    async handle(call, { body }) {
      const { tenant_key, event_ids, reference, event_type, created_after, created_before } = body;
      if (
        (event_ids ?? reference ?? event_type ?? created_after ?? created_before ?? undefined) === undefined
      )
        throw invalid(
          "body",
          "must say which webhooks: give event_ids, reference, event_type, created_after or created_before",
        );
      if (event_ids && !tenant_key) throw invalid("tenant_key", "is required with event_ids");
      const asked = createdBetween(created_after ?? undefined, created_before ?? undefined, "created_before");
      // What is published from now on is not its business.
      const range = intersect(asked, { ...ALL_IDS, to: newWebhookId(call.clock.now()) });
      const tenant = tenant_key ? await requireTenant(call, tenant_key) : undefined;
      const selector = {
        tenant: tenant && { tenantId: tenant.id, tenantKey: tenant.key },
        eventIds: event_ids ? [...new Set(event_ids.map(canonicalKey))] : undefined,
        reference: reference ?? undefined,
        eventType: event_type ?? undefined,
      };
      // A reference may be erased later, so the log only says that there was one.
      const about = {
        tenant: tenant?.key,
        event_ids: selector.eventIds?.length,
        by_reference: reference ? true : undefined,
        event_type: selector.eventType,
        created_after: timeOrNull(created_after ?? undefined) ?? undefined,
        created_before: timeOrNull(created_before ?? undefined) ?? undefined,
      };
      if (body.dry_run) {
        audit(call, "cancellation.counted", about);
        return json(200, await countCancellable(call, selector, range));
      }
      const key = await startCancellation(call, selector, range);
      audit(call, "cancellation.started", { ...about, job: key });
      return json(202, { job_key: key });
    },
  }),
  route({
    ...DESK,
    method: "DELETE",
    path: "/v1/events/{event_id}/data",
    operationId: "eraseEvent",
    summary: "Erase an event's data, references and response excerpts, and cancel its webhooks",
    query: z.strictObject({ tenant_key: anyTenantKey }),
    answers: { 204: null },
    async handle(call, { query, param }) {
      const tenant = await requireTenant(call, query.tenant_key);
      const event = await requireEvent(call, tenant, param("event_id"));
      // The job comes first. It stands behind a crash, and erases what an attempt that is under way goes on to log.
      const selector = {
        tenant: { tenantId: tenant.id, tenantKey: tenant.key },
        eventIds: [event.id],
        erases: true as const,
      };
      const key = await startCancellation(call, selector, ALL_IDS);
      audit(call, "event.erased", { tenant: tenant.key, event: event.id });
      await stopEvent(call, event, { range: ALL_IDS, batch: key, erases: true });
      return { status: 204 };
    },
  }),
  route({
    ...PAUSE,
    method: "PUT",
    operationId: "pauseTenant",
    summary: "Hold all of a tenant's webhooks",
    body: z.strictObject({ until: time("end").nullish().describe("Without it, until the pause is ended.") }),
    answers: { 200: "Tenant" },
    async handle(call, request) {
      const until = request.body.until ?? undefined;
      if (until !== undefined && until <= call.clock.now())
        throw invalid("until", "is in the past; times with no offset are UTC");
      const tenant = await pauseTenant(call, await request.tenant(), until ?? INDEFINITELY);
      if (!tenant) throw new ApiError("tenantNotFound");
      audit(call, "tenant.paused", { tenant: tenant.key, until: timeOrNull(until) ?? undefined });
      return json(200, tenantView(tenant, call.clock.now()));
    },
  }),
  route({
    ...PAUSE,
    method: "DELETE",
    operationId: "resumeTenant",
    summary: "End a tenant's pause",
    answers: { 204: null },
    async handle(call, request) {
      const tenant = await request.tenant();
      await pauseTenant(call, tenant, 0);
      audit(call, "tenant.resumed", { tenant: tenant.key });
      return { status: 204 };
    },
  }),
];
