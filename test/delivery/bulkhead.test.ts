import { expect, test } from "vitest";
import { eventually } from "../support/dev-server.ts";
import { MINUTE, SECOND, startScene } from "../support/reknock.ts";

const hang = () => undefined;

test("after three timeouts, publishers leave an endpoint to its runner until it answers quickly again", async () => {
  const { reknock, tenant, receiver, subscription, publishOne } = await startScene({
    answer: hang,
    subscription: { timeout_seconds: 1 },
  });
  const timedOut = await Promise.all([publishOne(), publishOne(), publishOne()]);
  expect(timedOut.map(({ last_error }) => last_error)).toEqual(
    Array(3).fill("Timeout: no answer within 1 s"),
  );

  const queued = await publishOne();
  expect([queued.status, queued.wait_reason, receiver.events.length]).toEqual(["on_queue", "paced", 3]);
  expect((await tenant.get(subscription.path)).body).toMatchObject({
    flow: "paced",
    flow_reason: "slow",
    waiting_since: queued.created_at,
    last_error_code: "timeout",
  });

  receiver.answerWith(200);
  await reknock.advance(MINUTE);
  expect(await tenant.count("status=sent")).toBe(4);
  expect((await tenant.get(subscription.path)).body).toMatchObject({
    flow: "direct",
    waiting_since: null,
    last_error: null,
  });
  expect((await publishOne()).status).toBe("sent");
});

test("of ten retries that are due together, nine are sent while the tenth hangs", async () => {
  const { reknock, tenant, receiver } = await startScene({
    answer: () => 500,
    subscription: { retry_policy: [5] },
  });
  await tenant.publishMany(10, (index) => ({ event_id: `e${index}` }));
  await reknock.advance();
  let release;
  receiver.answer = ({ id }) => (id === "e3" ? new Promise((resolve) => (release = resolve)) : 200);
  const running = reknock.advance(5 * SECOND);
  await eventually(async () => release && (await tenant.count("status=sent")) === 9);
  release(200);
  await running;
  await reknock.advance(MINUTE);
  expect(receiver.events).toHaveLength(20);
});

test("no attempt is started that could not end before the request's deadline", async () => {
  const { reknock, tenant, receiver, publishOne } = await startScene({
    subscription: { timeout_seconds: 25 },
  });
  reknock.aws.intercept = (call, send) => {
    if (call.input.Item?.plan) reknock.clock.at += 5 * SECOND;
    return send();
  };
  const webhook = await publishOne();
  expect([webhook.status, receiver.events.length]).toEqual(["on_queue", 0]);
  await reknock.advance();
  expect((await tenant.webhook(webhook)).status).toBe("sent");
});
