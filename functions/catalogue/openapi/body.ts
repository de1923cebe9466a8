import { randomUUID } from "node:crypto";
import { markedNumber, markNumbers } from "../../model/exact-json.ts";
import type { FormatVersion } from "../../model/format/format.ts";
import { isObject, type SchemaObject } from "../../model/subschemas.ts";

function objectOf(members: [string, SchemaObject][]): SchemaObject {
  return { type: "object", required: members.map(([name]) => name), properties: Object.fromEntries(members) };
}

/** The schema of a format's body, around that of the data. A body that is not JSON can only be called text. */
export function bodySchema(format: FormatVersion, eventType: string, data: SchemaObject): SchemaObject {
  if (format.syntax !== "json") return { type: "string" };

  // The template is made JSON, with a string for each placeholder that says what it stood for.
  const mark = randomUUID();
  const schemas = new Map<string, SchemaObject>();
  const pieces = format.bodyParts.map((part, index) => {
    if (Buffer.isBuffer(part)) return part.toString();
    const { name, path, place } = part;
    const text = `${mark}:${index}`;
    if (place === "json") {
      const piece = { description: `The event's ${name}, or null if it has none.` };
      schemas.set(text, path ? (path.length === 0 ? data : piece) : { type: "integer" });
      return `"${text}"`;
    }
    if (name === "event_type") schemas.set(text, { type: "string", const: eventType });
    if (name.startsWith("event_datetime")) schemas.set(text, { type: "string", format: "date-time" });
    return text;
  });

  function schemaOf(value: unknown): SchemaObject {
    if (Array.isArray(value))
      return value.length === 0 ? { type: "array" } : { type: "array", prefixItems: value.map(schemaOf) };
    if (isObject(value)) {
      const fixed = Object.entries(value).filter(([name]) => !name.includes(mark));
      return objectOf(fixed.map(([name, member]) => [name, schemaOf(member)]));
    }
    if (typeof value === "string" && value.includes(mark)) return schemas.get(value) ?? { type: "string" };
    if (value === null) return { type: "null" };
    return { type: markedNumber(value) ? "number" : typeof value, const: value };
  }

  try {
    return schemaOf(JSON.parse(markNumbers(pieces.join(""))));
  } catch {
    // A placeholder makes up only a part of a number.
    return {};
  }
}
