import { mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { built } from "../harness/bundles.ts";
import { eventJson } from "../harness/events.ts";

const load = createRequire(import.meta.url);

export interface Sample {
  type: string;
  data: object;
}

/** A catalogue to push, and events of its types. */
export interface Input {
  name: string;
  path: string;
  types: number;
  samples: Sample[];
  /** The type that is opened in the portal. */
  opened: string;
}

const PAYMENT = {
  type: "object",
  required: ["payment_key", "status", "amount", "payer"],
  properties: {
    payment_key: { type: "string", pattern: "^[0-9a-f-]{36}$" },
    status: { enum: ["pending", "settled", "refunded"] },
    amount: {
      type: "object",
      properties: {
        value: { type: "number", minimum: 0, multipleOf: 0.01 },
        currency: { enum: ["BRL", "USD"] },
      },
    },
    payer: {
      type: "object",
      properties: { name: { type: "string" }, document: { type: "string", maxLength: 14 } },
    },
    settled_at: { type: "string", format: "date-time" },
  },
};

export function smallFolder(): Input {
  const path = built("event-types");
  const data = JSON.parse(eventJson("acme", 0)).event_data;
  const types = ["payment", "refund"].flatMap((thing) =>
    ["created", "pending", "settled", "failed", "reversed"].map((state) => `${thing}.${state}`),
  );
  mkdirSync(path, { recursive: true });
  for (const type of types)
    writeFileSync(
      `${path}/${type}.json`,
      JSON.stringify({ description: type, ...PAYMENT, examples: [data] }),
    );
  const samples = types.map((type) => ({ type, data }));
  return { name: "A folder", path, types: types.length, samples, opened: "payment.settled" };
}

/** The examples are older than the schemas, and many of them no longer fit. */
export function github(): Input {
  const path = load.resolve("@octokit/openapi-webhooks/generated/api.github.com.json");
  const types = Object.keys(load(path).webhooks);
  const definitions: { name: string; examples: { action?: string }[] }[] = load("@octokit/webhooks-examples");
  const samples = definitions
    .flatMap(({ name, examples }) =>
      examples.map((data) => ({
        type: [name, data.action ?? []].flat().join("-").replaceAll("_", "-"),
        data,
      })),
    )
    .filter(({ type }) => types.includes(type));
  return {
    name: "GitHub's OpenAPI",
    path,
    types: types.length,
    samples,
    opened: "pull-request-review-submitted",
  };
}
