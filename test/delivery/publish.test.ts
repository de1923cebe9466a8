import { Webhook as Verifier } from "standardwebhooks";
import { describe, expect, test } from "vitest";
import { VERSION } from "../../functions/config/version.ts";
import { ASYNC } from "../support/api.ts";
import { eventually } from "../support/dev-server.ts";
import { rawEvent } from "../support/examples.ts";
import { DAY, MINUTE, startScene } from "../support/reknock.ts";

const UUID_V4 = /^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$/;

test("an event is stored, then delivered inside the request, signed", async () => {
  const { reknock, tenant, receiver, subscription } = await startScene({
    settings: { eventIdHeader: "X-Qint-Event-Id" },
  });
  let seenInFlight;
  receiver.answer = async () => {
    [seenInFlight] = (await tenant.list()).data;
    return 200;
  };
  const event = tenant.eventOf({ event_id: "pay:1", event_datetime: "2026-05-05T10:22:01.9-03:00" });
  const { status, body } = await reknock.admin.post("/v1/events", event);

  const now = new Date(reknock.clock.at).toISOString().slice(0, 19);
  expect(status).toBe(201);
  expect(seenInFlight).toMatchObject({ status: "on_queue", event_id: "pay:1" });
  expect(body).toEqual({
    event_id: "pay:1",
    tenant_key: "acme",
    event_type: "payment.settled",
    event_datetime: "2026-05-05T13:22:01Z",
    webhooks: [
      {
        webhook_key: expect.stringMatching(UUID_V4),
        tenant_key: "acme",
        status: "sent",
        number_of_attempts: 0,
        next_attempt_at: null,
        created_at: now,
        event_id: "pay:1",
        event_type: "payment.settled",
        subscription_key: subscription.subscription_key,
        attempts_made: 1,
        delivered_at: now,
        last_error: null,
        last_error_code: null,
        failure_reason: null,
        held: false,
        is_example: false,
        wait_reason: null,
        waiting_for: null,
        replay_of: null,
        outstanding: false,
        resolved_by: null,
      },
    ],
  });
  const [request] = receiver.events;
  expect(request.body).toBe(
    '{"event_type":"payment.settled","event_datetime":"2026-05-05T13:22:01Z","event_data":{"n":1}}',
  );
  expect(request.headers).toMatchObject({
    "content-type": "application/json",
    "user-agent": `Reknock/${VERSION}`,
    "webhook-id": "pay:1",
    "x-qint-event-id": "pay:1",
    "reknock-tenant": "acme",
    "reknock-webhook-key": body.webhooks[0].webhook_key,
    "reknock-attempt": "1",
  });
  expect(new Verifier(subscription.secret).verify(request.body, request.headers)).toEqual(
    JSON.parse(request.body),
  );
});

test("event_data arrives, and shows in the API, as the publisher wrote it", async () => {
  const { reknock, tenant, receiver } = await startScene();
  const texts = [
    '{"id": 9007199254740993123, "price": 1.10}',
    '{"b":1,\r\n\t"a":1E+2,"a":-0,"__proto__":"\\u00e9\\/é😀\\ud800\u2028"}',
    '"}]\\\\\\""',
    "null",
    `[${'"long enough to be deflated",'.repeat(100)}0.10]`,
  ];
  for (const text of texts) {
    const { body } = await reknock.admin.post("/v1/events", rawEvent(tenant.eventOf(), ` ${text}\n`));
    const delivered = receiver.events.at(-1).body;
    expect(delivered.endsWith(`"event_data":${text}}`)).toBe(true);
    expect((await tenant.get(`/v1/webhooks/${body.webhooks[0].webhook_key}`)).text).toContain(delivered);
    expect((await tenant.get("/v1/webhooks")).text).toContain(delivered);
    expect((await tenant.get(`/v1/events/${body.event_id}`)).text).toContain(`"event_data":${text}}`);
  }
});

test("an event goes to the subscriptions whose types and filter match", async () => {
  const { tenant, receiver } = await startScene({ subscription: { event_types: ["payment.*"] } });
  const keys = {
    exact: await tenant.subscribe(receiver, { event_types: ["refund.made", "payment"] }),
    brl: await tenant.subscribe(receiver, { filter: { "amount.currency": ["BRL"], "tags.0": [1, null] } }),
    length: await tenant.subscribe(receiver, { filter: { "tags.length": [1] } }),
  };
  const audience = async (event_type, event_data = {}) =>
    (await tenant.publish({ event_type, event_data })).webhooks.map(
      (webhook) =>
        Object.keys(keys).find((name) => keys[name].subscription_key === webhook.subscription_key) ??
        "prefix",
    );
  expect(await audience("payment.pix.settled")).toEqual(["prefix"]);
  expect(await audience("payment")).toEqual(["exact"]);
  expect(await audience("payments.settled")).toEqual([]);
  expect(await audience("other", { amount: { currency: "BRL" }, tags: [1] })).toEqual(["brl"]);
  expect(await audience("other", { amount: { currency: "BRL" }, tags: [2, 1] })).toEqual([]);
  expect(await audience("other", { amount: { currency: "BRL" } })).toEqual([]);
  expect(await audience("other", "BRL")).toEqual([]);
});

describe("the same event_id again", () => {
  test("gives the same webhooks and the first time, and sends nothing twice", async () => {
    const { reknock, tenant, receiver } = await startScene();
    const event = tenant.eventOf({ event_id: "46804F32-101E-4702-8FBC-C2DBC4C2CAEC" });
    const first = await reknock.admin.post("/v1/events", event);
    await reknock.advance(DAY);
    const again = await reknock.admin.post("/v1/events", {
      ...event,
      event_id: event.event_id.toLowerCase(),
    });
    expect([first.status, again.status]).toEqual([201, 200]);
    expect(again.body).toEqual(first.body);
    expect(receiver.events.map(({ id }) => id)).toEqual([event.event_id]);
  });

  test("is a conflict with another type or data, and is free for another tenant", async () => {
    const { reknock, tenant } = await startScene();
    await tenant.publish({ event_id: "a" });
    for (const change of [{ event_type: "other" }, { event_data: { n: 2 } }]) {
      expect(
        (await reknock.admin.post("/v1/events", tenant.eventOf({ event_id: "a", ...change }))).status,
      ).toBe(409);
    }
    expect(
      await (await reknock.tenant("other")).publish({ event_id: "a", event_type: "other" }),
    ).toMatchObject({ webhooks: [] });
  });

  test("twenty times at once makes one webhook and one request", async () => {
    const { reknock, tenant, receiver } = await startScene();
    const answers = await Promise.all(
      Array.from({ length: 20 }, () => reknock.admin.post("/v1/events", tenant.eventOf({ event_id: "a" }))),
    );
    await reknock.advance(MINUTE);
    expect(answers.map(({ status }) => status).sort()).toEqual([...Array(19).fill(200), 201]);
    expect(new Set(answers.map(({ body }) => body.webhooks[0].webhook_key)).size).toBe(1);
    expect(receiver.events).toHaveLength(1);
  });

  test.each([0, 3 * DAY])("completes a publish that was cut short %i ms before", async (ms) => {
    const { reknock, tenant, receiver } = await startScene();
    const event = tenant.eventOf({ event_id: "a" });
    const mend = reknock.aws.breakWhen(({ input }) => input.Item?.eventId);
    expect((await reknock.admin.post("/v1/events", event)).status).toBe(503);
    expect(receiver.events).toHaveLength(0);
    mend();
    await reknock.advance(ms);
    const { webhooks } = await tenant.publish(event);
    expect(webhooks).toMatchObject([{ status: "sent" }]);
    expect((await tenant.publish(event)).webhooks).toEqual(webhooks);
    expect((await tenant.get("/v1/events/a")).body.webhooks).toEqual(webhooks);
    expect([receiver.events.length, await tenant.count()]).toEqual([1, 1]);
  });
});

test("with respond-async it is answered once stored, and sent from the queue", async () => {
  const { reknock, tenant, receiver } = await startScene();
  const { status, body } = await reknock.admin.post("/v1/events", tenant.eventOf(), ASYNC);
  expect([status, body.webhooks[0].status, receiver.events.length]).toEqual([202, "on_queue", 0]);
  await reknock.advance();
  expect(await tenant.webhook(body.webhooks[0])).toMatchObject({ status: "sent", attempts_made: 1 });
});

test("a batch answers for each event in order, and a bad one spoils no other", async () => {
  const { reknock, tenant, receiver } = await startScene();
  await reknock.tenant("other");
  const events = [
    tenant.eventOf({ event_id: "a" }),
    tenant.eventOf({ event_type: "no spaces" }),
    tenant.eventOf({ tenant_key: "nobody" }),
    tenant.eventOf({ event_id: "a" }),
    tenant.eventOf({ event_id: "a", event_data: 2 }),
    7,
    tenant.eventOf({ tenant_key: "other", event_id: "b" }),
  ];
  const { status, body } = await reknock.admin.post("/v1/events/batch", { events });
  expect(status).toBe(200);
  expect(body.results.map((result) => result.event_id ?? result.error.title)).toEqual([
    "a",
    "Bad Request",
    "Not Found",
    "a",
    "Conflict",
    "Bad Request",
    "b",
  ]);
  expect(receiver.events).toHaveLength(1);
});

test("at most 200 attempts are made at once, and the rest are queued", async () => {
  const { reknock, tenant, receiver } = await startScene();
  for (let more = 0; more < 2; more++) await tenant.subscribe(receiver);
  const allStored = eventually(async () => (await tenant.count()) === 300);
  receiver.answer = () => allStored.then(() => 200);
  const webhooks = (await tenant.publishMany(100)).flatMap((result) => result.webhooks);
  expect(webhooks.filter(({ status }) => status === "on_queue")).toHaveLength(100);
  await reknock.advance();
  expect([await tenant.count("status=sent"), receiver.events.length]).toEqual([300, 300]);
});

test("when storage fails the publisher gets a 503, and nothing is sent", async () => {
  const { reknock, tenant, receiver } = await startScene();
  reknock.aws.breakWhen(({ operation }) => operation === "PutItem");
  expect((await reknock.admin.post("/v1/events", tenant.eventOf())).status).toBe(503);
  expect((await reknock.admin.post("/v1/events", tenant.eventOf(), ASYNC)).status).toBe(503);
  expect((await reknock.admin.post("/v1/events/batch", { events: [tenant.eventOf()] })).status).toBe(503);
  expect(receiver.events).toHaveLength(0);
});

test("when SQS fails the event is still acknowledged, and the sweep sends it", async () => {
  const { reknock, tenant, publishOne } = await startScene();
  const mend = reknock.aws.breakWhen(({ service }) => service === "sqs");
  const webhook = await publishOne({}, ASYNC);
  mend();
  await reknock.sweep();
  expect((await tenant.webhook(webhook)).status).toBe("sent");
});
