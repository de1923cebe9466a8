import { randomUUID } from "node:crypto";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { putItems, readSample } from "../format/sample.ts";
import { MINUTE, SECOND, startReknock } from "../support/reknock.ts";
import { SUBSCRIPTIONS } from "./support.ts";

async function pagesOf({ admin }, query) {
  const rows = [];
  for (let cursor = ""; cursor !== null; ) {
    const { body } = await admin.get(`${SUBSCRIPTIONS}?${query}${cursor && `&cursor=${cursor}`}`);
    rows.push(...body.data);
    cursor = body.pagination.next_cursor;
  }
  return rows;
}

const namesIn = async (reknock, query) => (await pagesOf(reknock, query)).map(({ tenant_key }) => tenant_key);

test("every tenant's failing endpoints are listed worst first, until they work, are disabled or are gone", async () => {
  const reknock = await startReknock();
  const scenes = {};
  async function add(name, status, { events = 1, ...fields } = {}) {
    const [tenant, receiver] = [await reknock.tenant(name), await reknock.receiver(() => status)];
    const { path } = await tenant.subscribe(receiver, { retry_policy: [3600], ...fields });
    await tenant.publishMany(events);
    await reknock.advance(SECOND);
    scenes[name] = { tenant, receiver, path };
  }
  await add("pending", 401, { verify: true, events: 0 });
  await add("older", 500, { events: 2 });
  await add("newer", 500);
  await add("down", 500, { events: 25 });
  await add("healthy", 200);
  await add("picky", 422);
  scenes.picky.receiver.answerWith(200);
  await reknock.advance(2 * MINUTE);
  await add("error", 410);

  const worstFirst = ["error", "down", "older", "newer", "pending"];
  const rows = await pagesOf(reknock, "failing=true");
  expect(rows.map(({ tenant_key }) => tenant_key)).toEqual(worstFirst);
  expect(rows.map(({ waiting }) => waiting)).toEqual([1, 25, 2, 1, 0]);
  expect(await namesIn(reknock, "failing=true&page_size=2")).toEqual(worstFirst);
  expect(await namesIn(reknock, "status=ACTIVE&page_size=2")).toEqual([
    "down",
    "healthy",
    "newer",
    "older",
    "picky",
  ]);
  const own = async (name) => (await scenes[name].tenant.get(`${SUBSCRIPTIONS}?failing=true`)).body.data;
  expect([await own("down"), await own("healthy")]).toEqual([[rows[1]], []]);
  expect((await reknock.admin.get(`${SUBSCRIPTIONS}?failing=true&cursor=YWJj`)).status).toBe(400);

  scenes.older.receiver.answerWith(200);
  await scenes.older.tenant.publish();
  await scenes.newer.tenant.patch(scenes.newer.path, { status: "DISABLED" });
  await scenes.pending.tenant.delete(scenes.pending.path);
  await reknock.admin.delete("/v1/tenants/down");
  expect(await namesIn(reknock, "failing=true")).toEqual(["error"]);
});

test("one with work in its outbox is listed, and the sweep still finds that work", async () => {
  const reknock = await startReknock();
  const [platform, receiver] = [await reknock.receiver(), await reknock.receiver(() => 410)];
  await (await reknock.tenant("_platform")).subscribe(platform);
  const tenant = await reknock.tenant();
  await tenant.subscribe(receiver);
  await tenant.publish();
  reknock.dropTimers();
  expect(await namesIn(reknock, "failing=true")).toEqual(["acme"]);
  await reknock.advance(MINUTE);
  await reknock.sweep();
  expect(reknock.logs.find((line) => line.OldestOverdueSeconds)?.OldestOverdueSeconds).toBe(60);
  expect(platform.events.map(({ body }) => JSON.parse(body).event_data.status)).toContain("ERROR");
  expect(await namesIn(reknock, "failing=true")).toEqual(["acme"]);
});

/** A table as format 1 left it, with one tenant and a copy of one of its subscriptions for each of `rows`. */
async function startUpgraded(rows) {
  const { items, known } = readSample(fileURLToPath(new URL("../format/samples/1", import.meta.url)));
  const reknock = await startReknock();
  reknock.clock.at = known.at;
  const tenant = items.find(({ pk }) => pk.S === "T#acme");
  const { dueAt, due_pk, ...model } = items.find(
    (item) => item.url && item.status?.S === "ACTIVE" && item.tenantKey.S === "acme",
  );
  const copies = rows.flatMap(({ status = "ACTIVE", failing, keyEnd = "" }, index) => {
    const [name, space] = [`t${String(index).padStart(3, "0")}`, `space${index}`];
    const key = randomUUID().slice(0, 36 - keyEnd.length) + keyEnd;
    const route = { M: { subscriptionKey: { S: key }, eventTypes: { L: [{ S: "*" }] } } };
    const text = (fields) => Object.fromEntries(Object.entries(fields).map(([field, S]) => [field, { S }]));
    const health = {
      timeouts: { N: "0" },
      ...(failing && { failingSince: { N: String(known.at - MINUTE) } }),
    };
    return [
      { ...tenant, ...text({ pk: `T#${name}`, key: name, space, state_sk: name }), routes: { L: [route] } },
      {
        ...model,
        ...text({ pk: `S#${space}`, sk: key, key, space, tenantKey: name, status }),
        ...text({ state_pk: `subscriptions#${status}`, state_sk: `${name}#${key}` }),
        health: { M: health },
        chores: { L: [] },
      },
    ];
  });
  await putItems(reknock, copies);
  return reknock;
}

test("those that format 1 left failing are on the first page asked for", async () => {
  const reknock = await startUpgraded([
    {},
    { status: "PENDING" },
    { failing: true },
    {},
    { status: "ERROR" },
    { status: "DISABLED", failing: true },
  ]);
  expect(await namesIn(reknock, "failing=true")).toEqual(["t004", "t002", "t001"]);
  expect(await namesIn(reknock, "status=ACTIVE&page_size=1")).toEqual(["t000", "t002", "t003"]);
});

test("paging loses none of those that have the same rank", async () => {
  const reknock = await startUpgraded(Array(12).fill({ failing: true, keyEnd: "00000" }));
  const names = await namesIn(reknock, "failing=true&page_size=5");
  expect([names.length, new Set(names).size]).toEqual([12, 12]);
});

test("a page reads as much of 6 failing tenants as of 60", async () => {
  const costs = [];
  for (const count of [6, 60]) {
    const rows = Array.from({ length: count }, (_, n) => ({
      failing: true,
      keyEnd: (4 * n).toString(16).padStart(5, "0"),
    }));
    const reknock = await startUpgraded(rows);
    await reknock.admin.get(`${SUBSCRIPTIONS}?failing=true&page_size=2`);
    reknock.aws.reset();
    await reknock.admin.get(`${SUBSCRIPTIONS}?failing=true&page_size=2`);
    costs.push(reknock.aws.calls.map(({ operation, input }) => `${operation} ${input.Limit}`).sort());
  }
  expect(costs[1]).toEqual(costs[0]);
});
