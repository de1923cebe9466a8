import { createHmac } from "node:crypto";
import { expect, test } from "vitest";
import { ASYNC } from "../support/api.ts";
import { MINUTE, SECOND, startReknock } from "../support/reknock.ts";
import { startFormatScene } from "./support.ts";

const FIRST = { body: '{"first": {{data}}}', headers: { "X-Version": "1" } };
const SECOND_VERSION = {
  body: "second={{data}}",
  content_type: "application/x-www-form-urlencoded",
  headers: { "X-Version": "2", "X-Signature": "{{signature}}" },
  signature: {},
};

const seen = (requests) =>
  requests.map(({ body, headers }) => [body, headers["content-type"], headers["x-version"]]);
const OLD_BODY = ['{"first": 1.10}', "application/json"];
const NEW_BODY = ["second=1.10", SECOND_VERSION.content_type];

test("a retry and a resend keep their body, and follow the current headers and signature", async () => {
  const { reknock, tenant, receiver, subscription, putFormat, publish } = await startFormatScene(
    { ...FIRST, pings: false },
    { answer: () => 500 },
  );
  const webhook = await publish("1.10");
  await putFormat({ ...SECOND_VERSION, pings: false });
  await reknock.advance(MINUTE + SECOND);
  await tenant.put(`/v1/webhooks/${webhook.webhook_key}/resend`);
  await publish("1.10");
  expect(seen(receiver.requests)).toEqual([
    [...OLD_BODY, "1"],
    [...OLD_BODY, "2"],
    [...OLD_BODY, "2"],
    [...NEW_BODY, "2"],
  ]);
  const { body, headers } = receiver.requests[1];
  expect(headers["x-signature"]).toBe(createHmac("sha256", subscription.secret).update(body).digest("hex"));
});

test("webhook_data shows the body that was sent, in a process that never saw its deleted format", async () => {
  const { reknock, tenant, subscription, putFormat, publish } = await startFormatScene(FIRST);
  const first = await publish("1.10");
  await putFormat(SECOND_VERSION);
  const second = await publish("1.10");
  await tenant.patch(subscription.path, { format: "reknock" });
  const third = await publish("1.10");
  expect((await reknock.admin.delete("/v1/formats/ours")).status).toBe(204);

  const { admin } = await startReknock({ sharing: reknock });
  const get = ({ webhook_key }) => admin.get(`/v1/webhooks/${webhook_key}?tenant_key=acme`);
  expect((await get(first)).text).toContain(
    '"content_type":"application/json","webhook_data":{"first": 1.10}',
  );
  expect((await get(second)).body).toMatchObject({ webhook_data: NEW_BODY[0], content_type: NEW_BODY[1] });
  expect((await get(third)).body).not.toHaveProperty("content_type");
  expect((await tenant.list()).data.map(({ webhook_data }) => webhook_data)).toEqual([
    expect.objectContaining({ event_data: 1.1 }),
    NEW_BODY[0],
    { first: 1.1 },
  ]);
});

const REPEATS = {
  "a webhook's replay": (webhook) => `/v1/webhooks/${webhook.webhook_key}/replay`,
  "an event's replay": (webhook) => `/v1/events/${webhook.event_id}/replay`,
  recover: (webhook) => `/v1/webhook-subscriptions/${webhook.subscription_key}/recover`,
};

test.for(Object.keys(REPEATS))("%s keeps the body, unless it asks for the current one", async (name) => {
  const { reknock, tenant, receiver, subscription, putFormat, publish } = await startFormatScene(FIRST, {
    answer: () => 400,
    subscription: { retry_policy: [] },
  });
  const webhook = await publish("1.10");
  await putFormat(SECOND_VERSION);
  for (const body of [{}, { current_body: true }]) {
    await tenant.patch(subscription.path, { status: "ACTIVE" });
    expect((await tenant.post(REPEATS[name](webhook), body)).status).toBeLessThan(300);
    await reknock.advance(5 * SECOND);
  }
  expect(seen(receiver.requests)).toEqual([
    [...OLD_BODY, "1"],
    [...OLD_BODY, "2"],
    [...NEW_BODY, "2"],
  ]);
});

test("a webhook that was made before its subscription had a format keeps the built-in body", async () => {
  const { tenant, receiver, subscription, putFormat, publish } = await startFormatScene("reknock");
  const webhook = await publish();
  await putFormat(SECOND_VERSION);
  await tenant.patch(subscription.path, { format: "ours" });
  await tenant.post(`/v1/webhooks/${webhook.webhook_key}/replay`);
  expect(seen(receiver.requests)[1]).toEqual([receiver.requests[0].body, "application/json", "2"]);
});

test("a change made through one process applies to the very next publish of another", async () => {
  const { reknock, receiver, publish } = await startFormatScene(FIRST);
  await publish("1.10");
  await (await startReknock({ sharing: reknock })).admin.put("/v1/formats/ours", SECOND_VERSION);
  await publish("1.10");
  expect(seen(receiver.requests)[1]).toEqual([...NEW_BODY, "2"]);
});

test("a runner that is sending a backlog takes up a change of the format, and another format", async () => {
  const { reknock, tenant, receiver, subscription, putFormat } = await startFormatScene(FIRST, {
    subscription: { rate_limit: 1 },
  });
  await tenant.publishMany(9, () => ({ event_data: 7 }), ASYNC);
  await reknock.advance(2.1 * SECOND);
  await putFormat(SECOND_VERSION);
  await reknock.advance(3 * SECOND);
  await putFormat({ body: "3", headers: { "X-Version": "3" } }, "third");
  await tenant.patch(subscription.path, { format: "third" });
  await reknock.advance(10 * SECOND);
  expect(receiver.requests.map(({ headers }) => headers["x-version"]).join("")).toBe("111222333");
  expect(new Set(receiver.requests.map(({ body }) => body))).toEqual(new Set(['{"first": 7}']));
});
