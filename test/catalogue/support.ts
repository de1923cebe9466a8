import { expect } from "vitest";
import { startScene } from "../support/reknock.ts";

export const PAYMENT = {
  type: "object",
  required: ["amount"],
  properties: {
    amount: { type: "integer", minimum: 1 },
    currency: { enum: ["BRL", "USD"] },
    items: { type: "array", items: { $ref: "#/$defs/item" } },
  },
  $defs: { item: { type: "object", properties: { sku: { type: "string" } } } },
};

export const EXAMPLE = '{"amount": 9007199254740993,\n "currency": "BRL", "fee": 1.10}';
export const SETTLED = `{"description": "Money arrived.", "schema": ${JSON.stringify(PAYMENT)}, "example": ${EXAMPLE}}`;

export const pathOf = (name) => `/v1/event-types/-?event_type=${encodeURIComponent(name)}`;

export async function startCatalogue(options = {}) {
  const scene = await startScene(options);
  const { admin } = scene.reknock;
  async function put(name, body: string | object = {}) {
    const saved = await admin.put(
      pathOf(name),
      typeof body === "string" ? body : { description: "", ...body },
    );
    expect([200, 201], saved.text).toContain(saved.status);
    return saved;
  }
  return { ...scene, admin, put };
}
