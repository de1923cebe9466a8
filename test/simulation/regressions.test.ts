import { GetItemCommand } from "@aws-sdk/client-dynamodb";
import { expect, test } from "vitest";
import { ASYNC } from "../support/api.ts";
import { DAY, HOUR, MINUTE, SECOND, startScene } from "../support/reknock.ts";

// What the simulation has found, each cut down to its one race and run on dynalite over real sockets.

/** Returns a function that makes the first matching write land once more, as a slow earlier try of it would. */
function keepCopyOfWrite({ aws }, prefix) {
  const copies = [];
  aws.intercept = (call, send) => {
    if (call.input.Item?.pk.S.startsWith(prefix)) copies.push(send);
    return send();
  };
  return () => copies[0]();
}

test("a publish that was cut short is completed even after the retention, if its event is still kept", async () => {
  const { reknock, tenant, receiver, subscription } = await startScene({ settings: { retentionDays: 1 } });
  await tenant.patch(subscription.path, { status: "DISABLED" });
  const mend = reknock.aws.breakWhen(({ input }) => input.Item?.pk.S.startsWith("W#"));
  expect((await reknock.admin.post("/v1/events", tenant.eventOf({ event_id: "cut" }))).status).toBe(503);
  mend();
  await tenant.patch(subscription.path, { status: "ACTIVE" });
  await reknock.advance(2 * DAY);

  expect((await tenant.publish({ event_id: "cut" })).webhooks).toMatchObject([{ status: "sent" }]);
  expect(receiver.events).toHaveLength(1);
});

test("a late copy of an event's write does not take back the longer life that a hold gave it", async () => {
  const { reknock, tenant, receiver, subscription, publishOne } = await startScene({
    settings: { retentionDays: 1 },
  });
  await tenant.patch(subscription.path, { status: "DISABLED" });
  const landLate = keepCopyOfWrite(reknock, "E#");
  const { event_id } = await publishOne();
  await landLate();
  await reknock.advance(3 * DAY);

  expect((await tenant.get(`/v1/events/${event_id}`)).status).toBe(200);
  await tenant.patch(subscription.path, { status: "ACTIVE" });
  await reknock.advance(MINUTE);
  expect(receiver.events).toHaveLength(1);
});

test("a first publish is answered 201 although its write was repeated after a replay had kept the event", async () => {
  const { reknock, tenant } = await startScene();
  reknock.aws.intercept = async (call, send) => {
    if (!call.input.Item?.pk.S.startsWith("E#")) return send();
    reknock.aws.intercept = (_call, next) => next();
    await send();
    reknock.clock.at += SECOND;
    await tenant.post("/v1/events/first/replay");
    return send();
  };
  expect((await reknock.admin.post("/v1/events", tenant.eventOf({ event_id: "first" }))).status).toBe(201);
});

test("a late copy of a token's write does not undo its revocation", async () => {
  const { reknock } = await startScene();
  const landLate = keepCopyOfWrite(reknock, "K#");
  const { token, token_id } = (await reknock.admin.post("/v1/tenants/acme/tokens")).body;
  const path = `/v1/tenants/acme/tokens/${token_id}`;
  expect((await reknock.admin.delete(path)).status).toBe(204);
  await landLate();

  expect((await reknock.admin.get("/v1/stats", { token })).status).toBe(401);
  expect((await reknock.admin.get("/v1/tenants/acme/tokens")).text).not.toContain(token_id);
  expect((await reknock.admin.delete(path)).status).toBe(404);
});

test("a late copy of a tenant's write does not undo its deletion, nor cost the next tenant of that key its data", async () => {
  const { reknock } = await startScene();
  const landLate = keepCopyOfWrite(reknock, "T#");
  await reknock.admin.put("/v1/tenants/brief");
  await reknock.admin.delete("/v1/tenants/brief");
  await reknock.advance(SECOND);
  await landLate();

  expect((await reknock.admin.get("/v1/tenants/brief")).status).toBe(404);
  expect((await reknock.admin.put("/v1/tenants/brief")).status).toBe(201);
  await reknock.advance(HOUR);
  expect((await reknock.admin.get("/v1/tenants/brief")).status).toBe(200);
});

test("a slow repeat of a subscription's creation does not leave it routed after its deletion", async () => {
  const { reknock, tenant, receiver } = await startScene();
  const create = () =>
    tenant.post(
      "/v1/webhook-subscriptions",
      { url: receiver.url, verify: false },
      { headers: { "idempotency-key": "one" } },
    );
  reknock.aws.intercept = async (call, send) => {
    if (!call.input.Item?.pk.S.startsWith("T#")) return send();
    reknock.aws.intercept = (_call, next) => next();
    await tenant.delete(`/v1/webhook-subscriptions/${(await create()).body.subscription_key}`);
    await reknock.advance(SECOND);
    return send();
  };
  await create();
  await reknock.advance(HOUR);

  const Key = { pk: { S: "T#acme" }, sk: { S: "tenant" } };
  const { Item } = await reknock.dynamodb.send(
    new GetItemCommand({ TableName: reknock.storage.tableName, Key, ConsistentRead: true }),
  );
  expect(Item.routes.L).toHaveLength(1);
});

test("recover replays a dead letter that the index showed late, and none that died after it was asked", async () => {
  const { reknock, tenant, receiver, subscription, publishOne } = await startScene({
    answer: () => 500,
    subscription: { retry_policy: [20] },
  });
  const dead = await publishOne();
  await reknock.advance(10 * SECOND);
  await publishOne();
  await reknock.advance(10 * SECOND);
  reknock.aws.intercept = (call, send) =>
    call.input.IndexName === "state"
      ? { response: { statusCode: 200, headers: {}, body: Buffer.from("{}") } }
      : send();
  const { job_key } = (await tenant.post(`${subscription.path}/recover`, { since: "2020-01-01" })).body;
  await reknock.advance(12 * SECOND);

  reknock.aws.intercept = (_call, send) => send();
  expect(await tenant.count("status=failed")).toBe(2);
  receiver.answerWith(200);
  await reknock.advance(HOUR);
  expect((await tenant.list("status=sent")).data).toMatchObject([{ replay_of: dead.webhook_key }]);
  expect((await tenant.get(`/v1/jobs/${job_key}`)).body).toMatchObject({ status: "done", replayed: 1 });
});

test("a publish whose event is erased before its put is answered is no repeat", async () => {
  const { reknock, tenant } = await startScene();
  const mend = reknock.aws.breakWhen(() => false);
  reknock.aws.intercept = async ({ input }, send) => {
    if (!input.Item?.pk.S.startsWith("E#")) return send();
    mend();
    await send();
    await reknock.admin.delete("/v1/events/early/data?tenant_key=acme");
    return send();
  };
  expect((await reknock.admin.post("/v1/events", tenant.eventOf({ event_id: "early" }))).status).toBe(201);
});

test("a webhook whose payload is erased just after its event was read is cancelled, and no dead letter", async () => {
  const { reknock, tenant, publishOne } = await startScene({ settings: { payloadRetentionDays: 1 } });
  const webhook = await publishOne({ event_id: "racing" }, ASYNC);
  const mend = reknock.aws.breakWhen(() => false);
  reknock.aws.intercept = async ({ from, input }, send) => {
    if (from !== "worker" || !JSON.stringify(input).includes('"D#')) return send();
    mend();
    await reknock.admin.delete("/v1/events/racing/data?tenant_key=acme");
    return send();
  };
  await reknock.advance(MINUTE);
  expect(await tenant.webhook(webhook)).toMatchObject({ failure_reason: "cancelled" });
  expect(JSON.stringify(reknock.aws.calls.map(({ input }) => input))).not.toContain("event_expired");
});
