import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { SECOND, startReknock } from "../support/reknock.ts";
import { PAYMENT, pathOf, startCatalogue } from "./support.ts";

const ENFORCED = { schema: PAYMENT, enforce: true };
const BAD = { event_data: { amount: "12" } };
const GOOD = { event_data: { amount: 12 } };
const BREACH = [{ field: "event_data.amount", message: "must be an integer" }];

const catalogueReads = ({ aws }) =>
  JSON.stringify(aws.calls.map(({ input }) => input)).match(/"Y#\w+/g) ?? [];

test("an event that breaks an enforced schema is refused by every way in, and holds up no other", async () => {
  const { reknock, admin, tenant, receiver, put } = await startCatalogue({ subscription: { ordered: true } });
  await put("payment.settled", { schema: PAYMENT });
  await tenant.publish({ ...BAD, event_id: "before" });
  await put("Payment.Settled", ENFORCED);

  const refused = await admin.post("/v1/events", tenant.eventOf({ ...BAD, event_id: "single" }));
  expect([refused.status, refused.body.errors]).toEqual([400, BREACH]);
  expect((await admin.get("/v1/events/single?tenant_key=acme")).status).toBe(404);

  // The first must wait for a validator that the last does not need.
  await put("payment.settled", { ...ENFORCED, description: "Changed." });
  const batch = [GOOD, BAD, { ...BAD, event_type: "other" }];
  const results = await tenant.publishMany(3, (n) => ({ ...batch[n], event_id: `b${n}`, ordering_key: "k" }));
  expect(results.map(({ error }) => error?.errors)).toEqual([undefined, BREACH, undefined]);
  await reknock.advance(5 * SECOND);

  const { queues } = reknock.standIns;
  for (const event of [BAD, GOOD])
    queues.ingest.send(JSON.stringify(tenant.eventOf({ ...event, event_id: "queued" })), 0, {});
  await reknock.advance(30 * SECOND);
  expect(receiver.events.map(({ id }) => id)).toEqual(["before", "b0", "b2", "queued"]);
});

test("the ingest queue sets a breach aside, with its field", async () => {
  const { reknock, tenant, receiver, put } = await startCatalogue();
  await put("payment.settled", ENFORCED);
  reknock.standIns.queues.ingest.send(JSON.stringify(tenant.eventOf(BAD)), 0, {});
  await reknock.advance(30 * SECOND);
  expect(receiver.events).toEqual([]);
  const setAside = reknock.aws.calls.find(({ operation }) => operation === "SendMessage");
  expect(JSON.stringify(setAside.input)).toContain("event_data.amount must be an integer");
});

test("a publish that died before its type was enforced is completed by its repeat", async () => {
  const { reknock, admin, tenant, receiver, put } = await startCatalogue();
  const event = tenant.eventOf({ ...BAD, event_id: "a" });
  reknock.aws.intercept = (call, send) => {
    if (call.input.Item?.pk.S.startsWith("W#")) throw new Error("died");
    return send();
  };
  expect((await admin.post("/v1/events", event)).status).toBeGreaterThanOrEqual(500);
  reknock.aws.intercept = (_call, send) => send();
  await put("payment.settled", ENFORCED);
  expect((await admin.post("/v1/events", event)).status).toBe(200);
  expect(receiver.events).toHaveLength(1);
  expect((await admin.post("/v1/events", { ...event, event_data: {} })).status).toBe(409);
});

test("another process follows a change within 10 seconds", async () => {
  const { reknock, admin, tenant, put } = await startCatalogue();
  const other = await startReknock({ sharing: reknock });
  const statusThere = async () => (await other.admin.post("/v1/events", tenant.eventOf(BAD))).status;
  expect(await statusThere()).toBe(201);
  await put("payment.settled", ENFORCED);
  reknock.clock.at += 10 * SECOND;
  expect(await statusThere()).toBe(400);
  await admin.delete(pathOf("payment.settled"));
  reknock.clock.at += 10 * SECOND;
  expect(await statusThere()).toBe(201);
});

test("enforcement adds no round trip, and with none a process reads one small item in 10 seconds", async () => {
  const { reknock, tenant, put } = await startCatalogue();
  async function publishing() {
    reknock.aws.reset();
    await tenant.publish(GOOD);
    expect(Math.max(...reknock.aws.calls.map(({ round }) => round))).toBe(4);
    return catalogueReads(reknock);
  }
  await put("payment.settled", ENFORCED);
  await put("other", ENFORCED);
  await put("other", {});
  expect((await reknock.admin.post("/v1/events", tenant.eventOf(BAD))).status).toBe(400);
  expect(await publishing()).toEqual([]);
  reknock.clock.at += 10 * SECOND;
  expect(await publishing()).toEqual(['"Y#settings', '"Y#types']);

  await put("payment.settled", { schema: PAYMENT });
  expect(await publishing()).toEqual(['"Y#settings']);
  expect(await publishing()).toEqual([]);
});

test.each(["api", "ingest"])("a cold start of %s does not load the validator", (name) => {
  const read = (file) => readFileSync(`dist/functions/${name}/${file}`, "utf8");
  const loaded = new Set(["./index.mjs"]);
  for (const file of loaded)
    for (const [, imported] of read(file).matchAll(/(?:from|import) ?"(\.\/[^"]+\.mjs)"/g))
      loaded.add(imported);
  const code = [...loaded].map(read).join("");
  expect(["breachesOf", "Ajv2020", "RE2JS"].filter((word) => code.includes(word))).toEqual(["breachesOf"]);
});
