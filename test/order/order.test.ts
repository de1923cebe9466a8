import { expect, test } from "vitest";
import { WriteMeter } from "../../local/write-units.ts";
import { startDesk } from "../desk/scene.ts";
import { ASYNC } from "../support/api.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../support/reknock.ts";

const KEY = { ordering_key: "pay_81" };
const startOrdered = (refuse = [], fields = {}) =>
  startDesk({ refuse, subscription: { ordered: true, retry_policy: [60], ...fields } });
const numbered = (count, prefix = "e") => Array.from({ length: count }, (_, index) => `${prefix}${index}`);

test("later events wait through an earlier one's retries, say so, and hold up no other key", async () => {
  const { reknock, tenant, receiver, refused, publishOne, delivered } = await startOrdered(["created"]);
  const created = await publishOne({ event_id: "created", ...KEY });
  const settled = await publishOne({ event_id: "settled", ...KEY });
  const refunded = await publishOne({ event_id: "refunded", ...KEY });
  await publishOne({ event_id: "other", ordering_key: "pay_82" });
  await publishOne({ event_id: "keyless" });
  expect([settled, refunded]).toMatchObject([
    { status: "on_queue", wait_reason: "order", waiting_for: created.webhook_key },
    { waiting_for: settled.webhook_key },
  ]);
  expect((await tenant.put(`/v1/webhooks/${settled.webhook_key}/resend`)).body.code).toBe("OWB0000129");
  expect([await tenant.count("status=on_queue"), await tenant.count("outstanding=true")]).toEqual([2, 3]);

  refused.clear();
  await reknock.advance(MINUTE + SECOND);
  expect(delivered()).toEqual(["other", "keyless", "created", "settled", "refunded"]);
  const [, , , ...numbers] = receiver.events.map(({ headers }) => Number(headers["reknock-sequence"]));
  expect([
    numbers[0] < numbers[1],
    numbers[1] < numbers[2],
    receiver.events[2].headers["reknock-sequence"],
  ]).toEqual([true, true, undefined]);
  await reknock.advance(DAY);
  expect(await reknock.sweep()).toEqual({ armed: 0 });
});

test("they go on once it is a dead letter, and its replay joins the end", async () => {
  const { reknock, tenant, refused, publishEach, delivered } = await startOrdered(["a", "c"]);
  await publishEach(["a", "b", "c", "d"], KEY);
  await reknock.advance(MINUTE + 5 * SECOND);
  refused.clear();
  expect((await tenant.post("/v1/events/a/replay")).body.webhooks).toMatchObject([{ wait_reason: "order" }]);
  await reknock.advance(2 * MINUTE);
  expect(delivered()).toEqual(["b", "c", "d", "a"]);
});

test("a batch keeps its own order for each key, and an unordered subscription waits for nothing", async () => {
  const { reknock, tenant, delivered } = await startOrdered();
  const unordered = await reknock.receiver();
  await tenant.subscribe(unordered);
  const ids = numbered(90);
  await tenant.publishMany(90, (index) => ({ event_id: ids[index], ordering_key: index % 3 }));
  expect(unordered.events).toHaveLength(90);
  await reknock.advance(5 * SECOND);
  for (const key of [0, 1, 2]) {
    const ofKey = (id) => id.slice(1) % 3 === key;
    expect(delivered().filter(ofKey)).toEqual(ids.filter(ofKey));
  }
});

test("a batch that fails in part keeps its order when it is repeated", async () => {
  const { reknock, admin, tenant, publishEach, delivered } = await startOrdered();
  const ids = numbered(6);
  const mend = reknock.aws.breakWhen(({ input }) => input.Item?.eventId?.S === "e2");
  const events = ids.map((event_id) => tenant.eventOf({ event_id, ...KEY }));
  expect((await admin.post("/v1/events/batch", { events })).status).toBeGreaterThanOrEqual(500);
  mend();
  await reknock.advance(MINUTE);
  await publishEach(ids, KEY);
  await reknock.advance(MINUTE);
  expect(delivered()).toEqual(ids);
});

test("a publish that crashed after taking its place is not waited for", async () => {
  const { reknock, admin, tenant, publishOne, delivered } = await startOrdered();
  await publishOne({ event_id: "a", ...KEY });
  const mend = reknock.aws.breakWhen(({ input }) => input.Item?.eventId?.S === "lost");
  await admin.post("/v1/events", tenant.eventOf({ event_id: "lost", ...KEY }));
  mend();
  await publishOne({ event_id: "b", ...KEY });
  await publishOne({ event_id: "c", ...KEY });
  await reknock.advance(17 * SECOND);
  expect(delivered()).toEqual(["a", "b", "c"]);
  await publishOne({ event_id: "lost", ...KEY });
  expect(delivered()).toEqual(["a", "b", "c", "lost"]);
});

test("cancelling some lets the rest go, but never past an earlier one that is open", async () => {
  const { reknock, refused, publishEach, cancel, delivered } = await startOrdered(["a"], {
    retry_policy: [3600],
  });
  await publishEach(["a", "b", "c"], KEY);
  await cancel({ tenant_key: "acme", event_ids: ["b", "c"] });
  await publishEach(["d", "e"], KEY);
  await reknock.advance(30 * MINUTE);
  expect(delivered()).toEqual([]);
  await cancel({ tenant_key: "acme", event_ids: ["a"] });
  refused.clear();
  expect(delivered()).toEqual(["d", "e"]);
});

test("order holds through an outage with its probes and catch-up, and through a recover", async () => {
  const { reknock, tenant, receiver, subscription, delivered, recover } = await startOrdered([], {
    retry_policy: "standard",
  });
  const publish = (prefix) =>
    tenant.publishMany(75, (index) => ({ event_id: `${prefix}${index}`, ordering_key: `k${index % 25}` }));
  const expectInOrder = (prefix) => {
    const got = delivered().filter((id) => id[0] === prefix);
    const byKey = (ids) => ids.toSorted((a, b) => (a.slice(1) % 25) - (b.slice(1) % 25));
    expect(byKey(got)).toEqual(byKey(numbered(75, prefix)));
  };
  receiver.answerWith(503);
  await publish("a");
  await reknock.advance(20 * MINUTE);
  expect((await tenant.get(subscription.path)).body.flow).toBe("down");
  receiver.answerWith(200);
  await reknock.advance(10 * MINUTE);
  expectInOrder("a");

  await tenant.patch(subscription.path, { retry_policy: [] });
  receiver.answer = ({ isPing }) => (isPing ? 200 : 422);
  await publish("b");
  await reknock.advance(MINUTE);
  receiver.answerWith(200);
  expect((await recover()).replayed).toBe(75);
  expectInOrder("b");
});

test.each([
  ["the success", ({ eventId, status }) => eventId?.S === "b" && status?.S === "sent"],
  ["the next one's lease", ({ eventId, leaseUntil }) => eventId?.S === "c" && leaseUntil],
])(
  "when the runner cannot store %s, the next waits until the last has been sent again",
  async (_, isBroken) => {
    const { reknock, tenant, delivered } = await startOrdered();
    const mend = reknock.aws.breakWhen(({ input }) => input.Item && isBroken(input.Item));
    await tenant.publishMany(4, (index) => ({ event_id: "abcd"[index], ...KEY }), ASYNC);
    await reknock.advance(10 * SECOND);
    expect(delivered()).toEqual(["a", "b"]);
    mend();
    await reknock.advance(2 * MINUTE);
    expect(delivered()).toEqual(["a", "b", "b", "c", "d"]);
  },
);

test.each([{ max_concurrency: 1 }, { rate_limit: 5 }])(
  "a long run of one key does not keep other keys from an endpoint with %j",
  async (limit) => {
    const { reknock, tenant, delivered } = await startOrdered([], limit);
    const keyOf = (index) => (index < 4 ? `other${index}` : "long");
    const events = [4, 0, 1, 2, 3, ...Array.from({ length: 15 }, (_, index) => 5 + index)];
    await tenant.publishMany(20, (at) => ({ event_id: `e${events[at]}`, ordering_key: keyOf(events[at]) }));
    await reknock.advance(MINUTE);
    expect(delivered()).toHaveLength(20);
    expect(delivered().indexOf("e3")).toBeLessThan(9);
  },
);

test("a sequence outlasts the retention under a pause", async () => {
  const { reknock, admin, publishEach, delivered, stats } = await startOrdered();
  await admin.put("/v1/tenants/acme/pause");
  await publishEach(["a", "b", "c"], KEY);
  await reknock.advance(50 * DAY);
  const slots = reknock.aws.calls.filter(({ input }) => input.Item?.pk.S.startsWith("O#"));
  const kept = slots.filter(({ input }) => input.Item.expiresAt.N > reknock.clock.now());
  expect(new Set(kept.map(({ input }) => input.Item.position.N)).size).toBe(3);
  await admin.delete("/v1/tenants/acme/pause");
  await reknock.advance(HOUR);
  expect([delivered(), (await stats()).outstanding]).toEqual([["a", "b", "c"], 0]);
});

test.each([
  ["sent at once", 4, 1, undefined],
  ["waiting in a queue", 3, 30, ASYNC],
])(
  "order costs an event that is %s %d more write units, and nothing where it is off",
  async (_, more, count, request) => {
    async function unitsEach(ordered, fields) {
      const { reknock, tenant, delivered } = await startOrdered([], { ordered });
      const meter = new WriteMeter();
      reknock.aws.intercept = async ({ operation, input }, send) => {
        const result = await send();
        // The runner's own writes are for the endpoint, not for each event.
        if (!input.Item?.pk.S.startsWith("Q#"))
          meter.record(operation, input, result.response.statusCode === 200);
        return result;
      };
      await tenant.publishMany(count, () => fields, request);
      await reknock.advance(MINUTE);
      expect(delivered()).toHaveLength(count);
      return meter.units / count;
    }
    const plain = await unitsEach(false, {});
    expect([(await unitsEach(false, KEY)) - plain, (await unitsEach(true, KEY)) - plain]).toEqual([
      0,
      expect.closeTo(more, 1),
    ]);
  },
);

test("a batch keeps its order, in delivery and in the history, though its first event takes longest to check", async () => {
  const { reknock, admin, tenant, delivered } = await startOrdered();
  await admin.put("/v1/event-types/strict", {
    description: "Strict",
    schema: { type: "object" },
    enforce: true,
  });
  const ids = numbered(5);
  await tenant.publishMany(5, (index) => ({
    event_id: ids[index],
    ...(index === 0 && { event_type: "strict" }),
    ...KEY,
  }));
  await reknock.advance(MINUTE);
  expect(delivered()).toEqual(ids);
  expect((await tenant.list()).data.map(({ event_id }) => event_id).reverse()).toEqual(ids);
});

test("an event that takes the id of a refused one keeps its place in the batch", async () => {
  const { reknock, admin, tenant, delivered } = await startOrdered();
  await admin.put("/v1/event-types/strict", {
    description: "Strict",
    schema: { type: "array" },
    enforce: true,
  });
  const events = [{ event_id: "a", event_type: "strict" }, { event_id: "a" }, { event_id: "b" }];
  const [refusal] = await tenant.publishMany(3, (index) => ({ ...events[index], ...KEY }));
  await reknock.advance(MINUTE);
  expect([refusal.error.code, delivered()]).toEqual(["OWB0000100", ["a", "b"]]);
});

test("an endpoint's return is noticed at the next check, though overlapping publishes have left a key's line in its queue", async () => {
  const { reknock, tenant, receiver, publishOne } = await startOrdered([], { retry_policy: [] });
  let status = 410;
  receiver.answer = ({ isPing }) => (isPing ? 200 : status);
  await publishOne(KEY);
  // No webhook is stored until all have their slots, so none sees the one before it.
  const waiting = [];
  reknock.aws.intercept = async ({ from, input }, send) => {
    if (from === "api" && input.Item?.held)
      await new Promise((resolve) => waiting.push(resolve) === 12 && waiting.map((go) => go()));
    return send();
  };
  const publishing = [];
  for (let count = 1; count <= 12; count++) {
    publishing.push(publishOne(KEY));
    await expect.poll(() => waiting.length, { timeout: 30_000 }).toBe(count);
  }
  await Promise.all(publishing);
  await reknock.advance(MINUTE);
  status = 200;
  await reknock.advance(20 * SECOND);
  expect(await tenant.count("status=sent")).toBe(12);
});
