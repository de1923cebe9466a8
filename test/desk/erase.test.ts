import { inflateRawSync } from "node:zlib";
import { DynamoDBClient, ScanCommand } from "@aws-sdk/client-dynamodb";
import { expect, test } from "vitest";
import { DAY, HOUR, MINUTE } from "../support/reknock.ts";
import { startDesk } from "./scene.ts";

const SECRET = "4111-card-number";
const EVENT = { event_id: "a", event_data: { card: SECRET }, references: ["ref-of-a"] };
const ERASE = "/v1/events/a/data?tenant_key=acme";

/** All that the table holds and DynamoDB would not have expired, as text. */
async function everythingStored({ storage, clock }) {
  const credentials = { accessKeyId: "fake", secretAccessKey: "fake" };
  const client = new DynamoDBClient({ endpoint: storage.dynamodbEndpoint, region: "local", credentials });
  const { Items } = await client.send(new ScanCommand({ TableName: storage.tableName }));
  client.destroy();
  return Items.filter(({ ttl }) => !ttl || ttl.N * 1000 > clock.now())
    .map(
      (item) =>
        JSON.stringify(item) +
        Buffer.from(item.deflated ? inflateRawSync(item.deflated.B) : (item.data?.B ?? "")),
    )
    .join("\n");
}

test.each([{}, { payloadRetentionDays: 2 }])(
  "erasure leaves the record, and nothing of the data (%o)",
  async (settings) => {
    const desk = await startDesk({ refuse: ["a"], subscription: { retry_policy: [3600] }, settings });
    const { reknock, admin, tenant, receiver, refused, publishOne, event, outstanding } = desk;
    const webhook = await publishOne(EVENT);
    expect(await everythingStored(reknock)).toContain(SECRET);
    expect([(await admin.delete(ERASE)).status, (await admin.delete(ERASE)).status]).toEqual([204, 204]);

    expect(await tenant.webhook(webhook)).toMatchObject({
      failure_reason: "cancelled",
      webhook_data: null,
      erased_at: webhook.created_at,
      payload_expired: false,
    });
    expect(await event("a")).toMatchObject({
      event_data: null,
      references: [],
      erased_at: webhook.created_at,
    });
    expect(await tenant.attempts(webhook)).toMatchObject([{ response_status: 422, response_body: null }]);
    expect([(await admin.get("/v1/events?reference=ref-of-a")).body.data, await outstanding()]).toEqual([
      [],
      [],
    ]);

    refused.clear();
    for (const path of [`/v1/webhooks/${webhook.webhook_key}/replay`, "/v1/events/a/replay"])
      expect((await tenant.post(path)).status).toBe(409);
    expect((await admin.post("/v1/events", tenant.eventOf(EVENT))).status).toBe(200);
    expect((await admin.post("/v1/events", tenant.eventOf({ ...EVENT, event_data: 1 }))).status).toBe(409);
    await reknock.advance(DAY);
    expect(receiver.events).toHaveLength(1);
    expect(await everythingStored(reknock)).not.toMatch(/card-number|ref-of-a|"X#/);
    expect(JSON.stringify(reknock.logs)).not.toMatch(/card-number|ref-of-a/);
  },
);

test("the answer to an attempt that was in flight is erased too, and it gets no retry", async () => {
  const { reknock, admin, tenant, receiver } = await startDesk({ subscription: { retry_policy: [0, 0] } });
  receiver.answer = async ({ body }, response) => {
    await admin.delete(ERASE);
    response.writeHead(500).end(body);
  };
  await tenant.publish(EVENT);
  await reknock.advance(MINUTE);
  expect(receiver.events).toHaveLength(1);
  expect(await everythingStored(reknock)).not.toContain(SECRET);
});

test("an erasure that fails half way is finished unaided", async () => {
  const { reknock, admin, publishOne } = await startDesk({ refuse: ["a"] });
  await publishOne(EVENT);
  const mend = reknock.aws.breakWhen(({ input }) => input.Item?.pk.S.startsWith("A#"));
  expect((await admin.delete(ERASE)).status).toBeGreaterThanOrEqual(500);
  mend();
  await reknock.advance(MINUTE);
  expect(await everythingStored(reknock)).not.toContain(SECRET);
});

test("with payloadRetentionDays, a delivered event's data goes and its history stays", async () => {
  const { reknock, admin, tenant, receiver, publishOne, event } = await startDesk({
    settings: { payloadRetentionDays: 1 },
  });
  const webhook = await publishOne(EVENT);
  await reknock.advance(23 * HOUR);
  expect((await event("a")).event_data).toEqual(EVENT.event_data);
  await reknock.advance(2 * HOUR);
  expect(await tenant.webhook(webhook)).toMatchObject({
    status: "sent",
    webhook_data: null,
    payload_expired: true,
    erased_at: null,
  });
  expect((await tenant.get("/v1/events?reference=ref-of-a")).body.data).toHaveLength(1);
  expect((await tenant.post("/v1/events/a/replay")).status).toBe(409);
  expect((await admin.post("/v1/events", tenant.eventOf({ ...EVENT, event_data: 1 }))).status).toBe(409);
  expect((await admin.post("/v1/events", tenant.eventOf(EVENT))).status).toBe(200);
  expect(receiver.events).toHaveLength(1);
  expect(await everythingStored(reknock)).not.toContain(SECRET);
});

test("a payload stays while any webhook of its event is open or outstanding, and no longer", async () => {
  const desk = await startDesk({ refuse: ["a"], settings: { payloadRetentionDays: 1 } });
  const { reknock, tenant, refused, event, recover } = desk;
  const held = await reknock.receiver();
  const second = await tenant.subscribe(held);
  await tenant.patch(second.path, { status: "DISABLED" });
  await tenant.publish(EVENT);
  await reknock.advance(5 * DAY);
  await tenant.patch(second.path, { status: "ACTIVE" });
  await reknock.advance(5 * DAY);
  expect(held.events).toMatchObject([{ body: expect.stringContaining(SECRET) }]);
  expect((await event("a")).event_data).toEqual(EVENT.event_data);

  desk.receiver.answer = ({ id }) => (refused.has(id) ? 422 : 200);
  expect(await recover()).toMatchObject({ failed: 1 });
  await reknock.advance(5 * DAY);
  refused.clear();
  expect(await recover()).toMatchObject({ delivered: 1 });
  await reknock.advance(HOUR);
  expect(await event("a")).toMatchObject({ event_data: null, payload_expired: true });
});

test("a deleted subscription's dead letters keep no payload", async () => {
  const { reknock, tenant, subscription, event } = await startDesk({
    refuse: ["a"],
    settings: { payloadRetentionDays: 1 },
  });
  await tenant.publish(EVENT);
  await tenant.delete(subscription.path);
  await reknock.advance(2 * DAY);
  expect((await event("a")).payload_expired).toBe(true);
});
