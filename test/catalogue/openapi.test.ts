import { randomBytes } from "node:crypto";
import { Ajv2020 } from "ajv/dist/2020.js";
import openapiTS, { astToString } from "openapi-typescript";
import { expect, test } from "vitest";
import { PAYMENT, SETTLED, startCatalogue } from "./support.ts";

const DOWNLOAD = "/v1/event-types.openapi.json";

function bodyCheck({ webhooks, components }, name) {
  const [{ schema }] = Object.values<{ schema: object }>(webhooks[name].post.requestBody.content);
  return new Ajv2020({ strict: false, validateFormats: false }).compile({ ...schema, components });
}

test.each(["reknock", "standard", "cloudevents", "own"])(
  "the download describes what the format %s sends",
  async (format) => {
    const { admin, tenant, receiver, subscription, put } = await startCatalogue();
    const body =
      '{"v":2,"at":{{event_timestamp}},"id":"evt_{{event_id}}","sum":{{data.amount}},"all":[{{data}}]}';
    await admin.put("/v1/formats/own", { body });
    await tenant.patch(subscription.path, { format });
    await put("payment.settled", SETTLED);
    await tenant.publish({ event_data: { amount: 1, items: [{ sku: "a" }] } });
    await tenant.publish({ event_data: { amount: 1, items: [{ sku: 1 }] } });
    const download = await tenant.get(`${DOWNLOAD}?format=${format}`);
    const fits = bodyCheck(download.body, "payment.settled");
    expect(receiver.events.map((event) => fits(JSON.parse(event.body)))).toEqual([true, false]);
    expect(download.text).toContain('{"amount":9007199254740993,"currency":"BRL","fee":1.10}');
  },
);

test("types share the definitions that are alike, keep those that differ, and give a generator its types", async () => {
  const { tenant, put } = await startCatalogue();
  await put("a.b", { schema: PAYMENT, deprecated: true });
  await put("a/b", { schema: { ...PAYMENT, $id: "https://example.com/a" } });
  await put("c", { schema: { ...PAYMENT, $defs: { item: { type: "array", items: { $ref: "#" } } } } });
  await put("d");
  const { body } = await tenant.get(DOWNLOAD);
  expect(Object.keys(body.components.schemas).join(" ")).toMatch(
    /^ABData item AB_2Data CData item_\w+ DData$/,
  );
  const event = { event_type: "c", event_datetime: "", event_data: { amount: 1, items: [[{ amount: 1 }]] } };
  expect([bodyCheck(body, "c")(event), bodyCheck(body, "a.b")({ ...event, event_type: "a.b" })]).toEqual([
    true,
    false,
  ]);
  const types = astToString(await openapiTS(body));
  expect(types).toContain('event_data: components["schemas"]["ABData"]');
  expect(types).toContain("@deprecated");
  expect(Object.keys((await tenant.get(`${DOWNLOAD}?event_types=a.*,D`)).body.webhooks)).toEqual([
    "a.b",
    "d",
  ]);
});

test("a download past Lambda's limit is compressed, or refused with the way out", async () => {
  const { tenant, put } = await startCatalogue();
  for (const name of "abcdefg")
    await put(name, { schema: { title: randomBytes(500).toString("hex").repeat(900) } });
  const plain = await tenant.get(DOWNLOAD, { headers: { "accept-encoding": "identity" } });
  expect([plain.status, plain.body.description]).toEqual([413, expect.stringContaining("gzip")]);
  expect(Object.keys((await tenant.get(DOWNLOAD)).body.webhooks)).toHaveLength(7);
});
