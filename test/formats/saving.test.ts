import { createHmac } from "node:crypto";
import { expect, test } from "vitest";
import { MINUTE, startReknock } from "../support/reknock.ts";
import { startFormatScene } from "./support.ts";

const SIGNED = {
  body: '{"id":"{{event_id}}","type":"{{event_type}}","payload":{{data}}}',
  headers: { "X-Signature": "t={{timestamp}},v1={{signature}}", "X-Event": "{{event_type}}" },
  signature: { algorithm: "hmac-sha256", signs: "{{timestamp}}.{{body}}", encoding: "hex" },
  content_type: "application/json",
  pings: true,
  default: false,
};

test("the admin saves, replaces and deletes a format, and a tenant can only read it", async () => {
  const { admin, logs, tenant: makeTenant } = await startReknock();
  const tenant = await makeTenant();
  const path = "/v1/formats/legacy";
  const saved = { format_key: "legacy", built_in: false, ...SIGNED };
  expect(await admin.put("/v1/formats/Legacy", SIGNED)).toMatchObject({ status: 201, body: saved });
  expect((await tenant.get(path)).body).toEqual(saved);
  expect(await admin.put(path, saved)).toMatchObject({ status: 200, body: saved });
  expect((await admin.put(path, { body: "{{data}}" })).body).toEqual({
    ...saved,
    body: "{{data}}",
    headers: {},
    signature: null,
  });
  expect((await tenant.get("/v1/formats")).body.data.map(({ format_key }) => format_key)).toEqual([
    "reknock",
    "standard",
    "cloudevents",
    "legacy",
  ]);
  for (const refused of [
    tenant.put(path, SIGNED),
    tenant.delete(path),
    tenant.post("/v1/format-previews", {}),
  ])
    expect((await refused).status).toBe(403);
  expect((await admin.delete(path)).status).toBe(204);
  for (const missing of [admin.get(path), admin.delete(path), admin.get("/v1/formats/constructor")])
    expect((await missing).body.code).toBe("OWB0000121");
  expect(logs.flatMap(({ action }) => (action?.startsWith("format.") ? action : []))).toEqual([
    ...Array(3).fill("format.saved"),
    "format.deleted",
  ]);
  for (const builtIn of [admin.put("/v1/formats/standard", SIGNED), admin.delete("/v1/formats/reknock")])
    expect((await builtIn).body.description).toContain("built-in");
});

const many = (count, value) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`x-${n}`, value]));
const signing = (signature) => ({ headers: { "x-s": "{{signature}}" }, signature });

const WRONG = [
  [{ body: undefined }, "body is required"],
  [{ body: { data: "{{data}}" } }, "body must be a string that holds the template"],
  [{ body: '"{{eventId}}"' }, "body has {{eventId}}, which is not known"],
  [{ body: "{{#if data}}1{{/if}}" }, "Templates have no logic"],
  [{ body: "{{data.a | upper}}" }, "which is not a path"],
  [{ body: "{{data.items[*]}}" }, "which is not a path"],
  [{ body: '"{{constructor}}"' }, "which is not known"],
  [{ body: '{"a":{{data}' }, "has a {{ with no }}"],
  [{ body: '{"t":{{timestamp}}}' }, "it is the same on every attempt"],
  [{ body: '"{{signature}}"' }, "which only a header can hold"],
  [{ body: '{"id":{{event_id}}}' }, "has {{event_id}} outside quotes"],
  [{ body: '{"a":{{data}},}' }, "would not be valid JSON"],
  [{ body: "a={{data}}" }, "or give the content_type"],
  [
    { body: "[{{data}},{{data}},{{data}},{{data.a}},{{data.a.b}}]" },
    "would hold {{data.a.b}} more than 4 times",
  ],
  [{ body: `"${"{{event_id}}".repeat(201)}"` }, "at most 200 placeholders"],
  [{ body: `"${"x".repeat(16_384)}"` }, "at most 16384 characters"],
  [{ body: '"\ud800"' }, "well-formed Unicode"],
  [{ headers: { "Webhook-Signature": "x" } }, "headers.Webhook-Signature is a header that Reknock controls"],
  [{ headers: { Host: "x" } }, "headers.Host is a header that Reknock controls"],
  [{ headers: { "reknock-tenant": "x" } }, "is a header that Reknock controls"],
  [{ headers: { "Content-Type": "text/xml" } }, "give it as content_type"],
  [{ headers: { "a b": "x" } }, "is not a valid header name"],
  [{ headers: { a: "1", A: "2" } }, "headers.A is given twice"],
  [{ headers: { a: "1\r\nb: 2" } }, "must be ASCII text with no line break"],
  [{ headers: { a: "{{body}}" } }, "which only signature.signs can hold"],
  [{ headers: many(21, "x") }, "at most 20 headers"],
  [{ headers: many(3, "x".repeat(3000)) }, "at most 8 KiB"],
  [{ headers: many(11, "{{data.a}}") }, "at most 10 values from the data"],
  [{ headers: { a: "{{signature}}" } }, "but the format has no signature"],
  [{ signature: {} }, "or the signature is never sent"],
  [signing({ algorithm: "md5" }), "signature.algorithm must be one of hmac-sha256"],
  [signing({ signs: "{body}" }), "signature.signs has no placeholder"],
  [signing({ signs: "{{signature}}" }), "signature.signs has {{signature}}"],
  [signing({ join: "\n" }), "signature.join must be"],
  [{ content_type: "json" }, "content_type must be a media type"],
  [{ content_type: "text/xml\r\nx: 1" }, "content_type must be a media type"],
  [{ content_type: "text/xml; charset=ISO-8859-1" }, "no charset but utf-8"],
  [{ content_type: "multipart/form-data; boundary=x" }, "cannot be multipart"],
];

test("a wrong format is refused with its cause, and nothing is saved", async () => {
  const { admin } = await startReknock();
  for (const [fields, cause] of WRONG) {
    const { status, body } = await admin.put("/v1/formats/wrong", { body: "{{data}}", ...fields });
    expect([status, body.description]).toEqual([400, expect.stringContaining(cause)]);
  }
  expect((await admin.get("/v1/formats/wrong")).status).toBe(404);
});

test("formats that are saved at once all stay, up to 40, and one at most is the default", async () => {
  const { admin } = await startReknock();
  const put = (n) => admin.put(`/v1/formats/f${n}`, { body: "{{data}}", default: true });
  await Promise.all([0, 1, 2, 3].map(put));
  const { data } = (await admin.get("/v1/formats")).body;
  expect(data).toHaveLength(3 + 4);
  expect(data.filter((format) => format.default)).toMatchObject([{ built_in: false }]);
  for (let n = 4; n < 40; n++) expect((await put(n)).status).toBe(201);
  expect((await put(40)).body.description).toContain("at most 40 formats");
  expect((await put(0)).status).toBe(200);
});

test("the default is for new subscriptions that name no format", async () => {
  const { reknock, tenant, receiver, subscription, putFormat } = await startFormatScene("reknock");
  await putFormat({ body: "{{data}}", default: true });
  expect((await tenant.subscribe(receiver)).format).toBe("ours");
  expect((await tenant.subscribe(receiver, { format: "reknock" })).format).toBe("reknock");
  expect((await tenant.get(subscription.path)).body.format).toBe("reknock");
  expect((await reknock.admin.delete("/v1/formats/ours")).status).toBe(409);
  await putFormat({ body: "{{data}}" });
  expect((await tenant.subscribe(receiver)).format).toBe("reknock");
  expect((await tenant.get("/v1/formats/reknock")).body.default).toBe(true);
});

test.for([
  ["takes another", ({ tenant, subscription }) => tenant.patch(subscription.path, { format: "standard" })],
  ["is deleted", ({ tenant, subscription }) => tenant.delete(subscription.path)],
  ["loses its tenant", ({ reknock }) => reknock.admin.delete("/v1/tenants/acme")],
])("a format cannot be deleted until its last subscription %s", async ([, release]) => {
  const scene = await startFormatScene(SIGNED);
  const remove = () => scene.reknock.admin.delete("/v1/formats/ours");
  scene.reknock.clock.at += 10 * MINUTE;
  for (const _ of [1, 2]) {
    expect((await remove()).body).toMatchObject({
      code: "OWB0000122",
      description: expect.stringContaining(`${scene.subscription.subscription_key} of tenant acme`),
    });
  }
  await release(scene);
  expect((await remove()).status).toBe(204);
});

test("a subscription that takes a format as it is deleted still gets its webhooks in it", async () => {
  const { reknock, tenant, receiver, subscription, putFormat, publish } = await startFormatScene("reknock");
  await putFormat({ body: "[{{data}}]" });
  let deleted;
  reknock.aws.intercept = async ({ input }, send) => {
    if (input.Item?.format) deleted ??= await reknock.admin.delete("/v1/formats/ours");
    return send();
  };
  await tenant.patch(subscription.path, { format: "ours" });
  expect(deleted.status).toBe(204);
  await publish("1");
  expect(receiver.events[0].body).toBe("[1]");
});

test("a format cannot gain a signature while an Ed25519 subscription has it", async () => {
  const { reknock, tenant, subscription, putFormat } = await startFormatScene(
    { body: "{{data}}" },
    { subscription: { signing: "ed25519" } },
  );
  const { status, body } = await reknock.admin.put("/v1/formats/ours", SIGNED);
  expect([status, body.description]).toEqual([409, expect.stringContaining("Ed25519")]);
  await putFormat({ body: "[{{data}}]" });
  await tenant.delete(subscription.path);
  await putFormat(SIGNED);
});

test("a preview is the very request that a delivery makes", async () => {
  const own = { plain_secret: "s3cret é", headers: { "X-Own": "1" } };
  const format = { ...SIGNED, signature: { signs: "{{url}}|{{timestamp}}|{{body}}" } };
  const { reknock, receiver, publish } = await startFormatScene(format, { subscription: own });
  const event = { event_id: "a.b/c", event_type: "paid", event_datetime: "2026-05-05T13:22:01.250Z" };
  await publish('{"n": 1.10}', event);
  const { host, connection, "content-length": length, ...sent } = receiver.events[0].headers;
  const timestamp = Number(sent["webhook-timestamp"]);
  reknock.clock.at += MINUTE;
  for (const named of ["ours", format]) {
    const request = {
      format: named,
      event: { ...event, event_data: "@" },
      url: receiver.url,
      timestamp,
      ...own,
    };
    const text = JSON.stringify(request).replace('"@"', '{"n": 1.10}');
    const { url, headers, body } = (await reknock.admin.post("/v1/format-previews", text)).body;
    expect([url, body]).toEqual([receiver.url, receiver.events[0].body]);
    expect(Object.fromEntries(new Headers(headers))).toEqual({
      ...sent,
      "reknock-webhook-key": expect.any(String),
    });
    const mac = createHmac("sha256", "s3cret é").update(`${url}|${timestamp}|${body}`).digest("hex");
    expect(headers["X-Signature"]).toBe(`t=${timestamp},v1=${mac}`);
  }
  expect(receiver.requests).toHaveLength(1);
});

test("a preview names what is wrong with it", async () => {
  const { admin } = await startReknock();
  const good = { format: "standard", event: { event_type: "paid", event_data: 1 }, secret: "s" };
  for (const [fields, cause] of [
    [{ format: "none" }, "Format not found"],
    [{ format: undefined }, "format is required"],
    [{ format: { body: "{{nothing}}" } }, "format.body has {{nothing}}"],
    [{ format: { body: "1", pings: "no" } }, "format.pings must be true or false"],
    [{ event: { event_data: 1 } }, "event_type is required"],
    [{ secret: undefined }, "secret is required"],
    [{ plain_secret: "s" }, "cannot be used together"],
    [{ timestamp: Date.now() }, "timestamp must be at most"],
  ]) {
    expect((await admin.post("/v1/format-previews", { ...good, ...fields })).body.description).toContain(
      cause,
    );
  }
});
