import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { MINUTE, SECOND } from "../support/reknock.ts";
import { startFormatScene } from "./support.ts";

const NO_PINGS = { body: "{{data}}", pings: false };

test("a format's headers say what the attempt is, and win over a subscription's own", async () => {
  const headers = {
    "User-Agent": "Acme-Hooks/1",
    "X-Attempt": "{{attempt}} {{timestamp_ms}} {{datetime}} {{url}}",
    "X-Keys": "{{subscription_key}} {{webhook_key}} {{webhook_id}} {{event_id}}",
    "X-Name": "{{data.name}}",
  };
  const { reknock, receiver, subscription, publish } = await startFormatScene(
    { body: "{{data}}", headers },
    { subscription: { headers: { "x-name": "own", "x-other": "kept" } } },
  );
  const { webhook_key, status } = await publish('{"name": "Zoë\\r\\nx-other: 1"}', { event_id: "a.b" });
  const now = new Date(reknock.clock.at);
  expect(status).toBe("sent");
  expect(receiver.events[0].headers).toMatchObject({
    "user-agent": "Acme-Hooks/1",
    "x-attempt": `1 ${now.getTime()} ${now.toISOString().replace(".000", "")} ${receiver.url}`,
    "x-keys": `${subscription.subscription_key} ${webhook_key} a%2Eb a.b`,
    "x-name": "Zo%C3%AB%0D%0Ax-other: 1",
    "x-other": "kept",
  });
});

test("each endpoint of a fan-out gets its own format", async () => {
  const { tenant, receiver } = await startFormatScene({ body: "{{data}}" });
  for (const format of ["reknock", "standard"]) await tenant.subscribe(receiver, { format });
  await tenant.publish();
  const firstNames = receiver.requests.map(({ body }) => Object.keys(JSON.parse(body))[0]);
  expect(firstNames.sort()).toEqual(["event_type", "n", "type"]);
});

test("first and automatic pings are in the format", async () => {
  const { reknock, receiver, subscription } = await startFormatScene(
    { body: '["{{event_type}}",{{data.subscription_key}}]' },
    { answer: () => 500, subscription: { verify: true } },
  );
  await reknock.advance(20 * SECOND);
  const ping = `["ping","${subscription.subscription_key}"]`;
  expect(receiver.requests.map(({ body }) => body)).toEqual([ping, ping]);
});

test("with pings off, an endpoint starts ACTIVE, goes down on refusals, and comes back with no ping", async () => {
  const { reknock, tenant, receiver, subscription } = await startFormatScene(NO_PINGS, {
    answer: () => 400,
    subscription: { verify: true },
  });
  expect(subscription.status).toBe("ACTIVE");
  await tenant.publishMany(20);
  await reknock.advance(2 * MINUTE);
  expect((await tenant.get(subscription.path)).body.flow).toBe("down");
  await tenant.publishMany(5);
  receiver.answerWith(200);
  await reknock.advance(2 * MINUTE);
  expect(await tenant.count("status=sent")).toBe(25);
  expect(new Set(receiver.requests.map(({ body }) => body))).toEqual(new Set(['{"n":1}']));
});

test("with pings off, an endpoint in ERROR is brought back by its next event", async () => {
  const { reknock, tenant, receiver, subscription, publish } = await startFormatScene(NO_PINGS, {
    answer: () => 500,
    subscription: { retry_policy: [] },
  });
  await publish();
  await reknock.advance(20 * MINUTE);
  expect([await tenant.statusOf(subscription), receiver.requests.length]).toEqual(["ERROR", 1]);
  receiver.answerWith(200);
  const webhook = await publish();
  await reknock.advance(5 * MINUTE);
  expect([await tenant.statusOf(subscription), (await tenant.webhook(webhook)).status]).toEqual([
    "ACTIVE",
    "sent",
  ]);
});

test("turning pings off releases an endpoint that never took one", async () => {
  const { reknock, tenant, receiver, subscription, putFormat, publish } = await startFormatScene(
    { body: "{{data}}" },
    { answer: ({ body }) => (body === "1" ? 200 : 400), subscription: { verify: true } },
  );
  await publish("1");
  await putFormat(NO_PINGS);
  await reknock.advance(MINUTE);
  expect(await tenant.statusOf(subscription)).toBe("ACTIVE");
  expect(receiver.requests.map(({ status }) => status)).toEqual([400, 200]);
});

test("a webhook's request is signed as of now, and shows none of the subscription's credentials", async () => {
  const { reknock, tenant, receiver, subscription, publish } = await startFormatScene("standard");
  const url = receiver.url.replace("//", "//user:p4ssword@");
  await tenant.patch(subscription.path, { url, verify: false, headers: { "X-Key": "k3y" } });
  reknock.clock.at -= 10 * MINUTE;
  const path = `/v1/webhooks/${(await publish()).webhook_key}/request`;
  reknock.clock.at += 10 * MINUTE;
  const { secret } = (await tenant.post(`${subscription.path}/secret/rotate`)).body;

  const { body: request } = await tenant.get(path);
  expect(request).toMatchObject({
    url: receiver.url,
    body: receiver.events[0].body,
    headers: { "X-Key": "********", authorization: "Basic ********", "reknock-attempt": "2" },
  });
  for (const one of [secret, subscription.secret]) new Webhook(one).verify(request.body, request.headers);
  const { token } = (await reknock.admin.post("/v1/tenants/acme/portal-links", { read_only: true })).body;
  expect((await tenant.get(path, { token })).status).toBe(403);
  expect((await (await reknock.tenant("other")).get(path)).status).toBe(404);
});
