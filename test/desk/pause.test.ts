import { expect, test } from "vitest";
import { DAY, HOUR, MINUTE, SECOND } from "../support/reknock.ts";
import { startDesk } from "./scene.ts";

const PAUSE = "/v1/tenants/acme/pause";

test("a pause holds everything, for longer than any hold, and the tenant cannot undo it", async () => {
  const desk = await startDesk({ refuse: ["retry"], subscription: { retry_policy: [60] } });
  const { reknock, admin, tenant, receiver, subscription, refused, publishOne, delivered } = desk;
  await publishOne({ event_id: "sent" });
  await publishOne({ event_id: "retry" });
  refused.clear();
  expect((await admin.put(PAUSE)).body).toMatchObject({ paused: true, paused_until: null });
  const before = receiver.requests.length;

  const held = await publishOne({ event_id: "new" });
  expect(held).toMatchObject({ status: "on_queue", wait_reason: "paused" });
  await tenant.post("/v1/events/sent/replay");
  const added = await tenant.subscribe(receiver, { verify: true, event_types: ["other"] });
  await tenant.patch(subscription.path, { status: "DISABLED" });
  expect((await tenant.patch(subscription.path, { status: "ACTIVE" })).body.paused).toBe(true);
  expect((await tenant.put(`/v1/webhooks/${held.webhook_key}/resend`)).body.code).toBe("OWB0000127");
  expect((await tenant.post(`${subscription.path}/test`)).status).toBe(409);
  expect((await tenant.delete(PAUSE)).status).toBe(403);
  await reknock.advance(45 * DAY);
  expect([receiver.requests.length, await reknock.sweep()]).toEqual([before, { armed: 0 }]);

  expect((await admin.delete(PAUSE)).status).toBe(204);
  await reknock.advance(20 * SECOND);
  expect([delivered().sort(), await tenant.statusOf(added)]).toEqual([
    ["new", "retry", "sent", "sent"],
    "ACTIVE",
  ]);
});

test("a pause ends by itself at its time, which must be ahead", async () => {
  const { reknock, admin, publishOne, receiver } = await startDesk();
  const at = (ms) => new Date(reknock.clock.now() + ms).toISOString();
  expect((await admin.put(PAUSE, { until: at(-MINUTE) })).status).toBe(400);
  const until = at(2 * HOUR);
  expect((await admin.put(PAUSE, { until })).body.paused_until).toBe(until.slice(0, 19));
  await publishOne();
  await reknock.advance(3 * HOUR);
  expect(receiver.events.map((request) => Math.floor((request.at - Date.parse(until)) / SECOND))).toEqual([
    0,
  ]);
  expect((await admin.get("/v1/tenants/acme")).body.paused).toBe(false);
});

test("a hold's 7 days do not run during a pause", async () => {
  const { reknock, admin, tenant, subscription, publishOne } = await startDesk();
  await tenant.patch(subscription.path, { status: "DISABLED" });
  const held = await publishOne();
  await admin.put(PAUSE);
  await reknock.advance(10 * DAY);
  await admin.delete(PAUSE);
  await reknock.advance(6 * DAY);
  expect(await tenant.webhook(held)).toMatchObject({ status: "on_queue", wait_reason: "disabled" });
  await reknock.advance(2 * DAY);
  expect((await tenant.webhook(held)).failure_reason).toBe("held_too_long");
});

test("the end of a pause reaches every subscription although its request fails half way", async () => {
  const { reknock, admin, publishOne, delivered } = await startDesk();
  await admin.put(PAUSE);
  await reknock.advance(HOUR);
  await publishOne({ event_id: "a" });
  const mend = reknock.aws.breakWhen(({ input }) => input.Item?.pk.S.startsWith("S#"));
  expect((await admin.delete(PAUSE)).status).toBeGreaterThanOrEqual(500);
  mend();
  await reknock.advance(2 * MINUTE);
  expect(delivered()).toEqual(["a"]);
});
