import { OPERATIONS } from "./generated/operations.ts";
import { stringify } from "./raw-json.ts";
import type { CallOptions, OperationId } from "./types.ts";

export interface Prepared {
  method: string;
  /** With its query string. */
  path: string;
  headers: Record<string, string>;
  body?: string;
  /** Sending it twice has the effect of sending it once. */
  repeatable: boolean;
}

/** Besides reads, deletions and what takes an Idempotency-Key. The two publishes always carry ids. */
const REPEATABLE: OperationId[] = [
  "publish",
  "publishBatch",
  "putTenant",
  "pauseTenant",
  "putFormat",
  "putClientCertificate",
  "putEventType",
  "putCatalogue",
  "previewFormat",
  "previewFilter",
  "updateSubscription",
  "poll",
  "acknowledge",
];

function textOf(value: unknown): string {
  return value instanceof Date ? value.toISOString() : String(value);
}

/**
 * The gateway decodes a path before it is routed, so a `/` or `..` in it would name another route. Where the query
 * can take the value, the path has `-`. Any other key is sent if it can be, so that the API says what is wrong.
 */
function segment(name: string, value: unknown, fitsQuery: boolean): string | undefined {
  const text = textOf(value ?? "").trim();
  if (fitsQuery && /[^\w:-]/.test(text)) return undefined;
  if (!/^\.{0,2}$|\//.test(text)) return encodeURIComponent(text);
  throw new TypeError(
    `${name} is ${stringify(value ?? null)}, but a key cannot be empty, be . or .., or hold a /.`,
  );
}

export function prepare(id: OperationId, input: object, options: CallOptions): Prepared {
  const { method, path: template, query: queryNames, hasBody, takesIdempotencyKey } = OPERATIONS[id];
  const fitsQuery = (name: string): boolean => (queryNames as string[]).includes(name);
  const fields = new Map(Object.entries(input).filter(([, value]) => value !== undefined));
  const path = template.replace(/\{(\w+)\}/g, (_, name: string) => {
    const text = segment(name, fields.get(name), fitsQuery(name));
    if (text !== undefined) fields.delete(name);
    return text ?? "-";
  });
  // A name that fits nowhere is sent all the same, so that the API refuses it by name.
  const query = new URLSearchParams();
  for (const [name, value] of fields) {
    if (hasBody && !fitsQuery(name)) continue;
    if (value !== null) query.set(name, textOf(value));
    fields.delete(name);
  }
  return {
    method,
    // In a name, the API reads a + as itself.
    path: query.size > 0 ? `${path}?${String(query).replaceAll("+", "%20")}` : path,
    headers: {
      ...(hasBody && { "content-type": "application/json" }),
      ...(options.async && { prefer: "respond-async" }),
      ...(options.ifMatch !== undefined && {
        "if-match": `"${options.ifMatch.replace(/^(W\/)?"|"$/g, "")}"`,
      }),
      ...(takesIdempotencyKey && { "idempotency-key": options.idempotencyKey ?? crypto.randomUUID() }),
    },
    body: hasBody ? stringify(Object.fromEntries(fields)) : undefined,
    repeatable: method === "GET" || method === "DELETE" || takesIdempotencyKey || REPEATABLE.includes(id),
  };
}
