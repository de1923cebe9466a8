import { expect, test } from "vitest";
import { DAY, SECOND } from "../support/reknock.ts";
import { startDesk } from "./scene.ts";

const idsIn = ({ body }) => body.data.map(({ tenant_key, event_id }) => `${tenant_key} ${event_id}`);

test("a reference finds its events in one tenant or in all, newest first, as typed", async () => {
  const { reknock, admin, tenant } = await startDesk();
  const other = await reknock.tenant("other");
  await tenant.publish({ event_id: "a#1", references: ["Pay_81", "order 7"] });
  await other.publish({ event_id: "b", references: ["Pay_81"] });
  await tenant.publish({ event_id: "c", references: [" Pay_81 ", 42] });
  await tenant.publish({ event_id: "d", references: ["Pay_8"] });

  expect(idsIn(await admin.get("/v1/events?reference=%20pay_81"))).toEqual(["acme c", "other b", "acme a#1"]);
  expect(idsIn(await tenant.get("/v1/events?reference=Pay_81"))).toEqual(["acme c", "acme a#1"]);
  expect((await tenant.get("/v1/events?reference=42")).body).toMatchObject({
    data: [{ references: ["Pay_81", "42"], webhooks: [{ status: "sent" }], erased_at: null }],
    pagination: { next_cursor: null },
  });
  const first = await admin.get("/v1/events?reference=Pay_81&page_size=2");
  const rest = await admin.get(
    `/v1/events?reference=Pay_81&page_size=2&cursor=${first.body.pagination.next_cursor}`,
  );
  expect([idsIn(rest), rest.body.pagination.next_cursor]).toEqual([["acme a#1"], null]);

  await admin.delete("/v1/tenants/other");
  expect(idsIn(await admin.get("/v1/events?reference=Pay_81"))).toEqual(["acme c", "acme a#1"]);
  await reknock.advance(31 * DAY);
  expect(idsIn(await admin.get("/v1/events?reference=Pay_81"))).toEqual([]);
});

test("a repeated publish lists an event once, also if the first failed before it was listed", async () => {
  const { reknock, admin, tenant } = await startDesk();
  const event = { event_id: "a", references: ["r"] };
  const mend = reknock.aws.breakWhen(({ input }) => input.Item?.pk.S.startsWith("X#"));
  expect((await admin.post("/v1/events", tenant.eventOf(event))).status).toBeGreaterThanOrEqual(500);
  mend();
  for (const _ of [1, 2]) {
    await reknock.advance(SECOND);
    await tenant.publish(event);
  }
  expect((await tenant.get("/v1/events?reference=r")).body.data).toMatchObject([
    { webhooks: [{ status: "sent" }] },
  ]);
});

test("events that matched nothing are listed until a replay gives them a webhook", async () => {
  const { tenant, subscription } = await startDesk({ subscription: { event_types: ["payment.*"] } });
  await tenant.publish({ event_id: "a" });
  await tenant.publish({ event_id: "b", event_type: "refund.made" });
  expect(idsIn(await tenant.get("/v1/events?unmatched=true"))).toEqual(["acme b"]);
  expect(idsIn(await tenant.get("/v1/events?event_id=b"))).toEqual(["acme b"]);
  expect(idsIn(await tenant.get("/v1/events?event_id=nothing"))).toEqual([]);
  await tenant.patch(subscription.path, { event_types: ["*"] });
  await tenant.post("/v1/events/b/replay");
  expect(idsIn(await tenant.get("/v1/events?unmatched=true"))).toEqual([]);
});

test("a search needs one criterion, and references keep to their limits", async () => {
  const { admin, tenant } = await startDesk();
  for (const query of ["", "unmatched=false", "reference=a&event_id=b"])
    expect((await tenant.get(`/v1/events?${query}`)).status).toBe(400);
  expect((await admin.get("/v1/events?event_id=a")).body.errors).toMatchObject([{ field: "tenant_key" }]);
  for (const references of [["1", "2", "3", "4", "5", "6"], [""], ["x".repeat(129)], [1.5], "a"])
    expect((await admin.post("/v1/events", tenant.eventOf({ references }))).status).toBe(400);
});

test("a reference that is an integer keeps its digits", async () => {
  const { admin, tenant } = await startDesk();
  await admin.post(
    "/v1/events",
    JSON.stringify(tenant.eventOf({ event_id: "a", references: [0] })).replace("[0]", "[9007199254740993]"),
  );
  expect(idsIn(await tenant.get("/v1/events?reference=9007199254740993"))).toEqual(["acme a"]);
});
