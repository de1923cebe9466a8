import { expect, test } from "vitest";
import { HOUR, MINUTE, SECOND, startScene } from "../support/reknock.ts";

/** The endpoint refuses the events in `refused`. It is made ACTIVE before each step, so that nothing is held. */
async function sceneWithDeadLetter() {
  const refused = new Set(["a"]);
  const scene = await startScene({
    answer: ({ id }) => (refused.has(id) ? 422 : 200),
    subscription: { retry_policy: [] },
  });
  const { reknock, tenant, receiver, subscription, publishOne } = scene;
  const first = await publishOne({ event_id: "a" });
  const pass = async (ms) => {
    await tenant.patch(subscription.path, { status: "ACTIVE" });
    await reknock.advance(ms);
  };
  await pass(MINUTE);
  return {
    ...scene,
    first,
    refused,
    pass,
    statuses: () => receiver.events.filter(({ id }) => id === "a").map(({ status }) => status),
    async replay(webhook = first) {
      await pass(SECOND);
      return (await tenant.post(`/v1/webhooks/${webhook.webhook_key}/replay`)).body;
    },
    /** How many each of the jobs replayed. */
    async recover(range = {}, jobs = 1) {
      await pass(SECOND);
      const started = await Promise.all(
        Array.from({ length: jobs }, () => tenant.post(`${subscription.path}/recover`, range)),
      );
      // Or the clock would give a replay the same time as the requests.
      reknock.clock.at += 1;
      await reknock.advance(HOUR);
      const done = await Promise.all(started.map(({ body }) => tenant.get(`/v1/jobs/${body.job_key}`)));
      return done.map(({ body }) => body.replayed).sort();
    },
  };
}

test("the same recover, repeated after a repair, delivers; once more it sends nothing", async () => {
  const { first, refused, recover, statuses } = await sceneWithDeadLetter();
  const range = { since: first.created_at, until: first.created_at };
  expect([await recover(range), await recover(range)]).toEqual([[1], [1]]);
  refused.clear();
  expect([await recover(range), await recover(range)]).toEqual([[1], [0]]);
  expect(statuses()).toEqual([422, 422, 422, 200]);
});

test("an event is sent once, however many of its replays failed and however many jobs run", async () => {
  const { refused, replay, recover, statuses } = await sceneWithDeadLetter();
  await replay(await replay());
  await replay();
  expect(await recover({}, 3)).toEqual([0, 0, 1]);
  refused.clear();
  expect(await recover({}, 3)).toEqual([0, 0, 1]);
  expect(statuses()).toEqual([422, 422, 422, 422, 422, 200]);
});

test("an event that one replay got through is not sent again", async () => {
  const { refused, replay, recover, statuses } = await sceneWithDeadLetter();
  for (const _ of [1, 2, 3]) await replay();
  refused.clear();
  await replay();
  expect([await recover({ since: "2020-01-01" }), statuses()]).toEqual([[0], [422, 422, 422, 422, 200]]);
});

test("an event whose replay is still open is left to that", async () => {
  const { tenant, subscription, replay, recover } = await sceneWithDeadLetter();
  await replay();
  await tenant.patch(subscription.path, { retry_policy: [86_400] });
  await replay();
  expect(await recover()).toEqual([0]);
});

test("a range selects by an event's first webhook, not by its replays", async () => {
  const { replay, recover } = await sceneWithDeadLetter();
  expect(await recover({ since: (await replay()).created_at })).toEqual([0]);
});

test("another subscription's success does not count", async () => {
  const { reknock, tenant, recover } = await sceneWithDeadLetter();
  const { subscription_key } = await tenant.subscribe(await reknock.receiver());
  expect((await tenant.post("/v1/events/a/replay", { subscription_key })).body.webhooks[0].status).toBe(
    "sent",
  );
  expect(await recover()).toEqual([1]);
});

test("spare timers of a job end when they come, and the job still finishes", async () => {
  const { reknock, tenant, subscription } = await sceneWithDeadLetter();
  const { job_key } = (await tenant.post(`${subscription.path}/recover`)).body;
  const queue = reknock.standIns.queues.bulk;
  const timers = queue.take(10).map((message) => queue.recordOf(message));
  await reknock.functions.worker({ Records: timers });
  expect(queue.messages.length).toBe(1);
  await reknock.functions.worker({ Records: Array(10).fill(timers[0]) });
  expect(queue.messages.length).toBe(1);
  await reknock.advance(HOUR);
  expect([queue.messages.length, (await tenant.get(`/v1/jobs/${job_key}`)).body.status]).toEqual([0, "done"]);
});
