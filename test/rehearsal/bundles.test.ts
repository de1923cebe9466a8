import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { saveRunner } from "../../functions/store/runners.ts";
import { eventBridgeEvent } from "../infra/support/events.ts";
import { apiAt, createTenant } from "../support/api.ts";
import { eventually } from "../support/dev-server.ts";
import { startReceiver } from "../support/receiver.ts";
import { startLink } from "./link.ts";
import { rehearse } from "./stage.ts";

test("with the template's variables untouched, the API stores events, serves the portal, and refuses a local URL", async () => {
  const logo = `data:image/png;base64,${"A".repeat(100_000)}`;
  const { url, zone } = await rehearse({ portal: { name: "Example Pay", logo } });
  const tenant = await createTenant(url, "acme");
  const receiver = await startReceiver();
  for (const local of [receiver.url, receiver.url.replace("http:", "https:")]) {
    expect((await tenant.post("/v1/webhook-subscriptions", { url: local })).status).toBe(400);
  }
  zone["inside.test"] = { A: ["127.0.0.1"] };
  await tenant.subscribe({ url: `https://inside.test:${new URL(receiver.url).port}/` });
  const { webhooks } = await tenant.publish({ event_id: "e1" });
  expect(webhooks).toMatchObject([{ last_error_code: "blocked_address" }]);
  expect(receiver.requests).toEqual([]);
  expect((await tenant.get("/v1/events/e1")).status).toBe(200);
  const { text } = await apiAt(url).get("/portal");
  expect([text.includes("Example Pay"), text.includes(`data-logo="${logo}"`)]).toEqual([true, true]);
  expect((await apiAt(url).get("/openapi.json")).body.openapi).toMatch(/^3\.1/);
});

test("an event goes through all four bundles: ingest, a timer, a sweep and a resend", async () => {
  const { url, stack, standIns, logs, poll, fireRule } = await rehearse(
    { defaultRetryPolicy: [1, 1, 7200], eventIdHeader: "X-Event-Id" },
    { publicOnly: false },
  );
  const tenant = await createTenant(url, "acme");
  const receiver = await startReceiver(({ isPing, attempt }) => (isPing || attempt > 3 ? 200 : 503));
  const { secret, status } = await tenant.subscribe(receiver, { verify: true });
  expect(status).toBe("ACTIVE");
  const attempts = (count) => eventually(() => poll().then(() => receiver.events.length >= count));

  const event = eventBridgeEvent({ detail: tenant.eventOf() });
  standIns.queues.ingest.send(JSON.stringify(event));
  standIns.queues.ingest.send("not JSON");
  await attempts(2);
  expect(standIns.queues.ingestDeadLetters.messages.map(({ body }) => body)).toEqual(["not JSON"]);

  standIns.queues.timers.purge();
  await eventually(async () => (await fireRule()).armed > 0);
  await attempts(3);

  const [webhook] = (await tenant.list("status=pending_shipment")).data;
  expect((await tenant.put(`/v1/webhooks/${webhook.webhook_key}/resend`)).status).toBe(202);
  expect(await tenant.webhook(webhook)).toMatchObject({ status: "sent", number_of_attempts: 3 });
  expect(receiver.events).toHaveLength(4);
  for (const { body, headers } of receiver.events) {
    expect(new Webhook(secret).verify(body, headers).event_data).toEqual(event.detail.event_data);
    expect(headers["x-event-id"]).toBe(event.id);
  }

  const [{ Name, Value }] = stack.one("CloudWatch::Alarm", "sweeperstopped").Properties.Dimensions;
  const total = (metric) =>
    logs.reduce((sum, line) => sum + (line[Name] === Value ? (line[metric] ?? 0) : 0), 0);
  await expect.poll(() => [total("Attempts"), total("FailedAttempts")], { timeout: 30_000 }).toEqual([4, 3]);
  expect(logs.filter((line) => line.log === "fault")).toEqual([]);
});

test("a long wait goes to Scheduler, for the template's queue", async () => {
  const { table, standIns, invokeSweeper } = await rehearse({});
  const dueAt = Date.now() + 7200_000;
  await saveRunner(table, { tenantId: "a", tenantKey: "acme", key: "b", dueAt, expected: [] });
  expect(await invokeSweeper({ horizonSeconds: 86_400 })).toEqual({ armed: 1 });
  expect(standIns.scheduler.nextAt).toBeLessThan(dueAt);
});

test("peers that close idle sockets while the functions are frozen cause no fault and cost no attempt", async () => {
  const { url, links, logs, standIns, poll, fireRule } = await rehearse({}, { publicOnly: false });
  const tenant = await createTenant(url, "acme");
  const receiver = await startReceiver();
  const endpoint = await startLink(receiver.url);
  await tenant.subscribe(endpoint);
  for (let round = 1; round <= 4; round++) {
    const events = Array.from({ length: 40 }, () => tenant.eventOf());
    const { status, body } = await apiAt(url).post("/v1/events/batch", { events });
    expect(status).toBe(200);
    for (const { webhooks } of body.results)
      expect(webhooks).toMatchObject([{ status: "sent", attempts_made: 1 }]);
    standIns.queues.ingest.send(JSON.stringify(tenant.eventOf()));
    await poll();
    await fireRule();
    expect(receiver.events).toHaveLength(41 * round);
    for (const link of [endpoint, ...Object.values(links)]) link.closeIdle();
  }
  expect(links.table.resets).toBeGreaterThan(0);
  expect(logs.filter((line) => line.log === "fault")).toEqual([]);
});

test("the deployed resolver finds endpoints through DNS, and says why when it does not", async () => {
  const { url, zone } = await rehearse({}, { publicOnly: false });
  const { port } = new URL((await startReceiver()).url);
  Object.assign(zone, {
    "dual.test": { A: ["127.0.0.1"], AAAA: ["::1"] },
    "mute.test": { A: ["127.0.0.1"], AAAA: "silent" },
    "broken.test": { A: "fails", AAAA: "fails" },
  });
  for (const [name, last_error] of Object.entries({
    dual: null,
    mute: null,
    broken: "DNS lookup of broken.test failed (ESERVFAIL)",
    unknown: "DNS lookup failed: unknown.test does not resolve",
  })) {
    const tenant = await createTenant(url, name);
    await tenant.subscribe({ url: `http://${name}.test:${port}/` });
    expect((await tenant.publish()).webhooks).toMatchObject([{ attempts_made: 1, last_error }]);
  }
});
