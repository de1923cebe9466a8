import { expect, test } from "vitest";
import { ASYNC } from "../support/api.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../support/reknock.ts";
import { startDesk } from "./scene.ts";

const RETRIES = { subscription: { retry_policy: [3600] } };

test("a cancellation with no selector is refused", async () => {
  const { admin } = await startDesk();
  for (const body of [
    {},
    { dry_run: true },
    { tenant_key: "acme" },
    { tenant_key: "acme", event_ids: [] },
    { event_ids: ["a"] },
    { reference: null },
  ])
    expect((await admin.post("/v1/cancellations", body)).status).toBe(400);
});

test.each([
  ["ids", { tenant_key: "acme", event_ids: ["dead", "retrying", "queued", "sent", "unknown"] }],
  ["a reference", { reference: "wrong" }],
  ["a type", { event_type: "Wrong.Type" }],
])("by %s, it ends what is open or outstanding, and counts what had gone", async (_, selector) => {
  const desk = await startDesk({ refuse: ["dead", "retrying", "right"] });
  const { reknock, tenant, subscription, refused, cancel, event, delivered, stats, recover } = desk;
  const wrong = { event_type: "wrong.type", references: ["wrong"] };
  await desk.publishEach(["dead", "sent"], wrong);
  await tenant.patch(subscription.path, RETRIES.subscription);
  await tenant.publish({ event_id: "retrying", ...wrong });
  await tenant.publish({ event_id: "right", references: ["Wrong"] });
  await tenant.patch(subscription.path, { status: "DISABLED" });
  await tenant.publish({ event_id: "queued", ...wrong });

  expect(await cancel(selector)).toMatchObject({
    matched: 3,
    complete: true,
    kind: "cancel",
    status: "done",
    cancelled: 3,
    already_sent: 1,
  });
  for (const id of ["dead", "retrying", "queued"])
    expect((await event(id)).webhooks).toMatchObject([
      { status: "failed", failure_reason: "cancelled", outstanding: false },
    ]);
  expect(await stats()).toMatchObject({ outstanding: 1, cancelled: 3 });

  refused.clear();
  await tenant.patch(subscription.path, { status: "ACTIVE" });
  await tenant.publish({ event_id: "queued", ...wrong });
  await tenant.publish({ event_id: "later", ...wrong });
  expect((await recover()).replayed).toBe(0);
  await reknock.advance(DAY);
  expect(delivered()).toEqual(["sent", "later", "right"]);
});

test("an explicit replay sends a cancelled event, with its retries, until it is cancelled again", async () => {
  const { reknock, tenant, refused, publishEach, cancel, delivered } = await startDesk({
    refuse: ["a", "b"],
    ...RETRIES,
  });
  await publishEach(["a", "b"]);
  await cancel({ tenant_key: "acme", event_ids: ["a", "b"] });
  for (const id of ["a", "b"]) await tenant.post(`/v1/events/${id}/replay`);
  await reknock.advance(10 * MINUTE);
  expect(await cancel({ tenant_key: "acme", event_ids: ["b"] })).toMatchObject({ matched: 1, cancelled: 1 });
  refused.clear();
  await reknock.advance(DAY);
  expect(delivered()).toEqual(["a"]);
});

test("a range takes its events' later replays too, and leaves other events and tenants alone", async () => {
  const desk = await startDesk({ refuse: ["before", "wrong", "after"] });
  const { reknock, tenant, receiver, subscription, publishOne, recover, cancel, outstanding } = desk;
  const other = await reknock.tenant("other");
  await other.subscribe(receiver, RETRIES.subscription);
  const times = {};
  for (const id of ["before", "wrong", "after"]) {
    times[id] = (await publishOne({ event_id: id })).created_at;
    await other.publish({ event_id: id });
    await reknock.advance(MINUTE);
  }
  await tenant.patch(subscription.path, RETRIES.subscription);
  const job = await recover();
  expect(
    await cancel({ tenant_key: "acme", created_after: times.wrong, created_before: times.wrong }),
  ).toMatchObject({ matched: 1, cancelled: 1 });
  expect([await outstanding(), await other.count("outstanding=true")]).toEqual([["after", "before"], 3]);
  expect(await desk.jobOf(job, tenant)).toMatchObject({ replayed: 3, waiting: 2, failed: 1 });
});

test.each([
  [200, { cancelled: 0, already_sent: 1 }],
  [500, { cancelled: 1, already_sent: 0 }],
])(
  "a first attempt in flight that ends in %i is its last, and is counted for what it was",
  async (status, counts) => {
    const { reknock, tenant, receiver, cancel, jobOf } = await startDesk({
      subscription: { retry_policy: [60] },
    });
    let job = {};
    receiver.answer = async () => {
      job = await cancel({ event_type: "payment.settled" });
      return status;
    };
    await tenant.publish({ event_id: "a" });
    expect(job).toMatchObject({ matched: 1, status: "running" });
    receiver.answerWith(200);
    await reknock.advance(HOUR);
    expect([await jobOf(job), receiver.events.length]).toMatchObject([{ status: "done", ...counts }, 1]);
  },
);

test("a publish that crashed half way cannot be completed once its event is cancelled", async () => {
  const { reknock, admin, tenant, cancel, delivered } = await startDesk();
  const mend = reknock.aws.breakWhen(({ input }) => input.Item?.pk.S.startsWith("W#"));
  await admin.post("/v1/events", tenant.eventOf({ event_id: "a" }));
  mend();
  await cancel({ tenant_key: "acme", event_ids: ["a"] });
  expect([(await tenant.publish({ event_id: "a" })).webhooks, delivered()]).toEqual([[], []]);
});

test("across tenants and steps, with a step that crashes, every webhook is counted once", async () => {
  const { reknock, admin, tenant, receiver, jobOf, delivered } = await startDesk();
  const tenants = [tenant];
  for (let index = 0; index < 27; index++) tenants.push(await reknock.tenant(`t${index}`));
  for (const one of tenants) {
    await one.subscribe(receiver);
    await admin.put(`/v1/tenants/${one.key}/pause`);
    await one.publishMany(one === tenant ? 270 : 2, undefined, ASYNC);
  }
  const selector = { event_type: "payment.settled" };
  expect((await admin.post("/v1/cancellations", { ...selector, dry_run: true })).body.matched).toBe(594);
  const { body } = await admin.post("/v1/cancellations", selector);
  let writes = 0;
  reknock.aws.breakWhen(({ input }) => input.Item?.cancelledBy && ++writes > 100 && writes < 200);
  await reknock.advance(5 * MINUTE);
  expect(reknock.logs.some(({ log }) => log === "fault")).toBe(true);
  expect(await jobOf(body)).toMatchObject({ status: "done", cancelled: 594, already_sent: 0 });
  expect((await tenant.get(`/v1/jobs/${body.job_key}`)).status).toBe(404);
  for (const one of tenants) await admin.delete(`/v1/tenants/${one.key}/pause`);
  await reknock.advance(10 * SECOND);
  expect(delivered()).toEqual([]);
});
