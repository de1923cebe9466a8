import { expect, test } from "vitest";
import { NAMED_POLICIES } from "../../functions/model/retry-policy.ts";
import { MINUTE, SECOND } from "../support/reknock.ts";
import { answering, limiting, queueing, refusing, walk } from "./walk.ts";

const EVENTS = 2000;
const RECEIVERS = { refusing, queueing };

/** The time for which some webhook was due and waiting. */
function busyMs(requests) {
  const failedAt = new Map();
  const spans = requests.map(({ webhookKey, number, startedAt, endedAt }) => {
    const dueAt =
      number === 1
        ? requests[0].startedAt
        : failedAt.get(webhookKey) + NAMED_POLICIES.standard[number - 2] * SECOND;
    failedAt.set(webhookKey, endedAt);
    return { dueAt, startedAt };
  });
  let [total, until] = [0, 0];
  for (const { dueAt, startedAt } of spans.sort((a, b) => a.dueAt - b.dueAt)) {
    total += Math.max(startedAt - Math.max(dueAt, until), 0);
    until = Math.max(until, startedAt);
  }
  return total;
}

async function expectCapacityUsed(receiver, perSecond) {
  await receiver.publish(EVENTS);
  await receiver.drain();
  const requests = receiver.events();
  expect(receiver.count("sent")).toBe(EVENTS);
  expect(requests.length / EVENTS).toBeLessThanOrEqual(1.25);
  expect(EVENTS / (busyMs(requests) / SECOND) / perSecond).toBeGreaterThanOrEqual(0.7);
}

test.each(
  Object.keys(RECEIVERS).flatMap((kind) => [
    [kind, 1, 200],
    [kind, 1, 20],
    [kind, 8, 200],
    [kind, 8, 2000],
    [kind, 50, 500],
  ]),
)(
  "a receiver %s all but %i at a time, at %i ms each, is kept busy and loses nothing",
  (kind, capacity, serviceMs) =>
    walk(async ({ endpoint }) =>
      expectCapacityUsed(
        await endpoint(RECEIVERS[kind](capacity, serviceMs)),
        (capacity * SECOND) / serviceMs,
      ),
    ),
);

test.each([5, 30])("so is one that answers 429 past %i a second", (perSecond) =>
  walk(async ({ endpoint }) => expectCapacityUsed(await endpoint(limiting(perSecond)), perSecond)),
);

test("a queueing receiver whose answers hover around 5 s is kept as busy, while publishers keep coming", () =>
  walk(async ({ endpoint, sleep }) => {
    const hovering = await endpoint(queueing(50, 3000));
    const publishing = [];
    for (let batch = 0; batch < 30; batch++) {
      publishing.push(hovering.publish(100));
      await sleep(4 * SECOND);
    }
    await Promise.all(publishing);
    await hovering.drain();
    expect(hovering.events().length / 3000).toBeLessThanOrEqual(1.25);
    expect(3000 / (busyMs(hovering.events()) / SECOND) / (50 / 3)).toBeGreaterThanOrEqual(0.7);
  }));

test("500 events on a short policy, to a receiver that takes 8, leave no dead letter", () =>
  walk(async ({ endpoint, sleep }) => {
    const small = await endpoint(refusing(8, 200), { retryPolicy: [1, 2, 4, 8] });
    await Promise.all(Array.from({ length: 5 }, () => small.publish(100)));
    await small.drain();
    await sleep(MINUTE);
    expect([small.count("sent"), (await small.view()).flow]).toEqual([500, "direct"]);
  }));

test.each([
  [0.05, 1],
  [0.05, 2],
  [0.05, 3],
  [0.3, 1],
])("a share of %d that fails at random does not keep the window narrow, with seed %d", (share, dice) =>
  walk(
    async ({ endpoint, sleep }) => {
      const noisy = await endpoint((dice) => ({ status: dice.chance(share) ? 503 : 200, afterMs: 200 }));
      await noisy.setStatus("DISABLED");
      await noisy.publish(EVENTS);
      await noisy.setStatus("ACTIVE");
      // Twelve seeds take 8 to 17 s, as chance starts more or fewer trials. Staying at 8 would take 50.
      await sleep(20 * SECOND);
      expect(noisy.count("on_queue")).toBe(0);
    },
    { dice },
  ),
);

test("a receiver that takes 10 s and gets 20 a second builds no backlog, and soon holds up no publisher", () =>
  walk(async ({ endpoint }) => {
    const slow = await endpoint(answering(200, 10 * SECOND));
    await slow.stream({ everyMs: 50, forMs: 2 * MINUTE });
    const waits = slow
      .rows()
      .flatMap(({ success, sk }) =>
        success ? [success.startedAt - Number.parseInt(sk.slice(0, 11), 16)] : [],
      );
    expect(Math.max(...waits)).toBeLessThan(2 * SECOND);
    expect(slow.events().filter(({ lambda }) => lambda.name === "api").length).toBeLessThan(220);
    expect((await slow.view()).flow_reason).toBe("slow");
  }));

test("a change of limits applies to the backlog within two seconds", () =>
  walk(async ({ endpoint, sleep }) => {
    const limited = await endpoint(answering(200, 500), { rateLimit: 50 });
    const sentIn = async (ms) =>
      -limited.events().length + (await sleep(ms).then(() => limited.events().length));
    await limited.publish(1000);
    await sleep(4 * SECOND);
    expect(await sentIn(2 * SECOND)).toBeGreaterThanOrEqual(95);
    await limited.setLimits({ rateLimit: 1 });
    await sleep(2 * SECOND);
    expect(await sentIn(10 * SECOND)).toBeOneOf([9, 10]);
    await limited.setLimits({ maxConcurrency: 5 });
    await sleep(2 * SECOND);
    expect(await sentIn(10 * SECOND)).toBeOneOf([95, 96, 97, 98, 99, 100]);
    await limited.setLimits({});
    expect(await limited.drain()).toBeLessThan(10 * SECOND);
  }));

test("Retry-After pauses the whole endpoint, for five minutes at most", () =>
  walk(async ({ endpoint, sleep }) => {
    const busy = await endpoint(() => ({ status: 429, retryAfterMs: 60 * MINUTE }));
    await busy.publish();
    busy.setMood(answering(200));
    await busy.publish(200);
    await sleep(5 * MINUTE - 2 * SECOND);
    expect([busy.events().length, busy.pings().length, (await busy.view()).flow_reason]).toEqual([
      1,
      0,
      "retry_after",
    ]);
    await sleep(10 * SECOND);
    expect([busy.count("sent"), busy.count("pending_shipment")]).toEqual([200, 1]);
  }));

test("a tenant with 50 endpoints, 49 of them hanging, takes ten workers at most and still serves the last", () =>
  walk(async ({ endpoint, sleep }) => {
    const endpoints = [];
    for (let count = 0; count < 50; count++) endpoints.push(await endpoint("hanging", { maxConcurrency: 1 }));
    const healthy = endpoints.pop();
    healthy.setMood(answering(200));
    for (const hanging of endpoints) await hanging.publish(5);
    await sleep(20 * SECOND);
    await healthy.publish();
    await sleep(60 * SECOND);
    const requests = endpoints.flatMap((hanging) => hanging.events());
    const workersAt = (at) =>
      new Set(
        requests
          .filter(({ startedAt, endedAt }) => startedAt <= at && at < endedAt)
          .map(({ lambda }) => lambda),
      ).size;
    expect(Math.max(...requests.map(({ startedAt }) => workersAt(startedAt)))).toBeLessThanOrEqual(10);
    expect(endpoints.filter((hanging) => hanging.events().length === 0)).toEqual([]);
    expect(healthy.count("sent")).toBe(1);
  }));

test.each([
  ["queues what it cannot take", () => queueing(25, 200)],
  ["takes 10 s", () => answering(200, 10 * SECOND)],
])("a backlog for a receiver that %s is leased about once for each request", (_name, mood) =>
  walk(async ({ world: { dynamodb }, endpoint }) => {
    let leases = 0;
    const write = dynamodb.write.bind(dynamodb);
    dynamodb.write = (key, item) => {
      if (item?.leaseUntil) leases++;
      return write(key, item);
    };
    const receiver = await endpoint(mood());
    await receiver.setStatus("DISABLED");
    await receiver.publish(6000);
    await receiver.setStatus("ACTIVE");
    await receiver.drain();
    expect(receiver.count("sent")).toBe(6000);
    expect(leases / receiver.events().length).toBeLessThan(1.05);
  }),
);
