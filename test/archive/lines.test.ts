import { expect, test } from "vitest";
import { deleteExpired } from "../../local/table.ts";
import { EXAMPLES, rawEvent } from "../support/examples.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../support/reknock.ts";
import { filesIn, startArchiveScene } from "./support.ts";

const iso = (at) => new Date(at).toISOString();
const originOf = ({ url }) => new URL(url).origin;
const failFirst = ({ attempt, isPing }) => (attempt === 1 && !isPing ? 500 : 200);

test("a webhook is archived when it ends, with each attempt and where that one went", async () => {
  const { reknock, tenant, receiver, subscription, publishOne, archived } = await startArchiveScene({
    answer: () => 503,
    subscription: { retry_policy: [60] },
  });
  const start = reknock.clock.now();
  const { webhook_key } = await publishOne({ event_id: "pay_81" });
  expect(await archived()).toEqual([]);

  const moved = await reknock.receiver();
  await tenant.patch(subscription.path, { url: moved.url, verify: false });
  await reknock.advance(2 * MINUTE);
  const deliveredAt = iso(moved.events[0].at);
  const attempt = { duration_ms: 0, redirect_to: null };
  expect(await archived()).toEqual([
    {
      webhook_key,
      tenant_key: "acme",
      subscription_key: subscription.subscription_key,
      event_id: "pay_81",
      event_type: "payment.settled",
      is_ping: false,
      status: "sent",
      failure_reason: null,
      replay_of: null,
      created_at: iso(start),
      finished_at: deliveredAt,
      attempts_made: 2,
      attempts: [
        {
          ...attempt,
          number: 1,
          started_at: iso(start),
          trigger: "publish",
          destination: originOf(receiver),
          url_version: 0,
          response_status: 503,
          error_code: "http_status",
        },
        {
          ...attempt,
          number: 2,
          started_at: deliveredAt,
          trigger: "retry",
          destination: originOf(moved),
          url_version: 1,
          response_status: 200,
          error_code: null,
        },
      ],
    },
  ]);
});

test("no payload, response, path, query or login is archived", async () => {
  const { tenant, receiver, subscription, publishOne, archived } = await startArchiveScene({
    answer: (_request, response) =>
      void response.writeHead(308, { location: "https://moved.example/sesame?key=sesame" }).end("sesame"),
    subscription: { retry_policy: [] },
  });
  const url = `${originOf(receiver).replace("//", "//sesame:sesame@")}/sesame?sesame=sesame`;
  expect((await tenant.patch(subscription.path, { url, verify: false })).status).toBe(200);
  await publishOne({ event_data: { card: "sesame" } });
  const lines = await archived();
  expect(lines).toMatchObject([
    {
      status: "failed",
      attempts: [{ destination: originOf(receiver), redirect_to: "https://moved.example" }],
    },
  ]);
  expect(JSON.stringify(lines)).not.toContain("sesame");
});

test("with payloads, a line has the delivered bytes", async () => {
  const { reknock, tenant, receiver, archived } = await startArchiveScene({ payloads: true });
  const texts = [
    ...EXAMPLES.slice(0, 5).map(({ json }) => json),
    '{ "price":\n1.10, "note": "é😀\u2028\\u0041" }',
  ];
  const publish = (event_id, json) =>
    reknock.admin.post("/v1/events", rawEvent(tenant.eventOf({ event_id }), json));
  for (const [index, json] of texts.entries()) await publish(`e${index}`, json);

  const bodies = (await archived()).map(({ body }) => body);
  expect(bodies).toEqual(receiver.events.map(({ body }) => body));
  expect(bodies).toHaveLength(6);
});

test("a body is in the format that its webhook was made with, JSON or not", async () => {
  const { reknock, tenant, receiver, subscription, publishOne, archived } = await startArchiveScene({
    payloads: true,
  });
  const content_type = "application/x-www-form-urlencoded";
  await reknock.admin.put("/v1/formats/legacy", { body: "for={{tenant_key}}&n={{data.n}}", content_type });
  await tenant.patch(subscription.path, { format: "legacy" });
  await publishOne();
  await reknock.admin.put("/v1/formats/legacy", { body: "{{data}}" });
  expect(receiver.events).toMatchObject([{ body: "for=acme&n=1" }]);
  expect(await archived()).toMatchObject([{ body: "for=acme&n=1" }]);
});

test("a dead letter is archived once, although it is rewritten when it is reported, replayed and resolved", async () => {
  const { reknock, tenant, receiver, publishOne, archived } = await startArchiveScene({
    answer: () => 500,
    subscription: { retry_policy: [] },
  });
  const dead = await publishOne();
  await reknock.advance(MINUTE);
  const first = await archived();
  expect(first).toMatchObject([
    { webhook_key: dead.webhook_key, status: "failed", failure_reason: "exhausted" },
  ]);

  receiver.answerWith(200);
  const replay = (await tenant.post(`/v1/webhooks/${dead.webhook_key}/replay`)).body;
  await reknock.advance(10 * MINUTE);
  const { Records } = (await reknock.stream.next()).event;
  expect(Records.some(({ dynamodb }) => dynamodb.OldImage?.status.S === "failed")).toBe(true);
  expect(await archived()).toMatchObject([
    first[0],
    { webhook_key: replay.webhook_key, replay_of: dead.webhook_key, status: "sent" },
  ]);
});

test("cancelling archives an open webhook, and does not archive a dead letter again", async () => {
  const { reknock, tenant, subscription, publishOne, archived } = await startArchiveScene({
    answer: () => 400,
    subscription: { retry_policy: [] },
  });
  const dead = await publishOne({ event_id: "dead" });
  await tenant.patch(subscription.path, { status: "DISABLED" });
  await publishOne({ event_id: "held" });
  await reknock.admin.post("/v1/cancellations", { tenant_key: "acme", event_ids: ["dead", "held"] });
  await reknock.advance(5 * MINUTE);
  expect((await tenant.webhook(dead)).failure_reason).toBe("cancelled");
  expect(await archived()).toMatchObject([
    { event_id: "dead", failure_reason: "exhausted" },
    { event_id: "held", failure_reason: "cancelled", attempts: [] },
  ]);
});

test("a payload that is erased before its batch is not archived, and one that is erased after it stays", async () => {
  const { reknock, receiver, publishOne, archived } = await startArchiveScene({ payloads: true });
  await publishOne({ event_id: "late" });
  await archived();
  await publishOne({ event_id: "early" });
  for (const id of ["late", "early"])
    expect((await reknock.admin.delete(`/v1/events/${id}/data?tenant_key=acme`)).status).toBe(204);
  await reknock.advance(5 * MINUTE);
  expect((await archived()).map(({ body }) => body)).toEqual([receiver.events[0].body, null]);
});

test("a webhook that was held past payloadRetentionDays is archived with its body, 50 minutes late", async () => {
  const { reknock, tenant, receiver, subscription, publishOne, archived } = await startArchiveScene({
    payloads: true,
    settings: { payloadRetentionDays: 1 },
  });
  await tenant.patch(subscription.path, { status: "DISABLED" });
  await publishOne();
  await reknock.advance(3 * DAY);
  await tenant.patch(subscription.path, { status: "ACTIVE" });
  await reknock.advance(50 * MINUTE);
  await deleteExpired(reknock.dynamodb, reknock.env.REKNOCK_TABLE, reknock.clock.now());
  expect(await archived()).toMatchObject([{ body: receiver.events[0].body }]);
});

test("with a day's retention, webhooks that were held for days are archived whole, under the day they ended", async () => {
  const { reknock, tenant, receiver, subscription, publishOne, archived, folder } = await startArchiveScene({
    payloads: true,
    settings: { retentionDays: 1 },
    answer: failFirst,
    subscription: { retry_policy: [3600] },
  });
  await publishOne({ event_id: "retried" });
  expect((await tenant.patch(subscription.path, { status: "DISABLED" })).status).toBe(200);
  await publishOne({ event_id: "held" });
  await reknock.advance(5 * DAY);
  expect(await archived()).toEqual([]);

  receiver.answerWith(200);
  await tenant.patch(subscription.path, { status: "ACTIVE" });
  await reknock.advance(HOUR);
  await deleteExpired(reknock.dynamodb, reknock.env.REKNOCK_TABLE, reknock.clock.now());
  const lines = (await archived()).filter(({ is_ping }) => !is_ping);
  expect(lines.map(({ event_id, attempts }) => [event_id, attempts.length]).sort()).toEqual([
    ["held", 1],
    ["retried", 2],
  ]);
  for (const { event_id, body } of lines)
    expect(body).toBe(receiver.events.find(({ id }) => id === event_id).body);
  expect(filesIn(folder).at(-1).key).toContain(
    `webhooks/day=${iso(receiver.events.at(-1).at).slice(0, 10)}/`,
  );
});

test("a batch that spans midnight is split by day", async () => {
  const { reknock, publishOne, archived, folder } = await startArchiveScene();
  await reknock.advance(2 * DAY - (reknock.clock.now() % DAY) - 1);
  await publishOne();
  await reknock.advance(1);
  await publishOne();
  await archived();
  const days = filesIn(folder).map(({ key, lines }) => [
    key.split("/")[1],
    lines.map(({ finished_at }) => finished_at),
  ]);
  const midnight = reknock.clock.now();
  expect(days).toEqual([midnight - 1, midnight].map((at) => [`day=${iso(at).slice(0, 10)}`, [iso(at)]]));
});

test("a deleted subscription's open webhooks are archived as failed, with their destination", async () => {
  const { reknock, tenant, receiver, subscription, publishOne, archived } = await startArchiveScene({
    answer: failFirst,
    subscription: { retry_policy: [3600] },
  });
  await publishOne();
  await tenant.delete(subscription.path);
  await reknock.advance(10 * MINUTE);
  expect(await archived()).toMatchObject([
    { failure_reason: "subscription_deleted", attempts: [{ destination: originOf(receiver) }] },
  ]);
});

test("a tenant that is erased before its batch keeps its finished webhook's line, and stalls nothing", async () => {
  const { reknock, publishOne, archived } = await startArchiveScene({
    payloads: true,
    answer: failFirst,
    subscription: { retry_policy: [10] },
  });
  await publishOne({ event_id: "finished" });
  await reknock.advance(15 * SECOND);
  await publishOne({ event_id: "open" });
  await reknock.admin.delete("/v1/tenants/acme");
  await reknock.advance(5 * MINUTE);
  expect(await archived()).toMatchObject([
    {
      event_id: "finished",
      status: "sent",
      attempts_made: 2,
      attempts: [{ number: 2, destination: null }],
      body: null,
    },
  ]);
});

test("large payloads are spread over several files, so that memory does not grow with the batch", async () => {
  const { tenant, archived, folder } = await startArchiveScene({ payloads: true });
  const event_data = "x".repeat(250_000);
  for (let count = 0; count < 80; count++) await tenant.publish({ event_data });
  await archived();
  expect(filesIn(folder).map(({ lines }) => lines.length)).toEqual([75, 5]);
});
