import { MAX_EVENT_DATA_BYTES, MAX_EVENT_DATA_DEPTH } from "../model/event.ts";
import type { Publication } from "../publish/publish.ts";
import { ApiError, invalid, refusal } from "./errors.ts";
import { batchRequest, publishRequest } from "./event-schemas.ts";
import { childrenOf, type RawValue, withIdsAsText } from "./raw-json.ts";
import { parseJson, validate } from "./validate.ts";

export interface Addressed {
  tenantKey: string;
  publication: Publication;
}

/** JSON.parse keeps the last of two members with one name. Which one the sender meant is anyone's guess. */
export function memberOf(objectJson: string, name: string): RawValue {
  const members = new Map<string | undefined, RawValue>();
  for (const member of childrenOf(objectJson)) {
    if (members.has(member.name)) throw invalid(member.name ?? "body", "appears twice");
    members.set(member.name, member);
  }
  const member = members.get(name);
  if (!member) throw invalid(name, "is required");
  return member;
}

/** `parsed` is checked; `event_data` is cut from `json` and never goes through a parse and a stringify. */
export function readPublication(json: string, parsed: unknown = parseJson(json)): Addressed {
  if (Array.isArray(parsed))
    throw invalid("body", "must be an object: one event. An array of them goes to POST /v1/events/batch");
  const request = validate(publishRequest, withIdsAsText(json, parsed));
  const { text, depth } = memberOf(json, "event_data");
  const data = Buffer.from(text);
  if (data.length > MAX_EVENT_DATA_BYTES) {
    throw refusal("tooLarge", [
      { field: "event_data", message: `is ${data.length} bytes; the limit is 256 KiB` },
    ]);
  }
  if (depth > MAX_EVENT_DATA_DEPTH) {
    throw invalid("event_data", `is ${depth} levels deep; the limit is ${MAX_EVENT_DATA_DEPTH}`);
  }
  const { tenant_key, event_id, event_type, event_datetime, references } = request;
  return {
    tenantKey: tenant_key,
    publication: {
      id: event_id ?? undefined,
      type: event_type,
      occurredAt: event_datetime ?? undefined,
      data,
      orderingKey: request.ordering_key ?? undefined,
      references: references?.length ? [...new Set(references)] : undefined,
    },
  };
}

/** `{"events": […]}`, or the bare array. One bad event does not spoil the others. */
export function readBatch(json: string): (Addressed | ApiError)[] {
  const parsed = parseJson(json);
  const isBare = Array.isArray(parsed);
  const { events } = validate(batchRequest, isBare ? { events: parsed } : parsed);
  return [...childrenOf(isBare ? json : memberOf(json, "events").text)].map(({ text }, index) => {
    try {
      return readPublication(text, events[index]);
    } catch (error) {
      if (error instanceof ApiError) return error;
      throw error;
    }
  });
}
