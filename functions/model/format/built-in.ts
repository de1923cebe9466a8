import { compile, type Format } from "./format.ts";

/** The format of a subscription that names none, and the body of a webhook that names none. */
export const REKNOCK_FORMAT = "reknock";

// Stored webhooks name these bodies by their keys. To change one would change what has already been sent.
const BODIES = new Map([
  [
    REKNOCK_FORMAT,
    '{"event_type":"{{event_type}}","event_datetime":"{{event_datetime}}","event_data":{{data}}}',
  ],
  ["standard", '{"type":"{{event_type}}","timestamp":"{{event_datetime}}","data":{{data}}}'],
  [
    "cloudevents",
    '{"specversion":"1.0","id":"{{event_id}}","source":"/tenants/{{tenant_key_urlencoded}}","type":"{{event_type}}",' +
      '"time":"{{event_datetime}}","datacontenttype":"application/json","data":{{data}}}',
  ],
]);

export const BUILT_IN_KEYS = [...BODIES.keys()];

const compiled = new Map<string, Format>();

/** Its version is its key. */
export function builtInFormat(key: string): Format | undefined {
  const body = BODIES.get(key);
  if (body !== undefined && !compiled.has(key)) {
    const contentType = key === "cloudevents" ? "application/cloudevents+json" : "application/json";
    compiled.set(key, { ...compile(key, { body, contentType, headers: [], pings: true }), key });
  }
  return compiled.get(key);
}
