import { findEventType } from "../../catalogue/find.ts";
import { deleteEventType, planEventType, saveEventType } from "../../catalogue/manage.ts";
import { defaultFormat, findFormat } from "../../endpoints/formats.ts";
import { ApiError, refusal } from "../../requests/errors.ts";
import { decodePosition, eventType } from "../../requests/fields.ts";
import { validate } from "../../requests/validate.ts";
import { putIsComplete, readIsComplete } from "../../store/event-types.ts";
import { audit } from "../../telemetry/telemetry.ts";
import { readDraft, requirePacked, requireSound } from "../event-type-request.ts";
import { eventTypeJson, eventTypePage } from "../event-type-views.ts";
import { previewFilter, requireExample } from "../examples.ts";
import { compressed, encodedBytes, json, MAX_ENCODED_BODY_BYTES } from "../gateway.ts";
import { type Route, type RouteRequest, route } from "../route.ts";
import {
  catalogueRequest,
  documentQuery,
  eventTypeRequest,
  filterPreviewRequest,
  putQuery,
  typesQuery,
} from "../schemas/catalogue.ts";

const ONE = "/v1/event-types/{event_type}";

function nameIn({ param }: RouteRequest<unknown, unknown>): string {
  return validate(eventType, param("event_type"), "event_type");
}

export const eventTypeRoutes: Route[] = [
  route({
    method: "PUT",
    path: ONE,
    operationId: "putEventType",
    summary: "Add a type to the catalogue, or replace it",
    access: "admin",
    query: putQuery,
    read: (_call, text) => text,
    documentedBody: eventTypeRequest,
    answers: { 200: "SavedEventType", 201: "SavedEventType" },
    async handle(call, request) {
      const { query, body } = request;
      const draft = readDraft(nameIn(request), body);
      const packed = requirePacked(draft);
      const planned = await planEventType(call, draft);
      if (planned.result !== "unchanged" && draft.schema) await requireSound(draft);
      if (!query.dry_run) await saveEventType(call, planned, packed);
      const status = planned.result === "created" && !query.dry_run ? 201 : 200;
      return { status, body: eventTypeJson({ ...planned.type, ...draft }, planned.result) };
    },
  }),
  route({
    method: "GET",
    path: "/v1/event-types",
    operationId: "listEventTypes",
    summary: "List the catalogue by name, without schemas and examples",
    access: "tenant",
    query: typesQuery,
    answers: { 200: "EventTypeList" },
    handle: async (call, { query: { cursor, page_size, search } }) =>
      json(200, await eventTypePage(call, { after: decodePosition(cursor), size: page_size, search })),
  }),
  route({
    method: "GET",
    path: ONE,
    operationId: "getEventType",
    summary: "Get a type, with its schema and example",
    access: "tenant",
    answers: { 200: "EventType" },
    async handle(call, request) {
      const type = await findEventType(call, nameIn(request));
      if (!type) throw new ApiError("eventTypeNotFound");
      return { status: 200, body: eventTypeJson(type) };
    },
  }),
  route({
    method: "DELETE",
    path: ONE,
    operationId: "deleteEventType",
    summary: "Take a type out of the catalogue; its events are still delivered",
    access: "admin",
    answers: { 204: null },
    async handle(call, request) {
      if (!(await deleteEventType(call, nameIn(request)))) throw new ApiError("eventTypeNotFound");
      return { status: 204 };
    },
  }),
  route({
    method: "GET",
    path: "/v1/event-types.openapi.json",
    operationId: "getEventTypesOpenApi",
    summary: "Download the catalogue as the webhooks of an OpenAPI 3.1 document",
    access: "tenant",
    query: documentQuery,
    answers: { 200: "OpenApiDocument" },
    async handle(call, { gateway, query: { format: key, event_types = ["*"] } }) {
      const format = await (key ? findFormat(call, key) : defaultFormat(call));
      if (!format) throw new ApiError("formatNotFound");
      const { catalogueDocument } = await import("../../catalogue/openapi/document.ts");
      const body = await catalogueDocument(call, format, event_types);
      const headers = { "content-disposition": 'attachment; filename="webhooks.openapi.json"' };
      const reply = compressed(gateway, { status: 200, body, headers });
      if (body && encodedBytes(reply.body) <= MAX_ENCODED_BODY_BYTES) return reply;
      const message = "takes in more than one answer holds; name fewer, or send Accept-Encoding: gzip";
      throw refusal("tooLarge", [{ field: "event_types", message }]);
    },
  }),
  route({
    method: "GET",
    path: "/v1/catalogue",
    operationId: "getCatalogue",
    summary: "Get the catalogue's settings",
    access: "tenant",
    answers: { 200: "Catalogue" },
    handle: async (call) => json(200, { complete: await readIsComplete(call.table) }),
  }),
  route({
    method: "PUT",
    path: "/v1/catalogue",
    operationId: "putCatalogue",
    summary: "Say whether the catalogue has every type that is published",
    access: "admin",
    body: catalogueRequest,
    answers: { 200: "Catalogue" },
    async handle(call, { body }) {
      await putIsComplete(call.table, body.complete);
      audit(call, "catalogue.updated", body);
      return json(200, body);
    },
  }),
  route({
    method: "POST",
    path: "/v1/filter-previews",
    operationId: "previewFilter",
    summary: "Try event types and a filter on a type's example",
    access: "tenant",
    body: filterPreviewRequest,
    answers: { 200: "FilterPreview" },
    handle: async (call, { body: { event_type, event_types = ["*"], filter } }) =>
      json(200, previewFilter(await requireExample(call, event_type), event_types, filter ?? [])),
  }),
];
