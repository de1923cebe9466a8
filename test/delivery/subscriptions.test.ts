import { paginateScan } from "@aws-sdk/client-dynamodb";
import { Webhook as Verifier } from "standardwebhooks";
import { describe, expect, test } from "vitest";
import { DAY, HOUR, MINUTE, SECOND, startReknock, startScene } from "../support/reknock.ts";

async function wholeTable({ dynamodb, env }) {
  const items = [];
  for await (const page of paginateScan({ client: dynamodb }, { TableName: env.REKNOCK_TABLE }))
    items.push(...page.Items);
  return items;
}

function signedBy({ id, body, headers }, secret) {
  const signature = new Verifier(secret).sign(id, new Date(headers["webhook-timestamp"] * SECOND), body);
  return headers["webhook-signature"].split(" ").includes(signature);
}

const withLogin = (url) => url.replace("://", "://ana:p%40ss@");

test("a subscription is created ACTIVE after one ping, with the contract's defaults", async () => {
  const reknock = await startReknock();
  const [tenant, receiver] = [await reknock.tenant(), await reknock.receiver()];
  const { status, body } = await tenant.post("/v1/webhook-subscriptions", { url: receiver.url });
  expect([status, body]).toMatchObject([
    201,
    {
      status: "ACTIVE",
      event_types: ["*"],
      retry_policy: "standard",
      timeout_seconds: 15,
      headers: {},
      rate_limit: null,
      description: "",
    },
  ]);
  expect(Buffer.from(body.secret.slice(6), "base64")).toHaveLength(32);
  expect(receiver.pings.map((ping) => signedBy(ping, body.secret))).toEqual([true]);
  const { secret, ...shown } = body;
  expect((await tenant.get("/v1/webhook-subscriptions")).body).toEqual({ data: [shown] });
});

test("a tenant has at most fifty, even when they are created at once", async () => {
  const { tenant, receiver } = await startScene();
  for (let more = 0; more < 39; more++) await tenant.subscribe(receiver);
  const create = () => tenant.post("/v1/webhook-subscriptions", { url: receiver.url, verify: false });
  const statuses = (await Promise.all(Array.from({ length: 20 }, create))).map(({ status }) => status);
  expect(statuses.sort()).toEqual([...Array(10).fill(201), ...Array(10).fill(409)]);
  expect((await tenant.get("/v1/webhook-subscriptions")).body.data).toHaveLength(50);
});

test("creating and rotating twice under one Idempotency-Key each happen once", async () => {
  const { tenant, receiver, subscription } = await startScene();
  const twice = async (path, body, key) => {
    const post = () => tenant.post(path, body, { headers: { "Idempotency-Key": key } });
    return new Set(
      [...(await Promise.all([post(), post()])), await post()].map((answer) => answer.body.secret),
    );
  };
  expect((await twice("/v1/webhook-subscriptions", { url: receiver.url }, "a")).size).toBe(1);
  expect((await tenant.get("/v1/webhook-subscriptions")).body.data).toHaveLength(2);
  expect([...(await twice(`${subscription.path}/secret/rotate`, {}, "b"))]).toEqual([
    (await tenant.get(`${subscription.path}/secret`)).body.secret,
  ]);
});

test("changes made at once never undo each other", async () => {
  const { tenant, subscription } = await startScene();
  const changes = [
    { description: "d" },
    { timeout_seconds: 3 },
    { event_types: ["a"] },
    { filter: { a: [1] } },
    { rate_limit: 5 },
    { status: "DISABLED" },
    { headers: { "x-a": "1" } },
  ];
  const [rotated] = await Promise.all([
    tenant.post(`${subscription.path}/secret/rotate`),
    ...changes.map((change) => tenant.patch(subscription.path, change)),
  ]);
  expect((await tenant.get(subscription.path)).body).toMatchObject({
    ...Object.assign({}, ...changes),
    headers: { "x-a": "********" },
  });
  expect((await tenant.get(`${subscription.path}/secret`)).body.secret).toBe(rotated.body.secret);
  expect(
    (await tenant.patch(subscription.path, { filter: null, rate_limit: null, headers: null })).body,
  ).toMatchObject({ filter: null, rate_limit: null, description: "d" });
});

test("a retry uses the current URL, headers and secret", async () => {
  const { reknock, tenant, subscription, publishOne } = await startScene({ answer: () => 500 });
  await publishOne();
  const moved = await reknock.receiver();
  expect(
    (await tenant.patch(subscription.path, { url: moved.url, headers: { "X-Key": "2" } })).body.status,
  ).toBe("ACTIVE");
  const { secret } = (await tenant.post(`${subscription.path}/secret/rotate`, { overlap_seconds: 0 })).body;
  await reknock.advance(MINUTE);
  expect(
    moved.events.map((request) => [
      request.headers["x-key"],
      signedBy(request, secret),
      signedBy(request, subscription.secret),
    ]),
  ).toEqual([["2", true, false]]);
});

test("each old secret signs until its own overlap ends", async () => {
  const own = `whsec_${Buffer.alloc(32, 7).toString("base64")}`;
  const { reknock, tenant, receiver, subscription, publishOne } = await startScene({
    subscription: { secret: own },
  });
  const rotate = async (body) => (await tenant.post(`${subscription.path}/secret/rotate`, body)).body.secret;
  const secrets = [own, await rotate({}), await rotate({ overlap_seconds: 3600 })];
  const signersAfter = async (ms) => {
    await reknock.advance(ms);
    await publishOne();
    return secrets.map((secret) => signedBy(receiver.events.at(-1), secret));
  };
  expect(await signersAfter(0)).toEqual([true, true, true]);
  expect(await signersAfter(HOUR)).toEqual([true, false, true]);
  expect(await signersAfter(23 * HOUR)).toEqual([false, false, true]);
});

describe("headers and a password in the URL", () => {
  test("are sent, and are in no answer, log or stored item", async () => {
    const { reknock, tenant, receiver } = await startScene({ subscription: { event_types: ["none"] } });
    const fields = { url: `${withLogin(receiver.url)}?key=in-query`, headers: { "X-Key": "header-value" } };
    const { secret, ...created } = (
      await tenant.post("/v1/webhook-subscriptions", fields, { headers: { "idempotency-key": "k" } })
    ).body;
    await tenant.publish();
    expect(receiver.events[0].headers).toMatchObject({
      authorization: `Basic ${btoa("ana:p@ss")}`,
      "x-key": "header-value",
    });
    const visible = JSON.stringify([created, reknock.logs, await wholeTable(reknock)]);
    for (const hidden of ["p%40ss", "p@ss", "header-value", secret.slice(6), tenant.token.slice(-48)])
      expect(visible).not.toContain(hidden);
    expect(JSON.stringify(reknock.logs)).not.toContain("in-query");
  });

  test("survive being sent back as shown, and are dropped when the host changes", async () => {
    const { reknock, tenant, receiver, subscription, publishOne } = await startScene();
    const { url, headers } = (
      await tenant.patch(subscription.path, {
        url: withLogin(receiver.url),
        headers: { "X-Key": "1" },
        verify: false,
      })
    ).body;
    expect((await tenant.patch(subscription.path, { url, headers })).body.status).toBe("ACTIVE");
    await publishOne();
    expect(receiver.events[0].headers).toMatchObject({
      authorization: `Basic ${btoa("ana:p@ss")}`,
      "x-key": "1",
    });

    const other = await reknock.receiver();
    expect((await tenant.patch(subscription.path, { url: other.url, headers })).body.errors).toMatchObject([
      { field: "headers.X-Key" },
    ]);
    expect(
      (await tenant.patch(subscription.path, { url: other.url.replace("://", "://ana:@"), verify: false }))
        .body.headers,
    ).toEqual({});
    await publishOne();
    expect(other.events[0].headers).toMatchObject({ authorization: `Basic ${btoa("ana:")}` });
    expect(other.events[0].headers["x-key"]).toBeUndefined();
  });
});

test("a rate limit holds across concurrent requests, and the excess uses no attempts", async () => {
  const { reknock, tenant, receiver, publishOne } = await startScene({ subscription: { rate_limit: 5 } });
  await Promise.all([tenant.publishMany(20), ...Array.from({ length: 10 }, () => publishOne())]);
  expect(await tenant.count("status=on_queue")).toBe(30);
  await reknock.advance(MINUTE);
  const gaps = receiver.events.slice(1).map(({ at }, index) => at - receiver.events[index].at);
  expect(gaps.filter((gapMs) => gapMs < 195 || gapMs > 210)).toEqual([]);
  expect(
    (await tenant.list()).data.filter(
      ({ status, attempts_made }) => status !== "sent" || attempts_made !== 1,
    ),
  ).toEqual([]);
});

test("deleting a subscription ends its open webhooks as failed, unsent", async () => {
  const { reknock, tenant, receiver, subscription, publishOne } = await startScene({ answer: () => 500 });
  await publishOne();
  await tenant.patch(subscription.path, { status: "DISABLED" });
  await tenant.publishMany(250);
  expect((await tenant.delete(subscription.path)).status).toBe(204);
  expect((await tenant.get(subscription.path)).status).toBe(404);
  expect((await tenant.publish()).webhooks).toEqual([]);
  await reknock.advance(SECOND);
  expect([await tenant.count("status=failed"), (await tenant.list()).data[0].failure_reason]).toEqual([
    251,
    "subscription_deleted",
  ]);
  await reknock.advance(DAY);
  expect(receiver.requests).toHaveLength(1);
});

test("deleting a tenant stops it at once, erases its data, and leaves nothing to a namesake", async () => {
  const { reknock, tenant, receiver, subscription, publishOne } = await startScene({
    answer: () => 500,
    subscription: { rate_limit: 1000 },
  });
  await tenant.publishMany(150);
  const webhook = await publishOne({ event_id: "a" });
  await tenant.post(`${subscription.path}/recover`, { since: "2020-01-01" });
  await tenant.post(`${subscription.path}/secret/rotate`, {}, { headers: { "idempotency-key": "k" } });
  const requests = receiver.requests.length;

  expect((await reknock.admin.delete("/v1/tenants/acme")).status).toBe(204);
  const namesake = await reknock.tenant();
  expect((await tenant.get("/v1/webhooks")).status).toBe(401);
  for (const path of [`/v1/webhooks/${webhook.webhook_key}`, "/v1/events/a", subscription.path]) {
    expect((await namesake.get(path)).status).toBe(404);
  }
  await reknock.advance(HOUR);
  expect(receiver.requests).toHaveLength(requests);
  expect((await wholeTable(reknock)).map(({ pk }) => pk.S[0]).sort()).toEqual(["K", "T"]);
});

test("while delivery is paused, events are stored and nothing is sent; afterwards all are", async () => {
  const { reknock, tenant, receiver } = await startScene();
  const paused = await startReknock({ sharing: reknock, settings: { paused: true } });
  const { webhooks } = await (await paused.tenant()).publish({ event_id: "a" });
  expect(
    (await paused.admin.put(`/v1/webhooks/${webhooks[0].webhook_key}/resend?tenant_key=acme`)).status,
  ).toBe(409);
  reknock.clock.at += DAY - (reknock.clock.at % DAY);
  for (let days = 0; days < 45; days += 3) {
    await paused.advance(3 * DAY);
    await paused.sweep();
  }
  expect([receiver.requests.length, (await tenant.get("/v1/events/a")).status]).toEqual([0, 200]);
  await reknock.sweep();
  expect((await tenant.webhook(webhooks[0])).status).toBe("sent");
});

test("each sensitive act leaves one audit line with its actor", async () => {
  const { reknock, tenant, receiver, subscription, publishOne } = await startScene();
  const { webhook_key } = await publishOne();
  reknock.logs.length = 0;
  const { token } = (await reknock.admin.post("/v1/tenants/acme/portal-links", { actor: 'ana\n"}' })).body;
  await tenant.get(`${subscription.path}/secret`, { token });
  await tenant.post(`/v1/webhooks/${webhook_key}/replay`);
  await tenant.patch(subscription.path, { url: `${receiver.url}/new` });
  await reknock.advance(MINUTE);
  await tenant.delete(subscription.path);
  await reknock.admin.delete("/v1/tenants/acme");
  const lines = reknock.logs.filter(({ log }) => log === "audit");
  expect(lines.map(({ action, actor }) => `${action} by ${actor.replace(/:[0-9a-f]{16}/, "")}`)).toEqual([
    "token.created by admin",
    'secret.revealed by portal:ana\n"}',
    "webhook.replayed by tenant",
    "subscription.url_changed by tenant",
    "subscription.status_changed by tenant",
    "subscription.status_changed by reknock",
    "subscription.deleted by tenant",
    "tenant.deleted by admin",
  ]);
});
