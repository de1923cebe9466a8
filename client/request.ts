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
const REPEATABLE: OperationId[] = ["publish", "publishBatch", "putTenant", "updateSubscription"];

/**
 * A `/` or `..` in a key would name another route, and the gateway decodes a path before it is routed. Any other
 * key is sent, so that the API says what is wrong with it.
 */
function segment(name: string, value: unknown): string {
  const text = typeof value === "string" ? value.trim() : "";
  if (!/^\.{0,2}$|\//.test(text)) return encodeURIComponent(text);
  throw new TypeError(
    `${name} is ${JSON.stringify(value)}, but a key cannot be empty, be . or .., or hold a /.`,
  );
}

export function prepare(id: OperationId, input: object, options: CallOptions): Prepared {
  const { method, path: template, query: queryNames, hasBody, takesIdempotencyKey } = OPERATIONS[id];
  const fields = new Map(Object.entries(input).filter(([, value]) => value !== undefined));
  const path = template.replace(/\{(\w+)\}/g, (_, name: string) => {
    const text = segment(name, fields.get(name));
    fields.delete(name);
    return text;
  });
  // A name that fits nowhere is sent all the same, so that the API refuses it by name.
  const query = new URLSearchParams();
  for (const [name, value] of fields) {
    if (hasBody && !(queryNames as string[]).includes(name)) continue;
    if (value !== null) query.set(name, value instanceof Date ? value.toISOString() : String(value));
    fields.delete(name);
  }
  return {
    method,
    path: query.size > 0 ? `${path}?${query}` : path,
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
