import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { DUE_PARTITIONS } from "../../functions/store/keys.ts";
import { itemsOf } from "../../local/statements.ts";
import { WriteMeter } from "../../local/write-units.ts";
import { ASYNC } from "../support/api.ts";
import { EXAMPLES, rawEvent } from "../support/examples.ts";
import { HOUR, MINUTE, SECOND, startScene } from "../support/reknock.ts";

async function meteredScene(options = {}) {
  const scene = await startScene(options);
  const { aws, admin } = scene.reknock;
  const { token } = (await admin.post("/v1/publish-tokens")).body;
  const meter = new WriteMeter();
  aws.intercept = async (call, send) => {
    const result = await send();
    meter.record(call.operation, call.input, result.response.statusCode === 200);
    return result;
  };
  const publish = (json) =>
    admin.post("/v1/events", rawEvent(scene.tenant.eventOf({ event_id: randomUUID() }), json), { token });
  const reset = () => {
    meter.units = 0;
    aws.reset();
  };
  reset();
  return { ...scene, meter, publish, reset, calls: aws.calls };
}

const SMALL = JSON.stringify({ note: "x".repeat(289) });

test("a healthy 300-byte publish takes four round trips and five write units", async () => {
  const { publish, meter, calls } = await meteredScene();
  expect((await publish(SMALL)).body.webhooks[0].status).toBe("sent");
  expect(calls.map(({ round, operation }) => `${round} ${operation}`).sort()).toEqual([
    "1 BatchGetItem",
    "2 GetItem",
    "2 PutItem",
    "3 PutItem",
    "4 PutItem",
  ]);
  expect(meter.units).toBe(5);
});

test("from the third event of a type, its subscription is read with its tenant, and is still read every time", async () => {
  const { tenant, subscription, publish, calls, reset } = await meteredScene();
  await publish(SMALL);
  await publish(SMALL);
  reset();
  await publish(SMALL);
  expect(calls.map(({ operation }) => operation)).toEqual(["BatchGetItem", "PutItem", "PutItem", "PutItem"]);
  await tenant.patch(subscription.path, { status: "DISABLED" });
  expect((await publish(SMALL)).body.webhooks[0].held).toBe(true);
});

test("real payloads take at most 6.5 write units on average", async () => {
  const { publish, meter } = await meteredScene();
  for (const { json } of EXAMPLES) await publish(json);
  expect(meter.units / EXAMPLES.length).toBeLessThanOrEqual(6.5);
});

test("a failed retry takes eight write units, even with a full response excerpt, and its runner four", async () => {
  const { reknock, receiver, publish, meter, reset } = await meteredScene({
    answer: ({ isPing }, response) => (isPing ? 200 : void response.writeHead(500).end("e".repeat(5000))),
  });
  await publish(SMALL);
  await reknock.advance(MINUTE - SECOND);
  reset();
  await reknock.advance(2 * SECOND);
  expect(receiver.events).toHaveLength(2);
  expect(meter.units).toBe(8 + 4);
});

test("a webhook that is held through an outage and then sent takes six write units", async () => {
  const { reknock, tenant, subscription, meter, reset } = await meteredScene();
  await tenant.patch(subscription.path, { status: "DISABLED" });
  await reknock.advance(MINUTE);
  reset();
  await tenant.publishMany(200);
  await tenant.patch(subscription.path, { status: "ACTIVE" });
  await reknock.advance(SECOND);
  expect(await tenant.count("status=sent")).toBe(200);
  expect(Math.floor(meter.units / 200)).toBe(6);
});

test("a backlog of any size is one timer and one row of a sweep, beside its minute's marker", async () => {
  const { reknock, tenant } = await meteredScene();
  await tenant.publishMany(500, undefined, ASYNC);
  const kinds = reknock.standIns.queues.timers.messages.map(({ body }) => JSON.parse(body).kind);
  expect(kinds.sort()).toEqual(["marker", "runner"]);
  reknock.clock.at += 10 * MINUTE;
  expect(await reknock.functions.sweeper({})).toEqual({ armed: 2 });
  expect(reknock.logs.findLast((line) => "OldestOverdueSeconds" in line).OldestOverdueSeconds).toBe(600);
});

test("a fan-out writes its payload once, and its webhooks 25 to a request", async () => {
  const { tenant, receiver, publish, meter, calls, reset } = await meteredScene();
  for (let more = 0; more < 49; more++) await tenant.subscribe(receiver);
  // None is answered until all have arrived.
  const waiting = [];
  receiver.answer = () =>
    new Promise((resolve) => waiting.push(resolve) === 50 && waiting.map((answer) => answer(200)));
  await publish(SMALL);
  waiting.length = 0;
  reset();
  expect((await publish(SMALL)).body.webhooks.filter(({ status }) => status === "sent")).toHaveLength(50);
  expect(calls.filter(({ input }) => input.Item?.data)).toHaveLength(1);
  expect(calls.filter(({ round }) => round === 3).map(({ input }) => input.Statements.length)).toEqual([
    25, 25,
  ]);
  expect(meter.units).toBeLessThanOrEqual(2 * 50 + 5);
});

test("a batch's events and webhooks are stored 25 to a request, and none by itself", async () => {
  const { reknock, tenant } = await startScene();
  await tenant.publishMany(100);
  reknock.aws.reset();
  await tenant.publishMany(100);
  const isOutcome = (item) => item.status?.S === "sent";
  const firstWrites = reknock.aws.calls.filter(({ input }) =>
    itemsOf(input).some((item) => !isOutcome(item)),
  );
  expect(firstWrites.map(({ input }) => input.Statements?.length)).toEqual(Array(8).fill(25));
  expect(reknock.aws.calls.flatMap(({ input }) => itemsOf(input)).filter(isOutcome)).toHaveLength(100);
});

test("at 1,000 events a minute, a delivery takes at most 3.2 write units, with its marker and its tallies", async () => {
  const { reknock, tenant, meter } = await meteredScene();
  for (let batch = 0; batch < 10; batch++) {
    await tenant.publishMany(100);
    await reknock.advance(6 * SECOND);
  }
  await reknock.advance(5 * MINUTE);
  expect(await tenant.count("status=sent")).toBe(1000);
  expect(meter.units).toBeLessThanOrEqual(3200);
});

test("a sweep reads only what is due", async () => {
  const { reknock, tenant, receiver, calls, reset } = await meteredScene({
    subscription: { retry_policy: [7200] },
  });
  await tenant.publishMany(100);
  receiver.answerWith(500);
  await tenant.publishMany(100);
  await reknock.advance(HOUR);
  reset();
  expect(await reknock.sweep()).toEqual({ armed: 0 });
  expect(
    new Set(calls.map(({ operation, input }) => `${operation} ${input.IndexName} ${input.FilterExpression}`)),
  ).toEqual(new Set(["Query due undefined"]));
  expect(calls).toHaveLength(DUE_PARTITIONS.length);
});
