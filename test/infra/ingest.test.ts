import { expect, test } from "vitest";
import { FIRST_ID_ATTRIBUTE, REASON_ATTRIBUTE } from "../../functions/ingest/ingest.ts";
import { MINUTE, SECOND, startScene } from "../support/reknock.ts";
import { eventBridgeEvent } from "./support/events.ts";

async function startIngest(options = {}) {
  const scene = await startScene(options);
  const { ingest, ingestDeadLetters } = scene.reknock.standIns.queues;
  const send = (body, attributes = {}) =>
    ingest.send(typeof body === "string" ? body : JSON.stringify(body), 0, attributes);
  return { ...scene, ingest, deadLetters: ingestDeadLetters, send };
}

test("a message is stored and delivered, with its event_data untouched", async () => {
  const { reknock, tenant, receiver, ingest, send } = await startIngest();
  const data = '{"z": 1.10, "id": 12345678901234567890123, "s": "\\u00e9"}';
  send(`\uFEFF{"tenant_key":"acme","event_id":"e1","event_type":"paid",\r\n"event_data":${data}}\r\n`);
  await reknock.advance();
  expect(receiver.events.map(({ id }) => id)).toEqual(["e1"]);
  expect(receiver.events[0].body).toContain(`"event_data":${data}}`);
  expect(await tenant.count("status=sent")).toBe(1);
  expect(ingest.messages).toEqual([]);
});

test("a message with no event_id that SQS delivers three times, twice at once, makes one event", async () => {
  const { reknock, tenant, receiver, ingest, deadLetters, send } = await startIngest();
  const message = send(tenant.eventOf());
  const deliver = () => reknock.functions.ingest({ Records: [ingest.recordOf(message)] });
  await Promise.all([deliver(), deliver()]);
  await reknock.advance(MINUTE);
  expect(receiver.events.map(({ id }) => id)).toEqual([message.id]);
  expect(await tenant.count()).toBe(1);
  expect(deadLetters.messages).toEqual([]);
});

test("an EventBridge event that arrives as two messages makes one event, with the envelope's id and time", async () => {
  const { reknock, tenant, receiver, send } = await startIngest();
  const event = eventBridgeEvent({ detail: tenant.eventOf() });
  send(event);
  send(event);
  await reknock.advance();
  expect(receiver.events.map(({ id }) => id)).toEqual([event.id]);
  expect(JSON.parse(receiver.events[0].body).event_datetime).toBe(event.time);
});

test("the publisher's own id and time win over the envelope's", async () => {
  const { reknock, tenant, receiver, send } = await startIngest();
  send(
    eventBridgeEvent({
      detail: tenant.eventOf({ event_id: "mine", event_datetime: "2026-01-02T03:04:05Z" }),
    }),
  );
  await reknock.advance();
  expect(receiver.events.map(({ id }) => id)).toEqual(["mine"]);
  expect(JSON.parse(receiver.events[0].body).event_datetime).toBe("2026-01-02T03:04:05Z");
});

test("each malformed message is set aside with its reason, and the others in its batch go through", async () => {
  const { reknock, tenant, receiver, ingest, deadLetters, send } = await startIngest();
  await tenant.publish({ event_id: "taken" });
  const refused = [
    ["{not json", /JSON/],
    ["null", /object/],
    [tenant.eventOf({ event_type: undefined }), /event_type/],
    [tenant.eventOf({ "naïve\n": 1 }), /na\?ve/],
    [tenant.eventOf({ tenant_key: "nobody" }), /Tenant not found/],
    [tenant.eventOf({ event_id: "taken", event_data: "other" }), /event_id/],
    [tenant.eventOf({ event_data: "x".repeat(300_000) }), /256 KiB/],
    [eventBridgeEvent({ detail: { amount: 1 } }), /tenant_key/],
  ].map(([body, reason]) => ({ message: send(body), reason }));
  send(tenant.eventOf({ event_id: "good" }));
  await reknock.advance();

  expect(receiver.events.map(({ id }) => id)).toEqual(["taken", "good"]);
  expect(ingest.messages).toEqual([]);
  expect(deadLetters.messages).toHaveLength(refused.length);
  for (const { message, reason } of refused) {
    const { attributes } = deadLetters.messages.find(({ body }) => body === message.body);
    expect(attributes[REASON_ATTRIBUTE].StringValue).toMatch(reason);
    expect(attributes[REASON_ATTRIBUTE].StringValue).toMatch(/^OWB\d{7} [ -~]+$/);
    expect(attributes[FIRST_ID_ATTRIBUTE].StringValue).toBe(message.id);
  }
});

test("a message sent back twice once its tenant exists makes one event, under its first id", async () => {
  const { reknock, tenant, deadLetters, send } = await startIngest();
  const { id } = send(tenant.eventOf({ tenant_key: "late" }));
  await reknock.advance();
  const receiver = await reknock.receiver();
  await (await reknock.tenant("late")).subscribe(receiver);
  const [{ body, attributes }] = deadLetters.take(1);
  send(body, attributes);
  send(body, attributes);
  await reknock.advance();
  expect(receiver.events.map((event) => event.id)).toEqual([id]);
});

test("an outage of the table only delays a message, which keeps the time at which it was sent", async () => {
  const { reknock, tenant, receiver, ingest, deadLetters, send } = await startIngest();
  const sentAt = reknock.clock.now();
  const mend = reknock.aws.breakWhen(({ service }) => service === "dynamodb");
  send(tenant.eventOf());
  await reknock.advance(20 * SECOND);
  expect([ingest.messages.length, deadLetters.messages.length, receiver.events.length]).toEqual([1, 0, 0]);
  mend();
  await reknock.advance(10 * SECOND);
  expect(ingest.messages).toEqual([]);
  expect(receiver.events.map(({ body }) => Date.parse(JSON.parse(body).event_datetime))).toEqual([sentAt]);
});

test("a message stays in the queue if its event was stored but its webhook was not", async () => {
  const { reknock, tenant, receiver, ingest, send } = await startIngest();
  let writes = 0;
  const mend = reknock.aws.breakWhen(({ operation }) => operation === "PutItem" && ++writes > 1);
  send(tenant.eventOf());
  await reknock.advance();
  expect(ingest.messages).toHaveLength(1);
  mend();
  await reknock.advance(10 * SECOND);
  expect(receiver.events).toHaveLength(1);
});

test("a malformed message stays in the queue while the dead-letter queue cannot be reached", async () => {
  const { reknock, ingest, deadLetters, send } = await startIngest();
  const mend = reknock.aws.breakWhen(({ operation }) => operation === "SendMessage");
  send("oops");
  await reknock.advance();
  expect([ingest.messages.length, deadLetters.messages.length]).toEqual([1, 0]);
  mend();
  await reknock.advance(10 * SECOND);
  expect([ingest.messages.length, deadLetters.messages.length]).toEqual([0, 1]);
});

test.each([
  [[60], "sent"],
  [[7200], "sent"],
  [[], "failed"],
])("a failing endpoint is retried by its policy %j, never by the queue", async (retry_policy, status) => {
  const { reknock, tenant, receiver, ingest, send } = await startIngest({
    answer: ({ attempt }) => (attempt === 1 ? 500 : 200),
    subscription: { retry_policy },
  });
  send(tenant.eventOf());
  await reknock.advance();
  expect(ingest.messages).toEqual([]);
  await reknock.advance((retry_policy[0] ?? 0) * SECOND + MINUTE);
  expect(receiver.events).toHaveLength(retry_policy.length + 1);
  expect(await tenant.count(`status=${status}`)).toBe(1);
});

test("while delivery is paused, a message is stored and not sent", async () => {
  const { reknock, tenant, receiver, ingest, send } = await startIngest({ settings: { paused: true } });
  send(tenant.eventOf());
  await reknock.advance(MINUTE);
  expect([ingest.messages.length, receiver.events.length]).toEqual([0, 0]);
  expect(await tenant.count("status=on_queue")).toBe(1);
});
