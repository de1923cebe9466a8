import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { EXAMPLE, PAYMENT, pathOf, SETTLED, startCatalogue } from "./support.ts";

const writesOf = ({ aws }) => aws.calls.filter(({ operation }) => /Put|Write|Delete|Update/.test(operation));

test("a type is saved, read in any letter case with its example's own text, replaced and deleted", async () => {
  const { reknock, admin, tenant, put } = await startCatalogue();
  expect((await admin.put(`${pathOf("Payment/Settled")}&dry_run=true`, SETTLED)).body.result).toBe("created");
  expect((await tenant.get("/v1/event-types")).body.data).toEqual([]);
  expect((await put("Payment/Settled", SETTLED)).status).toBe(201);
  const got = await tenant.get(pathOf("payment/SETTLED"));
  expect(got.body).toMatchObject({ event_type: "Payment/Settled", schema: PAYMENT, enforce: false });
  expect(got.text).toContain(`"example":${EXAMPLE}`);

  reknock.aws.reset();
  expect((await put("Payment/Settled", SETTLED)).body.result).toBe("unchanged");
  expect(writesOf(reknock)).toEqual([]);
  const changed = await put("payment/settled", { deprecated: true });
  expect([changed.status, changed.body]).toMatchObject([
    200,
    { result: "updated", schema: null, example: null },
  ]);
  expect((await tenant.get("/v1/event-types")).body.data).toMatchObject([
    { deprecated: true, has_schema: false },
  ]);
  expect((await admin.delete(pathOf("PAYMENT/settled"))).status).toBe(204);
  expect((await admin.delete(pathOf("payment/settled"))).body.code).toBe("OWB0000130");
  expect(
    reknock.logs.map(({ action }) => action).filter((action) => action?.startsWith("event_type")),
  ).toEqual(["event_type.created", "event_type.updated", "event_type.deleted"]);
});

test("the list is paged in order, and searched", async () => {
  const { tenant, put } = await startCatalogue();
  for (const name of ["b", "A.b", "a", "a-b", "C"]) await put(name, { description: `About ${name} Things` });
  const names = [];
  for (let cursor = ""; cursor !== null; ) {
    const { data, pagination } = (await tenant.get(`/v1/event-types?page_size=2&cursor=${cursor}`)).body;
    names.push(...data.map(({ event_type }) => event_type));
    cursor = pagination.next_cursor;
  }
  expect(names).toEqual(["a", "a-b", "A.b", "b", "C"]);
  expect((await tenant.get("/v1/event-types?search=things+a.B")).body.data).toMatchObject([
    { event_type: "A.b" },
  ]);
});

test("saves at the same moment leave one whole type", async () => {
  const { tenant, put } = await startCatalogue();
  await Promise.all([1, 2, 3, 4].map((n) => put("a", { description: String(n), example: n })));
  const { description, example } = (await tenant.get(pathOf("a"))).body;
  expect(String(example)).toBe(description);
});

test("what is bad or too large is refused by its place, and a schema larger than an item is kept", async () => {
  const { admin, put } = await startCatalogue();
  const refusal = async (body) => {
    const { status, body: answer } = await admin.put(pathOf("a"), { description: "", ...body });
    return `${status} ${answer.errors[0].field}`;
  };
  expect(await refusal({ schema: { properties: { a: { type: "text" } } } })).toBe(
    "400 schema.properties.a.type",
  );
  expect(await refusal({ schema: PAYMENT, example: { amount: "1" } })).toBe("400 example.amount");
  expect(await refusal({ enforce: true })).toBe("400 enforce");
  expect(await refusal({ schema: { title: "x".repeat(1024 * 1024) } })).toBe("413 schema");
  expect(await refusal({ schema: { title: randomBytes(500_000).toString("base64") } })).toBe("413 schema");
  expect((await admin.get(pathOf("a"))).status).toBe(404);
  await put("a", { schema: { title: "x".repeat(1_000_000) } });
  expect((await admin.get(pathOf("a"))).body.schema.title).toHaveLength(1_000_000);
});
