import { describe, expect, test } from "vitest";
import { DAY, HOUR, MINUTE, SECOND, startReknock, startScene } from "../support/reknock.ts";

async function listenAsPlatform(reknock, answer = undefined) {
  const receiver = await reknock.receiver(answer);
  await (await reknock.tenant("_platform")).subscribe(receiver, { retry_policy: [1] });
  return (type) =>
    receiver.events
      .map(({ body, at }) => ({ ...JSON.parse(body), at }))
      .filter(({ event_type }) => !type || event_type === `reknock.${type}`)
      .map(({ event_data, at }) => ({ ...event_data, at }));
}

async function sceneInError(options = {}) {
  const scene = await startScene({ answer: () => 500, subscription: { retry_policy: [1] }, ...options });
  await scene.publishOne();
  await scene.reknock.advance(SECOND);
  expect(await scene.tenant.statusOf(scene.subscription)).toBe("ERROR");
  return scene;
}

test("an endpoint dies and comes back, and its owner misses nothing", async () => {
  const { reknock, tenant, receiver, subscription } = await startScene({
    subscription: { retry_policy: "fast" },
  });
  const notices = await listenAsPlatform(reknock);
  await tenant.publishMany(5, (index) => ({ event_id: `before-${index}` }));
  await reknock.advance(5 * MINUTE);

  receiver.answerWith(502);
  const first = await tenant.publishMany(30, (index) => ({ event_id: `first-${index}` }));
  await reknock.advance(3 * HOUR);
  expect(await tenant.statusOf(subscription)).toBe("ERROR");
  expect(notices("subscription.status_changed")).toMatchObject([
    { tenant_key: "acme", status: "ERROR", previous_status: "ACTIVE" },
  ]);
  expect(notices("subscription.failing")).toHaveLength(1);
  expect(notices("webhook.failed")).toEqual([]);

  const held = await tenant.publishMany(1000, (index) => ({ event_id: `held-${index}` }));
  expect(held[999].webhooks).toMatchObject([
    { status: "on_queue", held: true, wait_reason: "down", next_attempt_at: null, attempts_made: 0 },
  ]);
  await reknock.advance(HOUR);
  expect((await tenant.get(subscription.path)).body).toMatchObject({
    flow: "down",
    flow_reason: "outage",
    last_error: "HTTP 502",
    waiting_since: first[0].webhooks[0].created_at,
  });

  receiver.requests.length = 0;
  receiver.answerWith(200);
  await reknock.advance(5 * MINUTE + 5 * SECOND);
  expect((await tenant.get(subscription.path)).body).toMatchObject({
    status: "ACTIVE",
    flow: "direct",
    waiting_since: null,
  });
  expect(receiver.events.map(({ id }) => id).sort()).toEqual(
    [...first, ...held].map(({ event_id }) => event_id).sort(),
  );
});

test("the platform is told of ten dead letters an hour, and that more may follow", async () => {
  const { reknock, tenant } = await startScene({ answer: () => 500, subscription: { retry_policy: [] } });
  const notices = await listenAsPlatform(reknock);
  await tenant.publishMany(15);
  await reknock.advance(MINUTE);
  expect(
    notices("webhook.failed")
      .map(({ muted_until }) => muted_until !== null)
      .sort(),
  ).toEqual([...Array(9).fill(false), true]);
});

describe("ERROR", () => {
  test("one bad event among good ones does not cause it, nor a warning", async () => {
    const { reknock, tenant, subscription } = await startScene({
      answer: ({ id }) => (id === "e0" ? 400 : 200),
    });
    const notices = await listenAsPlatform(reknock);
    await tenant.publishMany(10, (index) => ({ event_id: `e${index}` }));
    await reknock.advance(DAY);
    expect([await tenant.count("status=failed"), await tenant.statusOf(subscription)]).toEqual([1, "ACTIVE"]);
    expect(notices()).toMatchObject([{ event_id: "e0", failure_reason: "exhausted" }]);
  });

  test("a success in the middle of a schedule prevents it", async () => {
    const { reknock, tenant, subscription, publishOne } = await startScene({
      answer: ({ id }) => (id === "bad" ? 400 : 200),
    });
    await publishOne({ event_id: "bad" });
    await reknock.advance(2 * HOUR);
    await publishOne();
    await reknock.advance(DAY);
    expect([await tenant.count("status=failed"), await tenant.statusOf(subscription)]).toEqual([1, "ACTIVE"]);
  });

  test("retries under way go on in it, and one that succeeds ends it", async () => {
    const { reknock, tenant, receiver, subscription, publishOne } = await startScene({
      answer: () => 500,
      subscription: { retry_policy: [7] },
    });
    await publishOne();
    await reknock.advance(5 * SECOND);
    const later = await publishOne();
    await reknock.advance(3 * SECOND);
    expect(await tenant.statusOf(subscription)).toBe("ERROR");
    const held = await publishOne();
    receiver.answerWith(200);
    await reknock.advance(5 * SECOND);
    for (const webhook of [later, held]) expect((await tenant.webhook(webhook)).status).toBe("sent");
  });

  test("an endpoint that refuses pings is probed with each held webhook in turn, which uses up nothing", async () => {
    const { reknock, tenant, receiver, subscription } = await sceneInError();
    const [{ webhooks }] = await tenant.publishMany(3, (index) => ({ event_id: `held-${index}` }));
    await reknock.advance(MINUTE + SECOND);
    expect(receiver.events.slice(2).map(({ id }) => id)).toEqual(["held-0", "held-1", "held-2", "held-0"]);
    expect(await tenant.webhook(webhooks[0])).toMatchObject({
      held: true,
      number_of_attempts: 0,
      attempts_made: 2,
    });
    expect((await tenant.attempts(webhooks[0])).map(({ trigger }) => trigger)).toEqual(["probe", "probe"]);
    receiver.answer = ({ isPing }) => (isPing ? 500 : 200);
    await reknock.advance(20 * SECOND);
    expect([await tenant.statusOf(subscription), await tenant.count("status=sent")]).toEqual(["ACTIVE", 3]);
  });

  test("a 410 brings it at once", async () => {
    const { tenant, subscription, publishOne } = await startScene({ answer: () => 410 });
    await publishOne();
    expect([await tenant.statusOf(subscription), (await publishOne()).held]).toEqual(["ERROR", true]);
  });

  test("a bad event from before a change of URL does not cause it", async () => {
    const { reknock, tenant, receiver, subscription, publishOne } = await startScene({
      answer: ({ id }) => (id === "bad" ? 500 : 200),
    });
    await publishOne({ event_id: "bad" });
    await tenant.patch(subscription.path, { url: `${receiver.url}/new`, verify: false });
    await tenant.publishMany(24);
    await reknock.advance(DAY);
    expect([await tenant.count("status=failed"), await tenant.statusOf(subscription)]).toEqual([1, "ACTIVE"]);
  });

  test("the admin sees it across tenants", async () => {
    const { reknock, receiver, subscription } = await sceneInError();
    await (await reknock.tenant("healthy")).subscribe(receiver);
    expect((await reknock.admin.get("/v1/webhook-subscriptions?status=error")).body.data).toMatchObject([
      { tenant_key: "acme", subscription_key: subscription.subscription_key },
    ]);
  });
});

describe("holds", () => {
  test("a publish racing the return to ACTIVE is not left held", async () => {
    const { reknock, tenant, subscription, publishOne } = await startScene();
    await tenant.patch(subscription.path, { status: "DISABLED" });
    reknock.aws.intercept = async (call, send) => {
      if (call.from === "api" && call.input.Item?.held) {
        await tenant.patch(subscription.path, { status: "ACTIVE" });
        await reknock.advance();
      }
      return send();
    };
    const webhook = await publishOne();
    await reknock.advance(SECOND);
    expect([webhook.held, (await tenant.webhook(webhook)).status]).toEqual([true, "sent"]);
  });

  test("a retry is held while DISABLED, uses no attempts, and goes on afterwards", async () => {
    const { reknock, tenant, receiver, subscription, publishOne } = await startScene({ answer: () => 500 });
    const webhook = await publishOne();
    await tenant.patch(subscription.path, { status: "DISABLED" });
    await reknock.advance(DAY);
    expect(await tenant.webhook(webhook)).toMatchObject({ status: "on_queue", held: true, attempts_made: 1 });
    receiver.answerWith(200);
    await tenant.patch(subscription.path, { status: "ACTIVE" });
    await reknock.advance();
    expect(await tenant.webhook(webhook)).toMatchObject({ status: "sent", held: false, attempts_made: 2 });
  });

  test("after seven days a held webhook fails, and the platform is told", async () => {
    const { reknock, tenant, subscription, publishOne } = await startScene();
    const notices = await listenAsPlatform(reknock);
    await tenant.patch(subscription.path, { status: "DISABLED" });
    const webhook = await publishOne();
    await reknock.advance(7 * DAY - 1);
    await reknock.sweep();
    expect((await tenant.webhook(webhook)).held).toBe(true);
    await reknock.advance(1);
    await reknock.sweep();
    expect(await tenant.webhook(webhook)).toMatchObject({
      status: "failed",
      failure_reason: "held_too_long",
      held: false,
    });
    expect(notices("webhook.failed")).toMatchObject([{ webhook_key: webhook.webhook_key }]);
  });

  test("a release slows down when the endpoint is overloaded again, and goes on when it is back", async () => {
    const { reknock, tenant, receiver, subscription } = await startScene({
      answer: () => (receiver.events.length > 30 ? 503 : 200),
    });
    await tenant.patch(subscription.path, { status: "DISABLED" });
    await tenant.publishMany(300);
    await tenant.patch(subscription.path, { status: "ACTIVE" });
    await reknock.advance(15 * SECOND);
    expect(receiver.events.length).toBeLessThan(200);
    receiver.answerWith(200);
    await reknock.advance(2 * MINUTE);
    expect(await tenant.count("status=sent")).toBe(300);
  });

  test("a release survives the loss of every timer", async () => {
    const { reknock, tenant, receiver, subscription } = await startScene();
    await tenant.patch(subscription.path, { status: "DISABLED" });
    await tenant.publishMany(50);
    const mend = reknock.aws.breakWhen(({ service, from }) => service === "sqs" && from !== "sweeper");
    await tenant.patch(subscription.path, { status: "ACTIVE" });
    for (let sweeps = 0; sweeps < 5; sweeps++) {
      await reknock.sweep();
      reknock.dropTimers();
    }
    mend();
    expect([await tenant.count("status=sent"), receiver.events.length]).toEqual([50, 50]);
  });
});

describe("pings", () => {
  test("a new endpoint is PENDING until one succeeds; only the first shows in the log", async () => {
    const { reknock, tenant, receiver, subscription, publishOne } = await startScene({
      answer: () => 401,
      subscription: { verify: true },
    });
    const notices = await listenAsPlatform(reknock);
    const createdAt = reknock.clock.at;
    expect(subscription.status).toBe("PENDING");
    const held = await publishOne();
    await reknock.advance(12 * MINUTE);
    const ages = receiver.pings.map(({ at }) => (at - createdAt) / SECOND);
    const gaps = ages.slice(1).map((age, index) => age - ages[index] - Math.max(15, ages[index] / 10));
    expect([ages.length > 20, gaps.filter((late) => Math.abs(late) > 0.2)]).toEqual([true, []]);
    expect((await tenant.get(subscription.path)).body).toMatchObject({
      failing_since: subscription.created_at,
      last_error: "HTTP 401",
    });
    expect(notices("subscription.failing")).toMatchObject([{ last_error: "HTTP 401" }]);
    expect((await tenant.list("event_type=ping")).data).toMatchObject([
      { status: "failed", attempts_made: 1 },
    ]);
    expect(reknock.logs.filter((line) => line.DeadLetters || line.FailedAttempts)).toEqual([]);

    receiver.answerWith(200);
    await reknock.advance(5 * MINUTE);
    expect([await tenant.statusOf(subscription), (await tenant.webhook(held)).status]).toEqual([
      "ACTIVE",
      "sent",
    ]);
    await reknock.advance(DAY);
    expect(receiver.pings).toHaveLength(ages.length + 1);
  });

  test("they come every five minutes in the end, and their timers do not pile up", async () => {
    const { reknock, tenant, receiver, subscription } = await sceneInError();
    for (let change = 0; change < 3; change++)
      await tenant.patch(subscription.path, { url: `${receiver.url}/${change}` });
    await reknock.advance(2 * HOUR);
    receiver.requests.length = 0;
    await reknock.advance(10 * 299 * SECOND);
    expect(receiver.pings).toHaveLength(10);
    expect(reknock.standIns.queues.timers.messages.length).toBeLessThanOrEqual(1);
  });

  test("one of the old URL does not verify the new one", async () => {
    const { reknock, tenant, receiver, subscription } = await startScene({
      answer: () => 500,
      subscription: { verify: true },
    });
    const dead = await reknock.receiver(() => 500);
    receiver.answer = async () => (await tenant.patch(subscription.path, { url: dead.url })).status;
    expect((await tenant.post(`${subscription.path}/test`)).body.status).toBe("sent");
    expect(await tenant.statusOf(subscription)).toBe("PENDING");
  });

  test("a failed test changes no status, ignores filters, and is not recovered", async () => {
    const { reknock, tenant, receiver, subscription } = await startScene({
      answer: () => 500,
      subscription: { event_types: ["a"] },
    });
    const { status, body } = await tenant.post(`${subscription.path}/test`);
    expect([status, body.status, body.webhook_data.event_type]).toEqual([201, "failed", "ping"]);
    await tenant.post(`${subscription.path}/recover`, { since: "2020-01-01" });
    await reknock.advance(HOUR);
    expect([await tenant.statusOf(subscription), receiver.requests.length]).toEqual(["ACTIVE", 1]);
  });

  test("a publisher's own event of type ping is an ordinary event", async () => {
    const { publishOne } = await startScene({ answer: () => 500 });
    expect((await publishOne({ event_type: "ping" })).status).toBe("pending_shipment");
  });
});

describe("notices", () => {
  test.each([["standard"], ["fast"], [[7200, 7200, 7200, 7200]]])(
    "with %j the platform is warned within the hour",
    async (retry_policy) => {
      const { reknock, publishOne } = await startScene({ answer: () => 500, subscription: { retry_policy } });
      const notices = await listenAsPlatform(reknock);
      await publishOne();
      await reknock.advance(HOUR);
      expect(notices()).toMatchObject([{ tenant_key: "acme", last_error: "HTTP 500" }]);
    },
  );

  test("a dead platform endpoint sets off no notices about itself", async () => {
    const reknock = await startReknock();
    await listenAsPlatform(reknock, () => 500);
    const tenant = await reknock.tenant();
    await tenant.patch((await tenant.subscribe(await reknock.receiver())).path, { status: "DISABLED" });
    await reknock.advance(HOUR);
    expect((await reknock.admin.get("/v1/webhooks?tenant_key=_platform")).body.data).toMatchObject([
      { status: "failed" },
    ]);
  });
});

test("a held webhook shows as held, although a worker died with its lease", async () => {
  const { reknock, tenant, subscription, publishOne } = await startScene();
  const webhook = await publishOne({}, { headers: { prefer: "respond-async" } });
  const mend = reknock.aws.breakWhen(({ input }) => input.Item?.success);
  await reknock.advance();
  mend();
  await tenant.patch(subscription.path, { status: "DISABLED" });
  reknock.clock.at += MINUTE;
  expect(await tenant.webhook(webhook)).toMatchObject({ held: true, wait_reason: "disabled" });
});
