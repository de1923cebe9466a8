import { expect, test } from "vitest";
import { HOUR, MINUTE, SECOND } from "../support/reknock.ts";
import { startDesk } from "./scene.ts";

test("after a recover that fails in part, exactly the missing events are outstanding", async () => {
  const { tenant, subscription, refused, publishEach, outstanding, stats, recover, event } = await startDesk({
    refuse: ["a", "b", "c"],
  });
  await publishEach(["a", "b", "c", "d"]);
  expect(await outstanding()).toEqual(["a", "b", "c"]);

  refused.delete("a");
  refused.delete("b");
  expect(await recover()).toMatchObject({
    kind: "recover",
    status: "done",
    replayed: 3,
    delivered: 2,
    waiting: 0,
    failed: 1,
  });
  const [a, c] = [(await event("a")).webhooks, (await event("c")).webhooks];
  expect(a).toMatchObject([
    { status: "failed", outstanding: false, resolved_by: a[1].webhook_key },
    { status: "sent", outstanding: false, resolved_by: null },
  ]);
  expect(c).toMatchObject([{ outstanding: false, resolved_by: null }, { outstanding: true }]);
  expect(await tenant.list("outstanding=true")).toMatchObject({
    data: [{ webhook_key: c[1].webhook_key }],
    pagination: { total_rows: 1 },
  });
  expect(await stats()).toMatchObject({
    totals: { sent: 3, failed: 4 },
    outstanding: 1,
    outstanding_by_subscription: [{ subscription_key: subscription.subscription_key, waiting: 0, failed: 1 }],
    recovered: 2,
  });

  refused.clear();
  expect(await recover()).toMatchObject({ replayed: 1, delivered: 1, failed: 0 });
  expect(await stats()).toMatchObject({ outstanding: 0, outstanding_by_subscription: [], recovered: 4 });
  expect((await tenant.get("/v1/jobs")).body.data.map(({ replayed }) => replayed)).toEqual([1, 3]);
});

test("recovered dead letters are still listed and counted as failed, from tallies too", async () => {
  const { reknock, tenant, refused, publishEach, recover, stats } = await startDesk({ refuse: ["a", "b"] });
  await publishEach(["a", "b"]);
  await reknock.advance(5 * MINUTE);
  await stats();
  refused.delete("a");
  await recover();
  await reknock.advance(5 * MINUTE);
  await stats();
  const { data, pagination } = await tenant.list("status=failed");
  expect([data.length, pagination.total_rows, (await stats()).recovered]).toEqual([3, 3, 1]);
});

test("a replay that waits stands for its event, and its job says so until it ends", async () => {
  const { reknock, tenant, subscription, refused, publishEach, stats, recover, jobOf } = await startDesk({
    refuse: ["a"],
  });
  await publishEach(["a"]);
  await tenant.patch(subscription.path, { retry_policy: [3600] });
  const job = await recover();
  expect(job).toMatchObject({ status: "done", delivered: 0, waiting: 1, failed: 0 });
  expect((await tenant.list("outstanding=true")).data).toMatchObject([{ status: "pending_shipment" }]);
  expect((await stats()).outstanding_by_subscription).toMatchObject([{ waiting: 1, failed: 0 }]);
  refused.clear();
  await reknock.advance(HOUR);
  expect([await jobOf(job, tenant), await stats()]).toMatchObject([
    { delivered: 1, waiting: 0 },
    { outstanding: 0 },
  ]);
});

test("a replay of a delivered event is never outstanding, whatever becomes of it", async () => {
  const { reknock, tenant, subscription, refused, publishOne, outstanding, recover } = await startDesk();
  const first = await publishOne({ event_id: "a" });
  refused.add("a");
  await tenant.patch(subscription.path, { retry_policy: [60] });
  const replay = (await tenant.post(`/v1/webhooks/${first.webhook_key}/replay`)).body;
  expect([replay.status, replay.outstanding, await outstanding()]).toEqual(["pending_shipment", false, []]);
  await reknock.advance(2 * MINUTE);
  expect(await tenant.webhook(replay)).toMatchObject({ status: "failed", resolved_by: first.webhook_key });
  expect([await outstanding(), (await recover()).replayed]).toEqual([[], 0]);
});

test("a first webhook that gets through late resolves a replay that died before it", async () => {
  const { reknock, tenant, subscription, refused, publishOne, outstanding } = await startDesk({
    refuse: ["a"],
    subscription: { retry_policy: [3600] },
  });
  const first = await publishOne({ event_id: "a" });
  await tenant.patch(subscription.path, { retry_policy: [] });
  const [replay] = (await tenant.post("/v1/events/a/replay")).body.webhooks;
  expect((await tenant.list("outstanding=true")).data).toMatchObject([{ webhook_key: replay.webhook_key }]);
  refused.clear();
  await reknock.advance(HOUR + SECOND);
  expect([(await tenant.webhook(replay)).resolved_by, await outstanding()]).toEqual([first.webhook_key, []]);
});

test("a success that a fault kept from resolving its dead letter does so at the next sweep", async () => {
  const { reknock, tenant, refused, publishOne, outstanding } = await startDesk({ refuse: ["a"] });
  const first = await publishOne({ event_id: "a" });
  refused.clear();
  const mend = reknock.aws.breakWhen(({ input }) => input.Item?.resolvedBy !== undefined);
  expect((await tenant.post(`/v1/webhooks/${first.webhook_key}/replay`)).body.status).toBe("sent");
  mend();
  expect(await outstanding()).toEqual(["a"]);
  await reknock.sweep();
  expect(await outstanding()).toEqual([]);
});

test("pings and deleted subscriptions have nothing outstanding", async () => {
  const { tenant, receiver, subscription, publishOne, outstanding, stats } = await startDesk();
  receiver.answerWith(422);
  const dead = await publishOne({ event_id: "a" });
  expect((await tenant.post(`${subscription.path}/test`)).body).toMatchObject({
    status: "failed",
    outstanding: false,
  });
  expect(await outstanding()).toEqual(["a"]);
  await tenant.delete(subscription.path);
  expect([
    await outstanding(),
    (await stats()).outstanding,
    (await tenant.webhook(dead)).outstanding,
  ]).toEqual([[], 0, false]);
});

test("the outstanding list takes the other filters, pages and cursors", async () => {
  const ids = Array.from({ length: 25 }, (_, index) => `e${index}`);
  const { tenant, outstanding } = await startDesk({ refuse: ids });
  await tenant.publishMany(25, (index) => ({
    event_id: ids[index],
    event_type: index < 2 ? "rare" : "usual",
  }));
  expect(await outstanding("event_type=rare")).toEqual(["e0", "e1"]);
  expect(await outstanding("status=on_queue")).toEqual([]);
  const third = await tenant.list("outstanding=true&page_size=10&page=3");
  expect([third.data.length, third.pagination]).toMatchObject([
    5,
    { total_rows: 25, total_pages: 3, next_page: null },
  ]);
  const seen = [];
  for (let query = "outstanding=true&page_size=10"; query; ) {
    const { data, pagination } = await tenant.list(query);
    seen.push(...data.map(({ event_id }) => event_id));
    query = pagination.next_cursor && `cursor=${pagination.next_cursor}`;
  }
  expect(seen).toEqual(ids.toReversed());
});

test("a replay stands for its event even if a slower clock gave it the lower id", async () => {
  const { reknock, tenant, subscription, publishOne } = await startDesk();
  await tenant.patch(subscription.path, { status: "DISABLED" });
  const first = await publishOne();
  reknock.clock.at -= 1000;
  const [{ webhook_key }] = (await tenant.post(`/v1/events/${first.event_id}/replay`)).body.webhooks;
  expect((await tenant.list("outstanding=true")).data).toMatchObject([{ webhook_key }]);
});
