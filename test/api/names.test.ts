import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ReknockClient } from "../../client/index.ts";
import { eventTypes } from "../../functions/api/schemas/routing.ts";
import { matcherFor } from "../../functions/model/routing.ts";
import { keys, partitionsOf } from "../../functions/store/keys.ts";
import { take } from "../../functions/store/streams.ts";
import { Table } from "../../functions/store/table.ts";
import { readTenant } from "../../functions/store/tenants.ts";
import { ADMIN_TOKEN } from "../support/api.ts";
import { HOUR, startReknock, startScene } from "../support/reknock.ts";

const PUNCTUATION = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~";
const IDS = [
  "gid://shop/Order/81",
  ".",
  "..",
  "-",
  "a+b=",
  "a%23",
  "a#",
  "a",
  "~~",
  PUNCTUATION,
  "~".repeat(128),
];
const TENANT_KEYS = ["auth0|5f7c", "ana+test@example.com", "+5511999990000", "org:acme.br", ".", "..", "-"];

const clientOf = ({ url }) => new ReknockClient({ url, token: ADMIN_TOKEN });

async function all(rows) {
  const found = [];
  for await (const row of rows) found.push(row);
  return found;
}

describe("an event's id", () => {
  test("of any punctuation is published once, found, replayed, and erased with its tenant", async () => {
    const { reknock, receiver } = await startScene();
    const client = clientOf(reknock);
    for (const event_id of IDS) {
      const named = { tenant_key: "acme", event_id };
      for (const _ of [1, 2]) await client.publish({ ...named, event_type: "paid", event_data: event_id });
      await client.replayEvent(named);
      const { webhooks, ...event } = await client.getEvent(named);
      expect([event.event_id, event.event_data, ...webhooks.map((one) => one.event_id)]).toEqual(
        Array(4).fill(event_id),
      );
    }
    expect(receiver.events).toHaveLength(2 * IDS.length);

    const table = new Table(reknock.runtimes.api.aws.dynamodb, reknock.storage.tableName, reknock.clock);
    const { id } = await readTenant(table, "acme");
    await client.deleteTenant({ tenant_key: "acme" });
    await reknock.advance(HOUR);
    for (const partition of partitionsOf(id).filter((name) => name.startsWith("E#")))
      expect(await take(table.query({ partition, from: " ", to: "\uffff", pageSize: 100 }))).toEqual([]);
  });

  test("is stored where it was if it needs no escaping, and never among another's replays", () => {
    expect(keys.event("t", "Pay_81:a-b").sk).toBe("Pay_81:a-b");
    const id = fc.string({ unit: fc.constantFrom(..."a#%23~!"), minLength: 1, maxLength: 4 });
    fc.assert(
      fc.property(id, id, (a, b) => {
        const [one, other] = [keys.event("t", a).sk, keys.event("t", b).sk];
        expect([one === other, other.startsWith(`${one}#`), one < "~"]).toEqual([a === b, false, true]);
      }),
      { seed: 20270102, numRuns: 2000 },
    );
  });

  test("that is a JSON integer keeps every digit, by itself, in a batch and from the queue", async () => {
    const { reknock, tenant } = await startScene();
    const event = (id) => `{"tenant_key":"acme","event_id": ${id} ,"event_type":"paid","event_data":1}`;
    const ids = ["0", "-7", "9007199254740992", "9007199254740993", "9".repeat(128)];
    for (const id of ids) {
      const { status, body } = await reknock.admin.post("/v1/events", event(id));
      expect([status, body.event_id]).toEqual([201, id]);
    }
    expect((await reknock.admin.post("/v1/events", event('"9007199254740993"'))).status).toBe(200);

    const batch = ["18446744073709551615", "1.0", "1e3", "9".repeat(400)];
    const { results } = (await reknock.admin.post("/v1/events/batch", `[${batch.map(event)}]`)).body;
    expect(results.map(({ event_id, error }) => event_id ?? error.errors[0].message)).toEqual([
      batch[0],
      expect.stringContaining("no fraction or exponent"),
      expect.stringContaining("no fraction or exponent"),
      expect.stringContaining("must be 1-128"),
    ]);

    reknock.standIns.queues.ingest.send(event("18446744073709551617"), 0, {});
    await reknock.advance();
    expect((await tenant.get("/v1/events/18446744073709551617")).status).toBe(200);
  });

  test("is refused by the client if JavaScript has rounded it", async () => {
    const client = clientOf((await startScene()).reknock);
    const event = { tenant_key: "acme", event_type: "paid", event_data: 1 };
    await expect(client.publish({ ...event, event_id: 2 ** 53 })).rejects.toThrow("not an exact integer");
    expect((await client.publish({ ...event, event_id: 81 })).event_id).toBe("81");
    expect((await client.publish({ ...event, event_id: 2n ** 64n })).event_id).toBe("18446744073709551616");
  });

  test("in the query counts towards an Idempotency-Key as it does in the path", async () => {
    const { tenant, publishOne } = await startScene();
    for (const event_id of ["a", "b"]) await publishOne({ event_id });
    const replay = (path) => tenant.post(path, {}, { headers: { "idempotency-key": "k" } });
    const first = await replay("/v1/events/-/replay?event_id=a");
    expect((await replay("/v1/events/a/replay")).body).toEqual(first.body);
    expect((await replay("/v1/events/-/replay?event_id=b")).body.code).toBe("OWB0000112");
    expect((await tenant.get("/v1/events/a?event_id=b")).status).toBe(400);
  });
});

test("a tenant's key works in paths, queries, cursors, links and headers", async () => {
  const reknock = await startReknock();
  const receiver = await reknock.receiver();
  const client = clientOf(reknock);
  for (const tenant_key of TENANT_KEYS) {
    await client.putTenant({ tenant_key });
    await client.createSubscription({ tenant_key, url: receiver.url, verify: false });
    await client.publish({ tenant_key, event_id: "a+b", event_type: "paid", event_data: 1 });
    const { token } = await client.createPortalLink({ tenant_key });
    // As someone would type it, with nothing escaped.
    const typed = await reknock.admin.get(`/v1/events/-?event_id=a+b&tenant_key=${tenant_key}`, { token });
    expect(typed.body).toMatchObject({ tenant_key, event_id: "a+b" });
  }
  expect(receiver.events.map(({ headers }) => headers["reknock-tenant"])).toEqual(TENANT_KEYS);
  for (const rows of [
    client.tenants({ page_size: 1 }),
    client.subscriptions({ status: "ACTIVE", page_size: 1 }),
  ])
    expect((await all(rows)).map(({ tenant_key }) => tenant_key)).toEqual(TENANT_KEYS.toSorted());
  expect((await client.getTenant({ tenant_key: " org:acme.br " })).tenant_key).toBe("org:acme.br");
});

describe("a type with slashes", () => {
  test.for([
    ["orders/create", "Orders/Create", true],
    ["orders/create", "orders.create", false],
    ["*", "orders/create", true],
    ["orders/*", "orders/create", true],
    ["orders / *", "orders/line/item.added", true],
    ["orders/*", "orders", false],
    ["orders/*", "orders.create", false],
    ["*/create", "orders/create", true],
    ["*/create", "orders/line/create", false],
    ["*.created", "billing/invoice.created", true],
    ["billing/*.created", "billing/invoice.created", true],
    ["billing/*.created", "billing/invoice.created.late", false],
  ])("under the pattern %j, %s: %s", ([pattern, type, wanted]) => {
    const message = { id: "a", type, occurredAt: 0, data: Buffer.from("1") };
    expect(matcherFor(message)({ eventTypes: eventTypes.parse([pattern]) })).toBe(wanted);
  });

  test("is delivered, counted and paged", async () => {
    const { reknock, tenant } = await startScene({ subscription: { event_types: ["orders/*"] } });
    await tenant.publishMany(6, (n) => ({
      event_type: ["orders/create", "orders/paid", "carts/create"][n % 3],
    }));
    expect([await tenant.count(), await tenant.count("event_type=orders/create")]).toEqual([4, 2]);
    const query = { tenant_key: "acme", event_type: "orders/paid", page_size: 1 };
    expect(await all(clientOf(reknock).webhooks(query))).toMatchObject([
      { status: "sent" },
      { status: "sent" },
    ]);
  });
});

describe("a search for tenants", () => {
  async function startWith(tenantKeys) {
    const reknock = await startReknock();
    await Promise.all(tenantKeys.map((key) => reknock.admin.put(`/v1/tenants/${key}`)));
    return reknock;
  }

  test("finds the keys that start so in any letter case, in order and in pages", async () => {
    const text = (maxLength) => fc.string({ unit: fc.constantFrom(..."aAbB+|"), minLength: 1, maxLength });
    const tenantKeys = [...new Set(fc.sample(text(4), { seed: 1, numRuns: 90 }))].sort();
    const client = clientOf(await startWith(tenantKeys));
    for (const prefix of new Set(fc.sample(text(3), { seed: 2, numRuns: 30 }))) {
      expect(
        (await all(client.tenants({ prefix, page_size: 4 }))).map(({ tenant_key }) => tenant_key),
      ).toEqual(tenantKeys.filter((key) => key.toLowerCase().startsWith(prefix.toLowerCase())));
    }
  });

  test("skips the keys between its matches", async () => {
    const between = Array.from({ length: 100 }, (_, n) => `Z${n}`);
    const { admin, aws } = await startWith(["ACME", "Acme-2", ...between, "acme.br"]);
    aws.reset();
    expect((await admin.get("/v1/tenants?prefix=acme")).body.data).toHaveLength(3);
    const queries = aws.calls.filter(({ operation }) => operation === "Query");
    expect(queries.map(({ input }) => input.Limit)).toEqual([8, 8]);
  });
});
