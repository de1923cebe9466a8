import { randomBytes } from "node:crypto";
import { describe, expect, test } from "vitest";
import { deleteExpired } from "../../local/table.ts";
import { rowsRead } from "../support/aws-calls.ts";
import { DAY, HOUR, MINUTE, SECOND, startScene } from "../support/reknock.ts";

const iso = (at) => new Date(at).toISOString().slice(0, 19);
const idsOf = ({ data }) => data.map(({ event_id }) => event_id);

test("pages are newest first, with exact totals", async () => {
  const { tenant } = await startScene();
  expect((await tenant.list()).pagination).toEqual({
    current_page: 1,
    next_page: null,
    rows_per_page: 100,
    total_pages: 0,
    total_rows: 0,
    next_cursor: null,
  });
  await tenant.publishMany(5, (index) => ({ event_id: `e${index}` }));
  const pages = await Promise.all([1, 2, 3, 4].map((page) => tenant.list(`page_size=2&page=${page}`)));
  expect(pages.map(idsOf)).toEqual([["e4", "e3"], ["e2", "e1"], ["e0"], []]);
  expect(pages.map(({ pagination }) => pagination.next_page)).toEqual([2, 3, null, null]);
  expect(pages[1].pagination).toMatchObject({
    current_page: 2,
    rows_per_page: 2,
    total_pages: 3,
    total_rows: 5,
  });
  expect((await tenant.list("include_data=false")).data[0]).not.toHaveProperty("webhook_data");
});

test("a cursor keeps its filters, has no totals, and is not shifted by new events", async () => {
  const { tenant } = await startScene();
  await tenant.publishMany(8, (index) => ({ event_id: `e${index}`, event_type: index % 2 ? "odd" : "even" }));
  const cursor = (await tenant.list("event_type=odd&page_size=2")).pagination.next_cursor;
  await tenant.publishMany(3, () => ({ event_type: "odd" }));
  for (const query of [`cursor=${cursor}`, `cursor=${cursor}&event_type=odd&page_size=2`]) {
    const page = await tenant.list(query);
    expect([idsOf(page), page.pagination.total_rows, page.pagination.next_cursor]).toEqual([
      ["e3", "e1"],
      null,
      null,
    ]);
  }
  expect((await tenant.get(`/v1/webhooks?cursor=${cursor}&event_type=even`)).body.errors).toMatchObject([
    { field: "event_type" },
  ]);
});

test("a page too large for Lambda names a size that fits, or is cut short under a cursor", async () => {
  const { tenant } = await startScene();
  for (let index = 0; index < 32; index++)
    await tenant.publish({ event_data: randomBytes(196_000).toString("base64") });
  const fits = /page_size=(\d+)/.exec((await tenant.get("/v1/webhooks")).body.description)[1];
  expect((await tenant.list(`page_size=${fits}`)).data).toHaveLength(Number(fits));
  const { next_cursor } = (await tenant.list("page_size=1")).pagination;
  const cut = await tenant.get(`/v1/webhooks?page_size=100&cursor=${next_cursor}`);
  const rest = await tenant.list(`cursor=${cut.body.pagination.next_cursor}`);
  expect([cut.headers.get("content-encoding"), cut.body.data.length + rest.data.length]).toEqual([
    "gzip",
    31,
  ]);
});

describe("a long history", () => {
  test("gives the same lists and stats from tallies as from its rows, as statuses change and rows expire", async () => {
    const verdicts = { ok: () => 200, dead: () => 400, late: ({ attempt }) => (attempt === 1 ? 500 : 200) };
    const { reknock, tenant, receiver, subscription } = await startScene({
      answer: (request) => (request.isPing ? 200 : verdicts[request.id.split("-")[0]](request)),
      subscription: { retry_policy: [6 * 3600], catch_up: false },
    });
    const second = await tenant.subscribe(receiver, {
      event_types: ["rare"],
      retry_policy: [6 * 3600],
      catch_up: false,
    });
    const rows = [];
    for (let hour = 0; hour < 4; hour++) {
      const fieldsOf = (index) => ({
        event_id: `${index % 41 === 0 ? "dead" : index % 37 === 0 ? "late" : "ok"}-${hour}-${index}`,
        event_type: index % 101 === 0 ? "rare" : "common",
      });
      rows.unshift(
        ...(await tenant.publishMany(400, fieldsOf)).flatMap(({ webhooks }) => webhooks).reverse(),
      );
      await reknock.advance(HOUR);
    }
    const middle = rows[600].created_at;

    async function check(statusOf, visible = () => true) {
      const all = rows.filter(visible).map((row) => ({ ...row, status: statusOf(row) }));
      const filters = [
        {},
        { status: "sent" },
        { status: "failed" },
        { status: "pending_shipment" },
        { event_type: "rare" },
        { subscription_key: second.subscription_key, status: "sent" },
      ];
      for (const filter of filters) {
        for (const [range, within] of [
          [{}, () => true],
          [{ created_after: middle }, (row) => row.created_at >= middle],
          [{ created_before: middle }, (row) => row.created_at <= middle],
        ]) {
          const expected = all.filter(
            (row) => within(row) && Object.entries(filter).every(([name, value]) => row[name] === value),
          );
          const query = new URLSearchParams({ ...filter, ...range, page_size: 7, include_data: false });
          const page = Math.max(1, Math.floor(expected.length / 9));
          const listed = await tenant.list(`${query}&page=${page}`);
          const keysOf = (webhooks) => webhooks.map(({ webhook_key }) => webhook_key);
          expect([listed.pagination.total_rows, keysOf(listed.data)], String(query)).toEqual([
            expected.length,
            keysOf(expected.slice(7 * page - 7, 7 * page)),
          ]);
          const { next_cursor } = listed.pagination;
          const next = next_cursor ? (await tenant.list(`cursor=${next_cursor}`)).data : [];
          expect(keysOf(next), String(query)).toEqual(keysOf(expected.slice(7 * page, 7 * page + 7)));
        }
      }
      const { data } = (await tenant.get(`/v1/stats?subscription_key=${subscription.subscription_key}`)).body;
      const hours = {};
      for (const row of all
        .filter(({ subscription_key }) => subscription_key === subscription.subscription_key)
        .reverse()) {
        const hour = `${row.created_at.slice(0, 13)}:00:00`;
        hours[hour] ??= { hour, sent: 0, failed: 0, pending_shipment: 0, on_queue: 0 };
        hours[hour][row.status]++;
      }
      expect(data).toEqual(Object.values(hours));
    }

    const finalStatus = ({ event_id }) => (event_id.startsWith("dead") ? "failed" : "sent");
    await check((row) => row.status);
    await reknock.advance(6 * HOUR);
    await check(finalStatus);
    await reknock.advance();
    await check(finalStatus);
    await reknock.advance(Date.parse(`${middle}Z`) + 30 * DAY - SECOND - reknock.clock.at);
    await check(finalStatus, (row) => row.created_at >= middle);
  });

  test("of ten times the length costs at most twice the reading", async () => {
    const { reknock, tenant } = await startScene();
    async function measure() {
      await reknock.advance(3 * MINUTE);
      return [await rowsRead(reknock, tenant, "/v1/webhooks"), await rowsRead(reknock, tenant, "/v1/stats")];
    }
    await tenant.publishMany(850);
    const short = await measure();
    await tenant.publishMany(7650 + 350);
    const long = await measure();
    expect(await tenant.count()).toBe(8850);
    expect(long[0]).toBeLessThan(2 * short[0]);
    expect(long[1]).toBeLessThanOrEqual(2 * short[1]);
    expect((await tenant.list("page=80")).data).toHaveLength(100);
  }, 240_000);
});

test("history ends with its retention, but an open webhook never expires", async () => {
  const { reknock, tenant, receiver, publishOne } = await startScene({
    settings: { retentionDays: 1 },
    answer: ({ id }) => (id === "open" ? 500 : 200),
    subscription: { retry_policy: [6 * 86_400] },
  });
  const open = await publishOne({ event_id: "open" });
  const sent = await publishOne({ event_id: "sent" });
  await reknock.advance(DAY - SECOND);
  expect(await tenant.count(`created_before=${iso(reknock.clock.at)}`)).toBe(2);
  await reknock.advance(SECOND);
  expect(idsOf(await tenant.list())).toEqual(["open"]);
  for (const path of [`/v1/webhooks/${sent.webhook_key}`, "/v1/events/sent"])
    expect((await tenant.get(path)).status).toBe(404);

  await reknock.advance(4 * DAY);
  await deleteExpired(reknock.dynamodb, reknock.env.REKNOCK_TABLE, reknock.clock.at);
  receiver.answerWith(200);
  await reknock.advance(DAY + HOUR);
  expect(await tenant.webhook(open)).toMatchObject({
    status: "sent",
    webhook_data: { event_data: { n: 1 } },
  });
  expect(await tenant.attempts(open)).toHaveLength(2);
  expect(
    (await reknock.admin.post("/v1/events", tenant.eventOf({ event_id: "sent", event_data: 2 }))).status,
  ).toBe(201);
});
