import * as z from "zod";
import { together } from "../../async/together.ts";
import { type Found, findEvents } from "../../events/search.ts";
import { webhooksOfEvent } from "../../events/siblings.ts";
import { type EventRecord, withPayload } from "../../model/event.ts";
import type { Tenant } from "../../model/tenant.ts";
import { invalid } from "../../requests/errors.ts";
import {
  decodePosition,
  directoryPage,
  eventId,
  flag,
  nextPosition,
  reference,
  wholeNumber,
} from "../../requests/fields.ts";
import { findEvent, requireEvent } from "../../requests/lookups.ts";
import { withRawMember } from "../../requests/raw-json.ts";
import type { ApiContext } from "../context.ts";
import { json } from "../gateway.ts";
import { type Route, type RouteRequest, route } from "../route.ts";
import { eventView } from "../views.ts";

const searchQuery = z.strictObject({
  reference: reference.optional().describe("In any letter case. With it, tenant_key may be left out."),
  event_id: eventId.optional(),
  unmatched: flag.optional().describe("With true, those that have no webhook."),
  page_size: wholeNumber(1, 100).default(50),
  cursor: directoryPage.cursor,
});

async function withWebhooks(call: ApiContext, { key }: Tenant, event: EventRecord): Promise<Found> {
  return { tenantKey: key, event, webhooks: await webhooksOfEvent(call, event) };
}

async function search(
  call: ApiContext,
  request: RouteRequest<z.output<typeof searchQuery>, unknown>,
): Promise<{ found: Found[]; next?: string }> {
  const { reference, event_id, unmatched, page_size, cursor } = request.query;
  if ([reference, event_id, unmatched].filter(Boolean).length !== 1)
    throw invalid("query", "must have one of reference, event_id and unmatched=true");
  const page = { before: decodePosition(cursor), size: page_size };
  if (reference && !request.hasTenant) return findEvents(call, { reference }, page);
  const tenant = await request.tenant();
  if (!event_id) return findEvents(call, { tenantId: tenant.id, reference }, page);
  const event = await findEvent(call, tenant, event_id);
  return { found: event ? [await withWebhooks(call, tenant, event)] : [] };
}

export const eventRoutes: Route[] = [
  route({
    method: "GET",
    path: "/v1/events",
    operationId: "findEvents",
    summary: "Find events by reference or id, or those that matched no subscription, newest first",
    access: "tenant",
    query: searchQuery,
    answers: { 200: "EventList" },
    async handle(call, request) {
      const { found, next } = await search(call, request);
      return json(200, {
        data: await together(found.map((one) => eventView(call, one))),
        pagination: nextPosition(next),
      });
    },
  }),
  route({
    method: "GET",
    path: "/v1/events/{event_id}",
    operationId: "getEvent",
    summary: "Get an event and its webhooks",
    access: "tenant",
    answers: { 200: "Event" },
    async handle(call, request) {
      const tenant = await request.tenant();
      const event = await requireEvent(call, tenant, request.param("event_id"));
      const view = await eventView(call, await withWebhooks(call, tenant, event));
      const data = withPayload(event, call.clock.now())?.data.toString();
      return { status: 200, body: withRawMember(view, "event_data", data ?? "null") };
    },
  }),
];
