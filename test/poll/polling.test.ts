import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { linesIn } from "../archive/support.ts";
import { temporaryFolder } from "../support/dev-server.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../support/reknock.ts";
import { idsOf, startPolling } from "./scene.ts";

test("webhooks come oldest first and signed, and an ack makes them sent", async () => {
  const { reknock, tenant, subscription, publish, poll, ack } = await startPolling();
  const [a] = await publish("a", "b", "c");
  expect(a).toMatchObject({ status: "on_queue", wait_reason: "queued", outstanding: true });
  await reknock.advance(10 * SECOND);
  const polled = await poll({ max: 2 });
  expect(idsOf(polled)).toEqual(["a", "b"]);
  const [{ body, headers, webhook_key }] = polled;
  expect(webhook_key).toBe(a.webhook_key);
  expect(new Webhook(subscription.secret).verify(body, headers)).toEqual(
    (await tenant.webhook(a)).webhook_data,
  );
  expect(idsOf(await poll())).toEqual(["c"]);
  expect(await poll()).toEqual([]);
  expect(await tenant.count("status=on_queue")).toBe(3);

  await reknock.advance(2 * SECOND);
  for (const _ of ["first", "repeated"]) expect((await ack([...polled, ...polled])).status).toBe(204);
  expect(await tenant.webhook(a)).toMatchObject({ status: "sent", attempts_made: 1, outstanding: false });
  expect(await tenant.attempts(a)).toMatchObject([
    { number: 1, trigger: "publish", duration_ms: 2000, url: null, error: null },
  ]);
  expect((await tenant.get("/v1/stats")).body.outstanding).toBe(1);
  expect(reknock.logs.filter(({ log }) => log === "attempt")).toHaveLength(2);
});

test("the body and headers are the subscription's format's, and its filter applies", async () => {
  const { admin, tenant, subscription, poll } = await startPolling({ filter: { n: [2] } });
  await admin.put("/v1/formats/form", {
    body: "id={{event_id}}",
    content_type: "application/x-www-form-urlencoded",
    headers: { "X-Event": "{{event_type}}" },
  });
  await tenant.patch(subscription.path, { format: "form" });
  for (const n of [1, 2]) await tenant.publish({ event_id: `e${n}`, event_data: { n } });
  expect(await poll()).toMatchObject([{ body: "id=e2", headers: { "X-Event": "payment.settled" } }]);
});

test("one that is not acknowledged comes again when its lease ends, and a late ack counts", async () => {
  const { reknock, admin, tenant, publish, poll, ack } = await startPolling();
  const [a] = await publish("a");
  await poll({ lease_seconds: 90 });
  await reknock.advance(89 * SECOND);
  expect(await poll()).toEqual([]);
  await publish("b");
  await reknock.advance(SECOND);
  const again = await poll({ max: 1 });
  expect(again).toMatchObject([{ headers: { "webhook-id": "a", "reknock-attempt": "2" } }]);
  await reknock.advance(2 * MINUTE);
  await ack(again);
  expect(idsOf(await poll())).toEqual(["b"]);
  const attempts = [
    { number: 1, error: "Not acknowledged within 90 s", error_code: "timeout" },
    { number: 2, trigger: "retry", error: null },
  ];
  expect(await tenant.attempts(a)).toMatchObject(attempts);
  const { token } = (await admin.post("/v1/support-tokens")).body;
  const masked = await admin.get(`/v1/webhooks/${a.webhook_key}/attempts?tenant_key=acme`, { token });
  expect(masked.body.data).toMatchObject(attempts);
});

test("a release gives it to the next poll, and counts no attempt", async () => {
  const { publish, poll, release } = await startPolling();
  await publish("a", "b");
  expect((await release(await poll({ max: 1 }))).status).toBe(204);
  expect(await poll()).toMatchObject([{ headers: { "webhook-id": "a", "reknock-attempt": "1" } }, {}]);
});

test("a key that the subscription has not handed out is refused by name, and nothing is acknowledged", async () => {
  const { tenant, publish, poll, ack } = await startPolling();
  const other = await tenant.subscribe({}, { type: "poll" });
  await publish("a", "b");
  const [own] = await poll({ max: 1 });
  const [foreign] = (await tenant.post(`${other.path}/poll`)).body.data;
  const unpolled = (await tenant.get("/v1/events/b")).body.webhooks;
  const { status, body } = await ack([own, foreign, ...unpolled, { webhook_key: "nonsense" }]);
  expect(status).toBe(400);
  expect(body.errors.map(({ field }) => field)).toEqual([1, 2, 3, 4].map((n) => `webhook_keys.${n}`));
  expect(await tenant.count("status=sent")).toBe(0);
});

test("only a poll subscription is polled, and it has no resend", async () => {
  const { reknock, tenant, publish, poll } = await startPolling();
  const webhooks = await publish("a", "b");
  await poll({ max: 1 });
  const http = await tenant.subscribe(await reknock.receiver());
  const answers = [await tenant.post(`${http.path}/poll`)];
  for (const { webhook_key } of webhooks)
    answers.push(await tenant.put(`/v1/webhooks/${webhook_key}/resend`));
  expect(answers.map(({ body }) => body.code)).toEqual(Array(3).fill("OWB0000132"));
});

test("a portal link may poll, but neither a read-only one nor staff", async () => {
  const { admin, subscription } = await startPolling();
  const issue = async (path, body = {}, token = undefined) =>
    (await admin.post(path, body, { token })).body.token;
  const links = "/v1/tenants/acme/portal-links";
  const desk = await issue("/v1/console-links");
  const refused = [await issue(links, { read_only: true }), await issue("/v1/support-tokens"), desk];
  const statusOf = async (token, verb) => {
    const body = verb === "poll" ? {} : { webhook_keys: [] };
    return (await admin.post(`${subscription.path}/${verb}?tenant_key=acme`, body, { token })).status;
  };
  for (const verb of ["poll", "ack", "release"]) {
    for (const token of [...refused, await issue(links, {}, desk)])
      expect(await statusOf(token, verb)).toBe(403);
    expect(await statusOf(await issue(links), verb)).toBeLessThan(300);
  }
});

test("an ordered subscription hands out one event of a key at a time", async () => {
  const { reknock, tenant, publish, poll, ack } = await startPolling({ ordered: true });
  const [a1, a2] = await publish("a1", "a2", "b1", "a3");
  const first = await poll();
  expect(idsOf(first)).toEqual(["a1", "b1"]);
  expect(await tenant.webhook(a2)).toMatchObject({ wait_reason: "order", waiting_for: a1.webhook_key });
  await ack([first[1]]);
  await reknock.advance(MINUTE);
  const sequence = [];
  for (const id of ["a1", "a2", "a3"]) {
    const polled = await poll();
    expect(idsOf(polled)).toEqual([id]);
    sequence.push(Number(polled[0].headers["reknock-sequence"]));
    await ack(polled);
  }
  expect(sequence[0] < sequence[1] && sequence[1] < sequence[2]).toBe(true);
});

test("an event published behind a cancelled one still waits for the one before that", async () => {
  const { reknock, admin, publish, poll, ack } = await startPolling({ ordered: true });
  await publish("a1", "a2");
  await admin.post("/v1/cancellations", { tenant_key: "acme", event_ids: ["a2"] });
  await reknock.advance(3 * SECOND);
  await publish("a3");
  const first = await poll();
  expect(idsOf(first)).toEqual(["a1"]);
  await ack(first);
  expect(idsOf(await poll())).toEqual(["a3"]);
});

test("a cancellation waits 30 seconds at most for a consumer, whatever its lease", async () => {
  const { reknock, admin, tenant, publish, poll, ack } = await startPolling();
  const [a, b, c] = await publish("a", "b", "c");
  const polled = await poll({ max: 2, lease_seconds: 3600 });
  const { body } = await admin.post("/v1/cancellations", { tenant_key: "acme", event_ids: ["a", "b", "c"] });
  await reknock.advance(5 * SECOND);
  await ack([polled[0]]);
  await reknock.advance(30 * SECOND);
  const job = (await admin.get(`/v1/jobs/${body.job_key}`)).body;
  expect(job).toMatchObject({ status: "done", cancelled: 2, already_sent: 1 });
  expect((await ack([polled[1]])).status).toBe(204);
  expect(await Promise.all([a, b, c].map(tenant.webhook))).toMatchObject([
    { status: "sent" },
    { failure_reason: "cancelled", last_error: "Polled, and not acknowledged" },
    { failure_reason: "cancelled", last_error: null },
  ]);
});

test("an event that is erased under a lease is never handed out again", async () => {
  const { reknock, admin, tenant, publish, poll } = await startPolling();
  const [a] = await publish("a");
  await poll({ lease_seconds: 5 });
  await admin.delete("/v1/events/a/data?tenant_key=acme");
  reknock.clock.at += 5 * SECOND;
  expect(await poll()).toEqual([]);
  expect((await tenant.webhook(a)).failure_reason).toBe("cancelled");
});

test("a pause or DISABLED gives nothing and says why, but takes acks", async () => {
  const { reknock, admin, tenant, subscription, publish, poll, ack } = await startPolling();
  const [a] = await publish("a", "b");
  const polled = await poll({ max: 1 });
  const answer = async () => (await tenant.post(`${subscription.path}/poll`)).body;
  await admin.put("/v1/tenants/acme/pause", {});
  await reknock.advance(SECOND);
  expect(await answer()).toEqual({ data: [], wait_reason: "paused" });
  await admin.delete("/v1/tenants/acme/pause");
  await tenant.patch(subscription.path, { status: "DISABLED" });
  await reknock.advance(SECOND);
  expect(await answer()).toEqual({ data: [], wait_reason: "disabled" });
  await ack(polled);
  expect((await tenant.webhook(a)).status).toBe("sent");
  await tenant.patch(subscription.path, { status: "ACTIVE" });
  await reknock.advance(MINUTE);
  expect(idsOf(await poll())).toEqual(["b"]);
});

test("after 7 days they fail, polled or not, and recover and replay bring them back", async () => {
  const { reknock, tenant, subscription, publish, poll, ack, release } = await startPolling();
  const [abandoned] = await publish("a", "b", "c");
  await reknock.advance(6 * DAY);
  await release((await poll({ max: 2 })).slice(1));
  await reknock.advance(DAY - MINUTE);
  expect(await tenant.count("status=failed")).toBe(0);
  await reknock.advance(HOUR + 2 * MINUTE);
  const { data } = await tenant.list();
  expect(data.map(({ failure_reason }) => failure_reason)).toEqual(Array(3).fill("held_too_long"));
  expect(await tenant.attempts(abandoned)).toHaveLength(1);
  expect(await tenant.statusOf(subscription)).toBe("ACTIVE");

  await tenant.post(`/v1/webhooks/${abandoned.webhook_key}/replay`);
  await reknock.advance(SECOND);
  const { job_key } = (await tenant.post(`${subscription.path}/recover`)).body;
  await reknock.advance(5 * SECOND);
  const polled = await poll();
  expect(idsOf(polled).sort()).toEqual(["a", "b", "c"]);
  await ack(polled);
  expect((await tenant.get(`/v1/jobs/${job_key}`)).body).toMatchObject({ delivered: 2, waiting: 0 });
  expect((await tenant.list("outstanding=true")).data).toEqual([]);
});

test("polling again and again does not stretch the 7 days, but a pause does", async () => {
  const { reknock, admin, tenant, publish, poll } = await startPolling();
  const [a] = await publish("a");
  await poll();
  await admin.put("/v1/tenants/acme/pause", {});
  await reknock.advance(9 * DAY);
  await admin.delete("/v1/tenants/acme/pause");
  await reknock.advance(7 * DAY - 30 * SECOND);
  expect(idsOf(await poll())).toEqual(["a"]);
  await reknock.advance(MINUTE);
  expect(await poll()).toEqual([]);
  expect((await tenant.webhook(a)).failure_reason).toBe("held_too_long");
});

test("deleting the subscription ends what is leased at once", async () => {
  const { tenant, subscription, publish, poll } = await startPolling();
  const [a] = await publish("a");
  await poll();
  await tenant.delete(subscription.path);
  expect((await tenant.webhook(a)).failure_reason).toBe("subscription_deleted");
});

test("the archive has a polled webhook with its attempts", async () => {
  const folder = temporaryFolder();
  const { reknock, publish, poll, ack } = await startPolling({}, { archive: { folder, payloads: false } });
  await publish("a");
  await poll();
  await reknock.advance(MINUTE);
  await ack(await poll());
  await reknock.stream.drain();
  expect(linesIn(folder)).toMatchObject([
    { status: "sent", attempts: [{ error_code: "timeout", destination: null }, { error_code: null }] },
  ]);
});

test("an example waits in the queue like an event, but is never outstanding", async () => {
  const { reknock, admin, tenant, subscription, poll } = await startPolling({ accepts_examples: true });
  await admin.put("/v1/event-types/paid", { description: "Paid", example: {} });
  const { body } = await tenant.post(`${subscription.path}/test`, { event_type: "paid" });
  await reknock.sweep();
  for (const _ of ["first", "again"]) {
    await reknock.advance(2 * HOUR);
    expect(idsOf(await poll())).toEqual([body.event_id]);
  }
  await reknock.advance(7 * DAY);
  expect(await tenant.webhook(body)).toMatchObject({ failure_reason: "held_too_long", outstanding: false });
});
