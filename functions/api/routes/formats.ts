import { together } from "../../async/together.ts";
import { defaultFormat, findFormat } from "../../endpoints/formats.ts";
import { deleteFormat, listFormats, MAX_FORMATS, saveFormat } from "../../endpoints/manage-formats.ts";
import { BUILT_IN_KEYS } from "../../model/format/built-in.ts";
import type { Definition } from "../../model/format/format.ts";
import type { Subscription } from "../../model/subscription.ts";
import { ApiError, invalid } from "../../requests/errors.ts";
import { validate } from "../../requests/validate.ts";
import type { Answer } from "../answers/index.ts";
import { json } from "../gateway.ts";
import { type Route, route } from "../route.ts";
import { documentedPreviewRequest, formatKey, formatRequest } from "../schemas/formats.ts";

function formatView(key: string, definition: Definition, isDefault: boolean): Answer<"Format"> {
  return {
    format_key: key,
    built_in: BUILT_IN_KEYS.includes(key),
    body: definition.body,
    headers: Object.fromEntries(definition.headers),
    signature: definition.signature ?? null,
    content_type: definition.contentType,
    pings: definition.pings,
    default: isDefault,
  };
}

function changeableKey(text: string): string {
  const key = validate(formatKey, text, "format_key");
  if (BUILT_IN_KEYS.includes(key))
    throw invalid(
      "format_key",
      "names a built-in format, which cannot be changed; save a copy under another key",
    );
  return key;
}

function inUse({ key, tenantKey }: Subscription, more = ""): ApiError {
  return new ApiError("formatInUse", `subscription ${key} of tenant ${tenantKey} has it${more}`);
}

export const formatRoutes: Route[] = [
  route({
    method: "PUT",
    path: "/v1/formats/{format_key}",
    operationId: "putFormat",
    summary: "Create or replace a format: a body, headers and a signature",
    access: "admin",
    body: formatRequest,
    answers: { 200: "Format", 201: "Format" },
    async handle(call, { param, body }) {
      const key = changeableKey(param("format_key"));
      const definition = (await import("../format-request.ts")).requireDefinition(call, body);
      const result = await saveFormat(call, key, definition, body.default);
      if (result === "full")
        throw invalid("format_key", `is new, and there can be at most ${MAX_FORMATS} formats`);
      if (typeof result !== "string")
        throw inUse(result, " and signs with Ed25519, so it cannot gain a signature");
      return json(result === "created" ? 201 : 200, formatView(key, definition, body.default));
    },
  }),
  route({
    method: "GET",
    path: "/v1/formats",
    operationId: "listFormats",
    summary: "List the formats, the built-in ones first",
    access: "tenant",
    answers: { 200: "FormatList" },
    async handle(call) {
      const { formats, defaultKey } = await listFormats(call);
      return json(200, { data: formats.map((one) => formatView(one.key, one, one.key === defaultKey)) });
    },
  }),
  route({
    method: "GET",
    path: "/v1/formats/{format_key}",
    operationId: "getFormat",
    summary: "Get a format",
    access: "tenant",
    answers: { 200: "Format" },
    async handle(call, { param }) {
      const key = param("format_key").toLowerCase();
      const [format, byDefault] = await together([findFormat(call, key), defaultFormat(call)]);
      if (!format) throw new ApiError("formatNotFound");
      return json(200, formatView(key, format, key === byDefault.key));
    },
  }),
  route({
    method: "DELETE",
    path: "/v1/formats/{format_key}",
    operationId: "deleteFormat",
    summary: "Delete a format that no subscription has",
    access: "admin",
    answers: { 204: null },
    async handle(call, { param }) {
      const result = await deleteFormat(call, changeableKey(param("format_key")));
      if (result === "missing") throw new ApiError("formatNotFound");
      if (result === "deleted") return { status: 204 };
      throw inUse(result);
    },
  }),
  route({
    method: "POST",
    path: "/v1/format-previews",
    operationId: "previewFormat",
    summary: "Show the exact request that a format makes of an event and a secret",
    access: "admin",
    read: (_call, text) => text,
    documentedBody: documentedPreviewRequest,
    answers: { 200: "SignedRequest" },
    handle: async (call, { body }) =>
      json(200, await (await import("../format-preview.ts")).previewFormat(call, body)),
  }),
];
