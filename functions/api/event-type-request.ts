import type { Draft } from "../catalogue/manage.ts";
import { MAX_EVENT_DATA_BYTES, MAX_EVENT_DATA_DEPTH } from "../model/event.ts";
import { MAX_SCHEMA_BYTES } from "../model/event-type.ts";
import { invalid, refusal } from "../requests/errors.ts";
import { memberOf } from "../requests/publication.ts";
import { repeatedMember } from "../requests/raw-json.ts";
import { parseJson, validate } from "../requests/validate.ts";
import { MAX_PACKED_BYTES, packContent } from "../store/event-types.ts";
import { eventTypeRequest } from "./schemas/catalogue.ts";

function tooLarge(field: string, bytes: number, limit: number, how = ""): Error {
  return refusal("tooLarge", [
    { field, message: `is ${bytes} bytes${how}; the limit is ${limit / 1024} KiB` },
  ]);
}

function rawMember(json: string, field: string, maxBytes: number): string {
  const { text, depth } = memberOf(json, field);
  const bytes = Buffer.byteLength(text);
  if (bytes > maxBytes) throw tooLarge(field, bytes, maxBytes);
  if (depth > MAX_EVENT_DATA_DEPTH)
    throw invalid(field, `is ${depth} levels deep; the limit is ${MAX_EVENT_DATA_DEPTH}`);
  return text;
}

/** The schema and the example are cut from `json`, so that their numbers keep every digit. */
export function readDraft(name: string, json: string): Draft {
  const { schema, example, ...fields } = validate(eventTypeRequest, parseJson(json));
  const repeated = repeatedMember(json);
  if (repeated !== undefined) throw invalid(repeated, "is given twice");
  const isGiven = (value: unknown): boolean => value !== undefined && value !== null;
  if (fields.enforce && !isGiven(schema)) throw invalid("enforce", "needs a schema");
  return {
    ...fields,
    name,
    schema: isGiven(schema) ? rawMember(json, "schema", MAX_SCHEMA_BYTES) : undefined,
    example: isGiven(example) ? rawMember(json, "example", MAX_EVENT_DATA_BYTES) : undefined,
  };
}

export async function requireSound(draft: Draft): Promise<void> {
  const faults = (await import("../catalogue/schema/check.ts")).faultsOfContent(draft, draft.enforce);
  const errors = faults.map(({ path, message }) => ({ field: path.join("."), message }));
  if (errors.length > 0) throw refusal("invalid", errors);
}

export function requirePacked(draft: Draft): Buffer {
  const packed = packContent(draft);
  if (packed.length > MAX_PACKED_BYTES)
    throw tooLarge("schema", packed.length, MAX_PACKED_BYTES, " with the example, once deflated");
  return packed;
}
