import { Webhook } from "standardwebhooks";
import { describe, expect, test } from "vitest";
import { ASYNC } from "../support/api.ts";
import { MINUTE, SECOND } from "../support/reknock.ts";
import { startDestination } from "./support.ts";

const idsOf = (events) => events.map(({ headers }) => headers["webhook-id"]);

describe.each(["http", "sqs", "eventbridge"])("a destination of type %s", (type) => {
  test("proves itself with a ping, and gets an event's own bytes, signed, inside the publish", async () => {
    const { reknock, tenant, subscribe, received, events, address } = await startDestination(type);
    const { status, secret } = await subscribe();
    expect([status, received().length]).toEqual(["ACTIVE", 1]);
    const data = '{"cents": 12345678901234567.10, "name": "João \u{1f600} \uffff"}';
    const request = `{"tenant_key":"acme","event_id":"a","event_type":"paid","event_data":${data}}`;
    const [webhook] = (await reknock.admin.post("/v1/events", request)).body.webhooks;

    const [{ headers, body }] = events();
    expect(body).toContain(data);
    expect(new Webhook(secret).verify(body, headers)).toMatchObject({ event_type: "paid" });
    expect(headers).toMatchObject({ "reknock-webhook-key": webhook.webhook_key, "reknock-attempt": "1" });
    expect(await tenant.attempts(webhook)).toMatchObject([
      { url: address, response_status: 200, error: null },
    ]);
  });

  test("gets its format's body and headers, also where that is not JSON", async () => {
    const { reknock, subscribe, publishOne, received, address } = await startDestination(type);
    const headers = Object.fromEntries(Array.from({ length: 8 }, (_, n) => [`X-To-${n}`, "{{url}}"]));
    const format = { body: "id={{event_id}}", content_type: "application/x-www-form-urlencoded", headers };
    expect((await reknock.admin.put("/v1/formats/form", format)).status).toBe(201);
    await subscribe({ format: "form" });
    await publishOne({ event_id: "a" });
    expect(received().at(-1)).toMatchObject({
      body: "id=a",
      headers: { "x-to-7": address, "content-type": format.content_type },
    });
  });

  test("stays PENDING while it refuses, and then gets what was held", async () => {
    const { reknock, tenant, subscribe, publishOne, behave, events } = await startDestination(type);
    behave("broken");
    const subscription = await subscribe();
    expect(subscription).toMatchObject({ status: "PENDING", last_error: expect.any(String) });
    await publishOne({ event_id: "a" });
    behave("well");
    await reknock.advance(20 * SECOND);
    expect([await tenant.statusOf(subscription), idsOf(events())]).toEqual(["ACTIVE", ["a"]]);
  });

  test("is retried in order, and a dead letter can be replayed", async () => {
    const { reknock, tenant, subscribe, publishOne, behave, events } = await startDestination(type);
    await subscribe({ ordered: true, retry_policy: [5] });
    behave("broken");
    const dead = await publishOne({ event_id: "dead" });
    await reknock.advance(2 * SECOND);
    for (const event_id of ["a", "b"]) await publishOne({ event_id, ordering_key: "k" });
    await reknock.advance(4 * SECOND);
    expect((await tenant.webhook(dead)).status).toBe("failed");
    behave("well");
    await reknock.advance(MINUTE);
    await tenant.post(`/v1/webhooks/${dead.webhook_key}/replay`);
    await reknock.advance(SECOND);
    expect(idsOf(events())).toEqual(["a", "b", "dead"]);
    const [a, b] = events().map(({ headers }) => Number(headers["reknock-sequence"]));
    expect(b).toBeGreaterThan(a);
  });

  test("is paced when it is overloaded, and loses nothing", async () => {
    const { reknock, tenant, subscribe, behave, events } = await startDestination(type);
    const { path } = await subscribe({ retry_policy: [5] });
    behave("overloaded");
    await tenant.publishMany(12);
    expect((await tenant.get(path)).body.flow).toBe("paced");
    behave("well");
    await tenant.publish({}, ASYNC);
    await reknock.advance(MINUTE);
    expect(new Set(idsOf(events())).size).toBe(13);
    expect(reknock.logs.filter(({ log }) => log === "fault")).toEqual([]);
  });
});
