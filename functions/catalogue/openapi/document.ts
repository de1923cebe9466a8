import { together } from "../../async/together.ts";
import { EXAMPLE_ID_PREFIX } from "../../model/event.ts";
import type { EventType, EventTypeWithContent } from "../../model/event-type.ts";
import { markNumbers, stringifyMarked } from "../../model/exact-json.ts";
import { bodyOf } from "../../model/format/body.ts";
import type { FormatVersion } from "../../model/format/format.ts";
import { matchingAnyOf } from "../../model/routing.ts";
import { freeName } from "../../model/subschemas.ts";
import { formatTime } from "../../model/time.ts";
import { eventTypesAfter } from "../../store/event-types.ts";
import type { CatalogueContext } from "../context.ts";
import { withContent } from "../find.ts";
import { bodySchema } from "./body.ts";
import { Components } from "./components.ts";

/** Of schemas and examples. More could not be read and rewritten within a request's time and memory. */
const MAX_CONTENT_LENGTH = 32 * 1024 * 1024;
const TYPES_PER_READ = 25;

const STANDARD_HEADERS: [name: string, description: string][] = [
  ["webhook-id", "The event's id, the same on every attempt."],
  ["webhook-timestamp", "The attempt's Unix time, in seconds."],
  ["webhook-signature", "The Standard Webhooks signature."],
];

function pascalCase(name: string): string {
  const joined = name.replace(/(?:^|[\W_]+)(.?)/g, (_, first: string) => first.toUpperCase());
  return /^[A-Z]/.test(joined) ? joined : `Event${joined}`;
}

function headersOf({ headers }: FormatVersion): Record<string, object> {
  const all = [...headers.map(([name]) => [name.toLowerCase()]), ...STANDARD_HEADERS];
  return Object.fromEntries(
    all.map(([name = "", description]) => [
      freeName(name, () => false),
      { name, in: "header", required: true, description, schema: { type: "string" } },
    ]),
  );
}

function exampleBody(format: FormatVersion, { name, example, updatedAt }: EventTypeWithContent): unknown {
  if (example === undefined) return undefined;
  const message = {
    id: `${EXAMPLE_ID_PREFIX}1`,
    type: name,
    occurredAt: updatedAt,
    data: Buffer.from(example),
  };
  const body = bodyOf(format, message, "tenant").toString();
  return format.syntax === "json" ? JSON.parse(markNumbers(body)) : body;
}

async function matchingTypes(call: CatalogueContext, patterns: string[]): Promise<EventType[]> {
  const types: EventType[] = [];
  for await (const type of eventTypesAfter(call.table))
    if (patterns.some(matchingAnyOf([type.name]))) types.push(type);
  return types;
}

/** The catalogue as the `webhooks` of an OpenAPI 3.1 document, in JSON. Undefined if there is too much of it. */
export async function catalogueDocument(
  call: CatalogueContext,
  format: FormatVersion,
  patterns: string[],
): Promise<string | undefined> {
  const types = await matchingTypes(call, patterns);
  const components = new Components();
  const headers = headersOf(format);
  const operationIds = new Set<string>();

  function operationOf(type: EventTypeWithContent): object {
    const operationId = freeName(pascalCase(type.name), (name) => operationIds.has(name));
    operationIds.add(operationId);
    const data = components.add(`${operationId}Data`, type.schema ?? "{}");
    const body = { schema: bodySchema(format, type.name, data), example: exampleBody(format, type) };
    return {
      operationId,
      summary: type.name,
      description: type.description || undefined,
      deprecated: type.deprecated || undefined,
      parameters: Object.keys(headers).map((name) => ({ $ref: `#/components/parameters/${name}` })),
      requestBody: { required: true, content: { [format.contentType]: body } },
      responses: { "2XX": { description: "Received. Any other answer is a failure." } },
    };
  }

  const webhooks: [string, object][] = [];
  let length = 0;
  for (let start = 0; start < types.length; start += TYPES_PER_READ) {
    const some = types.slice(start, start + TYPES_PER_READ);
    for (const type of await together(some.map((one) => withContent(call, one)))) {
      if (!type) continue;
      length += (type.schema?.length ?? 0) + (type.example?.length ?? 0);
      if (length > MAX_CONTENT_LENGTH) return undefined;
      webhooks.push([type.name, { post: operationOf(type) }]);
    }
  }
  const changedAt = types.reduce((latest, type) => Math.max(latest, type.updatedAt), 0);
  return stringifyMarked({
    openapi: "3.1.0",
    info: { title: "Webhooks", version: formatTime(changedAt) },
    servers: [{ url: "/" }],
    security: [],
    webhooks: Object.fromEntries(webhooks),
    components: { parameters: headers, schemas: components.schemas },
  });
}
