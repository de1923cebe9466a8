import { createRequire } from "node:module";
import { MAX_EVENT_DATA_BYTES } from "../../functions/model/event.ts";

export type Payload = "small" | "github" | "largest";

const definitions: { examples: object[] }[] = createRequire(import.meta.url)("@octokit/webhooks-examples");
const examples = definitions.flatMap(({ examples }) => examples.map((example) => JSON.stringify(example)));

function small(): string {
  const payment = {
    payment_key: "5f0c7a52-3c1d-4b7e-9a41-0d6e2f8b9c13",
    status: "settled",
    amount: { value: 1250.5, currency: "BRL" },
    payer: { name: "Acme Comercio Ltda", document: "00000000000191" },
    settled_at: "2026-05-05T13:22:01Z",
    note: "",
  };
  return JSON.stringify({ ...payment, note: "x".repeat(300 - JSON.stringify(payment).length) });
}

/** As many real payloads as fit, so that it compresses and parses as real JSON does. */
function largest(): string {
  const parts: string[] = [];
  let bytes = 2;
  for (const example of examples) {
    const size = Buffer.byteLength(example) + 1;
    if (bytes + size > MAX_EVENT_DATA_BYTES) continue;
    parts.push(example);
    bytes += size;
  }
  return `[${parts.join(",")}]`;
}

/** The examples come grouped by kind. A stride makes any short run of them a fair sample. */
const STRIDE = 101;
const DATA: Record<Payload, string[]> = {
  small: [small()],
  github: examples.map((_, index) => examples[(index * STRIDE) % examples.length] as string),
  largest: [largest()],
};

/** After so many events, the GitHub payloads come round again. */
export const GITHUB_PAYLOADS = examples.length;

/** The same tenant and number give the same event, whoever it is for. */
export function eventId(tenantKey: string, number: number): string {
  return `evt_${tenantKey}_${String(number).padStart(12, "0")}`;
}

export function eventJson(
  tenantKey: string,
  number: number,
  payload: Payload = "small",
  type = "payment.settled",
): string {
  const data = DATA[payload].at(number % DATA[payload].length);
  return `{"tenant_key":"${tenantKey}","event_type":"${type}","event_id":"${eventId(tenantKey, number)}","event_data":${data}}`;
}

export interface PublishRequest {
  path: string;
  body: string;
}

export function requestFor(events: string[]): PublishRequest {
  return events.length === 1
    ? { path: "/v1/events", body: events[0] as string }
    : { path: "/v1/events/batch", body: `{"events":[${events.join(",")}]}` };
}

/** Hands out a tenant's events in order, `size` to a request. */
export function publisher(tenantKey: string, size = 1, payload: Payload = "small"): () => PublishRequest {
  let number = 0;
  return () => requestFor(Array.from({ length: size }, () => eventJson(tenantKey, number++, payload)));
}
