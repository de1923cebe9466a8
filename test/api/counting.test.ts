import { expect, test } from "vitest";
import { itemsOf } from "../../local/statements.ts";
import { rowsRead } from "../support/aws-calls.ts";
import { MINUTE, SECOND, startReknock, startScene } from "../support/reknock.ts";

const talliesIn = ({ aws }) => aws.calls.filter(({ input }) => input.Item?.pk.S.startsWith("C#"));

test("however many rows are recent or held, an empty page by status or time reads few, and its total is 0", async () => {
  const { reknock, tenant, subscription } = await startScene();
  await tenant.publishMany(400);
  await tenant.patch(subscription.path, { status: "DISABLED" });
  await tenant.publishMany(400);
  const later = new Date(reknock.clock.at + SECOND).toISOString();
  for (const query of ["status=failed", "status=pending_shipment", `created_after=${later}`]) {
    expect(await rowsRead(reknock, tenant, `/v1/webhooks?${query}`), query).toBeLessThan(10);
    expect(await tenant.count(query)).toBe(0);
  }
  await reknock.advance(4 * MINUTE);
  expect(await rowsRead(reknock, tenant, "/v1/webhooks?status=failed")).toBeLessThan(10);
});

test("the dead letters of a subscription that has just been deleted are listed and counted", async () => {
  const { tenant, subscription } = await startScene({
    answer: () => 422,
    subscription: { retry_policy: [] },
  });
  await tenant.publishMany(3);
  await tenant.delete(subscription.path);
  expect(await tenant.list("status=failed")).toMatchObject({
    data: [{}, {}, {}],
    pagination: { total_rows: 3 },
  });
});

test("without totals a page reads about what it shows, and numbered pages still work", async () => {
  const { reknock, tenant } = await startScene();
  await tenant.publishMany(600, (index) => ({ event_id: `e${index}` }));
  const query = "page_size=10&include_data=false&include_totals=false";
  expect(await rowsRead(reknock, tenant, `/v1/webhooks?${query}`)).toBeLessThan(80);
  const { data, pagination } = await tenant.list(`${query}&page=3`);
  expect(data[0].event_id).toBe("e579");
  expect(pagination).toMatchObject({ current_page: 3, next_page: 4, total_rows: null, total_pages: null });
});

test("a rare type is found by its ids, without reading what lies between", async () => {
  const { reknock, tenant } = await startScene();
  await tenant.publishMany(1500, (index) =>
    index % 300 === 7 ? { event_type: "rare", event_id: `r${index}` } : {},
  );
  await reknock.advance(4 * MINUTE);
  const query = "event_type=rare&include_data=false";
  expect(await rowsRead(reknock, tenant, `/v1/webhooks?${query}`)).toBeLessThan(20);
  expect((await tenant.list(query)).data.map(({ event_id }) => event_id)).toEqual([
    "r1207",
    "r907",
    "r607",
    "r307",
    "r7",
  ]);
});

test("recent rows that were read for a total are not read again for a rare type's page", async () => {
  const { reknock, tenant } = await startScene();
  await tenant.publishMany(600, (index) =>
    index % 300 === 7 ? { event_type: "rare", event_id: `r${index}` } : {},
  );
  const query = "event_type=rare&include_data=false";
  expect(await rowsRead(reknock, tenant, `/v1/webhooks?${query}`)).toBeLessThan(620);
  expect(await tenant.list(query)).toMatchObject({
    data: [{ event_id: "r307" }, { event_id: "r7" }],
    pagination: { total_rows: 2 },
  });
});

test("a total by status has only a few stretches of a backlog in hand at once", async () => {
  const { reknock, tenant, subscription } = await startScene();
  await tenant.patch(subscription.path, { status: "DISABLED" });
  await tenant.publishMany(1300);
  await reknock.advance(2 * MINUTE);
  await tenant.count();
  await reknock.advance();
  const reading = [];
  let most = 0;
  reknock.aws.intercept = async ({ input }, send) => {
    if (input.IndexName !== "state") return send();
    const [, stretch] = input.ExpressionAttributeValues[":from"].S.split("#");
    reading.push(stretch);
    most = Math.max(most, new Set(reading).size);
    return send().finally(() => reading.splice(reading.indexOf(stretch), 1));
  };
  expect(await tenant.count("status=on_queue")).toBe(1300);
  expect(most).toBeGreaterThan(1);
  expect(most).toBeLessThanOrEqual(3);
});

test("a reader stores no tally, and asks the worker to when it has had many rows to count", async () => {
  const { reknock, tenant } = await startScene();
  await tenant.publishMany(600);
  reknock.dropTimers();
  await reknock.advance(2 * MINUTE);
  reknock.aws.reset();
  expect(await tenant.count()).toBe(600);
  expect(reknock.aws.calls.flatMap(({ input }) => itemsOf(input))).toEqual([]);
  await reknock.advance();
  expect(talliesIn(reknock).map(({ from }) => from)).toEqual(["worker", "worker", "worker"]);
  expect(await rowsRead(reknock, tenant, "/v1/stats")).toBeLessThan(10);
});

test("a quiet tenant that nobody looks at is counted now and then, whichever process serves it", async () => {
  const { reknock, publishOne } = await startScene();
  await reknock.advance(4095 - (reknock.clock.at % 4096));
  await publishOne();
  await reknock.advance(3 * MINUTE);
  expect(talliesIn(reknock)).toHaveLength(1);
});

test("a high-volume tenant is spread over 32 shards, lists whole, and stays so", async () => {
  const reknock = await startReknock();
  const put = (key, body) => reknock.admin.put(`/v1/tenants/${key}`, body);
  expect((await put("big", { high_volume: true })).body.high_volume).toBe(true);
  const tenant = await reknock.tenant("big");
  await tenant.subscribe(await reknock.receiver());
  await tenant.publishMany(700, (index) => ({ event_id: `e${index}` }));
  const partitions = new Set(reknock.aws.calls.flatMap(({ input }) => itemsOf(input)).map(({ pk }) => pk.S));
  expect(["W#", "E#"].map((kind) => [...partitions].filter((pk) => pk.startsWith(kind)).length)).toEqual([
    32, 32,
  ]);
  await reknock.advance(4 * MINUTE);
  expect(await tenant.list("page=7&page_size=100")).toMatchObject({
    data: Array.from({ length: 100 }, (_, index) => ({ event_id: `e${99 - index}` })),
    pagination: { total_rows: 700 },
  });

  await put("small");
  for (const [key, high_volume] of [
    ["big", false],
    ["small", true],
  ])
    expect((await put(key, { high_volume })).body.errors).toMatchObject([{ field: "high_volume" }]);
  expect((await put("big", { name: "Big" })).body).toMatchObject({ name: "Big", high_volume: true });
});
