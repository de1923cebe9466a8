import { expect, test } from "vitest";
import { nearestPattern } from "../../functions/catalogue/nearest.ts";
import { DAY, startReknock } from "../support/reknock.ts";
import { EXAMPLE, SETTLED, startCatalogue } from "./support.ts";

test.each([
  ["payment.setled", "payment.settled"],
  ["PAYMENT_SETTLED", "payment.settled"],
  ["paymnet.*", "payment.*"],
  ["*.craeted", "*.created"],
  ["payment", "payment.*"],
  ["orders", "Orders/*"],
  ["orders.paid", "Orders/paid"],
  ["zebra", undefined],
])("the nearest to %s is %s", (pattern, nearest) => {
  expect(nearestPattern(pattern, ["payment.created", "payment.settled", "Orders/paid"])).toBe(nearest);
});

test("a new pattern that matches nothing is saved with a warning, or refused if the catalogue is complete", async () => {
  const { reknock, admin, tenant, receiver, put } = await startCatalogue();
  const event_types = ["PAYMENT.*", "payment.setled"];
  expect((await tenant.subscribe(receiver, { event_types })).warnings).toBeUndefined();
  await put("payment.settled");
  const { warnings, path } = await tenant.subscribe(receiver, { event_types, external_id: "a" });
  const message = "is payment.setled, which matches no type in the catalogue; did you mean payment.settled?";
  expect(warnings).toEqual([
    { field: "event_types.1", message, pattern: "payment.setled", suggestion: "payment.settled" },
  ]);
  const more = { event_types: [...event_types, "zebra"] };
  for (const query of ["?dry_run=true", ""])
    expect((await tenant.patch(path + query, more)).body.warnings).toMatchObject([
      { pattern: "zebra", suggestion: null },
    ]);

  await admin.put("/v1/catalogue", { complete: true });
  const create = (fields) =>
    tenant.post("/v1/webhook-subscriptions", { url: receiver.url, event_types, ...fields });
  expect((await create({})).body.errors).toEqual([{ field: "event_types.1", message }]);
  expect((await tenant.patch(path, { event_types: ["new"] })).status).toBe(400);
  expect((await create({ external_id: "a" })).status).toBe(200);
  const platform = await reknock.tenant("_platform");
  expect((await platform.subscribe(receiver, { event_types: ["reknock.*"] })).warnings).toBeUndefined();

  await (await startReknock({ sharing: reknock })).admin.put("/v1/event-types/new", { description: "" });
  expect((await tenant.patch(path, { event_types: ["new"] })).status).toBe(200);
});

test("an example goes only to a subscription that accepts them, past its filters, as it was written", async () => {
  const { tenant, receiver, subscription, put } = await startCatalogue({
    subscription: { event_types: ["other"], filter: { currency: ["USD"] } },
  });
  await put("payment.settled", SETTLED);
  await put("bare");
  const send = (event_type) => tenant.post(`${subscription.path}/test`, { event_type });
  expect((await send("payment.settled")).body.code).toBe("OWB0000131");
  await tenant.patch(subscription.path, { accepts_examples: true });
  expect([(await send("none")).status, (await send("bare")).status]).toEqual([404, 400]);
  expect(receiver.events).toEqual([]);
  const sent = await send("PAYMENT.settled");
  expect(sent.body).toMatchObject({ status: "sent", event_type: "payment.settled", is_example: true });
  expect(receiver.events.map(({ id }) => id)).toEqual([expect.stringMatching(/^test_/)]);
  expect(String(receiver.events[0].body)).toContain(`"event_data":${EXAMPLE}}`);
  await tenant.patch(subscription.path, { accepts_examples: false });
  expect((await tenant.post(`/v1/webhooks/${sent.body.webhook_key}/replay`)).body.code).toBe("OWB0000131");
});

test("an example that is refused is not retried, outstanding or recovered, and leaves the endpoint healthy", async () => {
  const { reknock, tenant, receiver, subscription, put } = await startCatalogue({
    subscription: { accepts_examples: true },
  });
  await put("payment.settled", SETTLED);
  receiver.answerWith(410);
  expect(
    (await tenant.post(`${subscription.path}/test`, { event_type: "payment.settled" })).body.status,
  ).toBe("failed");
  expect((await tenant.get(subscription.path)).body).toMatchObject({ status: "ACTIVE", failing_since: null });
  await tenant.post(`${subscription.path}/recover`);
  await reknock.advance(DAY);
  expect(receiver.requests).toHaveLength(1);
  expect([await tenant.count(), await tenant.count("outstanding=true")]).toEqual([1, 0]);
});

test("a poll subscription is handed an example", async () => {
  const { reknock, tenant, put } = await startCatalogue();
  await put("payment.settled", SETTLED);
  const { path } = await tenant.subscribe({}, { type: "poll", verify: undefined, accepts_examples: true });
  expect((await tenant.post(`${path}/test`, { event_type: "payment.settled" })).status).toBe(201);
  await reknock.advance(2000);
  expect(await tenant.count("outstanding=true")).toBe(0);
  expect((await tenant.post(`${path}/poll`)).body.data).toMatchObject([
    { body: expect.stringContaining(EXAMPLE) },
  ]);
});

test("a filter preview says what a publish of the example would do, and why", async () => {
  const { tenant, put } = await startCatalogue();
  await put("payment.settled", SETTLED);
  const preview = async (fields) =>
    (await tenant.post("/v1/filter-previews", { event_type: "payment.settled", ...fields })).body;
  expect(await preview({ filter: { amount: "9007199254740993" } })).toMatchObject({ matches: true });
  expect(await preview({ event_types: ["*.created"] })).toEqual({
    matches: false,
    type_matches: false,
    paths: [],
  });
  expect(
    await preview({ filter: { fee: [{ numeric: [">", 1] }], currency: "USD", curency: "BRL" } }),
  ).toEqual({
    matches: false,
    type_matches: true,
    paths: [
      { path: "fee", matches: true, present: true },
      { path: "currency", matches: false, present: true },
      { path: "curency", matches: false, present: false },
    ],
  });
});
