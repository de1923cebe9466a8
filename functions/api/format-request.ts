import { faultsOf } from "../model/format/faults.ts";
import type { Definition } from "../model/format/format.ts";
import { type FieldError, refusal } from "../requests/errors.ts";
import type { ApiContext } from "./context.ts";
import { refuseHeaderName, refuseHeadersSize } from "./schemas/destination.ts";
import type { FormatRequest } from "./schemas/formats.ts";

const MAX_HEADERS = 20;

/** A subscription may not set these, but a platform's receivers may look for them. */
const OPEN_TO_FORMATS = /^(user-agent|webhook-(?!(id|timestamp|signature)$)[\w-]{1,120})$/;

function faultOfHeader(call: ApiContext, name: string, value: string): string | undefined {
  if (name === "content-type") return "is a header that Reknock controls; give it as content_type";
  if (name === call.config.eventIdHeader?.toLowerCase()) return "is a header that Reknock controls";
  if (!/^[\t\x20-\x7e]*$/.test(value.replace(/\{\{[^{}]*\}\}/g, "")))
    return "must be ASCII text with no line break";
  return OPEN_TO_FORMATS.test(name) ? undefined : refuseHeaderName(name);
}

function headerErrors(call: ApiContext, headers: Definition["headers"]): FieldError[] {
  const names = headers.map(([name]) => name.toLowerCase());
  return headers.flatMap(([name, value], index) => {
    const isRepeat = names.indexOf(name.toLowerCase()) < index;
    const message = isRepeat ? "is given twice" : faultOfHeader(call, name.toLowerCase(), value);
    return message ? [{ field: `headers.${name}`, message }] : [];
  });
}

/** Refuses a format that may not be saved. `within` starts the name of each field. */
export function requireDefinition(call: ApiContext, request: FormatRequest, within = ""): Definition {
  const { body, signature, pings } = request;
  const headers = request.headers ?? [];
  const definition = {
    body,
    contentType: request.content_type,
    headers,
    signature: signature ? { ...signature, join: signature.join ?? undefined } : undefined,
    pings,
  };
  const tooMuch =
    headers.length > MAX_HEADERS ? `must have at most ${MAX_HEADERS} headers` : refuseHeadersSize(headers);
  const errors = tooMuch
    ? [{ field: "headers", message: tooMuch }]
    : [...headerErrors(call, headers), ...faultsOf(definition)];
  if (errors.length === 0) return definition;
  throw refusal(
    "invalid",
    errors.map(({ field, message }) => ({ field: within + field, message })),
  );
}
