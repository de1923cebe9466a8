import { describe, expect, test } from "vitest";
import { rawEvent } from "../support/examples.ts";
import { startScene } from "../support/reknock.ts";

const SUBSCRIPTIONS = "/v1/webhook-subscriptions";
const errorsOf = ({ body }) => body.errors?.map(({ field, message }) => `${field} ${message}`) ?? [];
const fieldsOf = ({ body }) => body.errors.map(({ field }) => field);

test("types and filters are saved as they were meant, shown in one form, and deliver", async () => {
  const { reknock, tenant, receiver, subscription } = await startScene({
    subscription: {
      event_types: ["Payment. *"],
      filter: {
        currency: "BRL",
        payer: { id: ["9007199254740993"] },
        a: [1e-200, 1e-320, { numeric: [">", "5"] }],
      },
    },
  });
  const shown = {
    event_types: ["Payment.*"],
    filter: {
      currency: ["BRL"],
      "payer.id": ["9007199254740993"],
      a: [1e-200, 1e-320, { numeric: [">", 5] }],
    },
  };
  expect((await tenant.get(subscription.path)).body).toMatchObject(shown);
  expect((await tenant.patch(subscription.path, shown)).body).toMatchObject({
    ...shown,
    version: subscription.version,
  });
  for (const id of ["9007199254740992", "9007199254740993"]) {
    const data = `{"currency": "BRL", "payer": {"id": ${id}}, "a": 1e-200}`;
    await reknock.admin.post("/v1/events", rawEvent(tenant.eventOf({ event_id: id }), data));
  }
  expect(receiver.events).toMatchObject([{ id: "9007199254740993" }]);
});

test("what would be saved and not do what was meant is refused, with its cause", async () => {
  const { tenant, receiver, subscription } = await startScene({
    subscription: { headers: { "x-key": "old" } },
  });
  const at = (rest) => `http://127.0.0.1:1${rest}`;
  for (const [fields, refusal] of [
    [{ url: at("/my hooks") }, "url has a space"],
    [{ url: at("/my\u00a0hooks") }, "url has a space"],
    [{ url: at("/hooks\u200b") }, "url has an invisible character"],
    [{ url: "localhost:1/hooks" }, "url must be a full URL that starts with https://"],
    [{ url: "http:///localhost:1" }, "url must be a full URL that starts with https://"],
    [{ url: "https://http://localhost:1" }, "url has its https:// twice"],
    [{ url: at("\\hooks") }, "url has a \\"],
    [{ url: at("/hooks/{tenant_key}") }, "url has a placeholder"],
    [{ url: at("/?token=<TOKEN>") }, "url has a placeholder"],
    [{ url: at("/?token=ab#cd") }, "url has a #"],
    [{ url: "http://localhost:12#34@127.0.0.1:1/" }, "url has a #"],
    [{ url: at("/?sig=********") }, "url has a masked part"],
    [{ url: at("00000/") }, "url must be a full URL, but its host or port"],
    ...["********newkey", "newkey********", "****new****", "*******"].map((value) => [
      { headers: { "x-key": value } },
      "headers.x-key has part of the mask",
    ]),
    ...["payment*", "payment.**", "payment:*", "*ment.settled"].map((type) => [
      { event_types: [type] },
      "event_types.0 has a * that",
    ]),
    [{ event_types: ["payment."] }, "event_types.0 has an empty segment"],
    [{ event_types: ["a, b"] }, "event_types.0 must be an event type with no space or comma"],
    [{ event_types: ["payment.#"] }, "event_types.0 must be an event type, made of"],
    ...[
      "",
      "$..sku",
      "items[-1]",
      "items[0:2]",
      "items[?(@.n)]",
      "items[0",
      "amount >",
      "a.",
      "item*",
      "{{data.a}}",
    ].map((path) => [{ filter: { [path]: [1] } }, `filter.${path} must be a path`]),
    [{ filter: { $or: [{ a: [1] }] } }, "filter.$or is not a path"],
    ...["$gte", "gt", ">=", "$in", "numeric", "prefix", "exists"].map((name) => [
      { filter: { a: { [name]: 1 } } },
      `filter.a.${name} could be an operator or a name`,
    ]),
    [{ filter: { a: {} } }, "filter.a is empty"],
    [{ filter: { a: [] } }, "filter.a must have at least 1 item"],
    [{ filter: { "a.b": 1, a: { b: 2 } } }, "filter.a.b is given twice"],
    [{ filter: { items: [{ sku: "A" }] } }, "use a path such as items.sku"],
    [{ filter: { a: [{ prefix: "x", exists: true }] } }, "filter.a.0 must be a string, a number"],
    [{ filter: { a: [1, { exists: "yes" }] } }, "filter.a.1.exists must be true or false"],
    [{ filter: { a: [{ "anything-but": [2 ** 53] }] } }, "filter.a.0.anything-but must be a value"],
    ...[[100], ["=>", 1], [">", 10, "<", 5], [">", 5, "<=", 5], [">", 1, ">", 2], [">", 2 ** 53]].map(
      (numeric) => [{ filter: { a: [{ numeric }] } }, "filter.a.0.numeric must be like"],
    ),
    [{ filter: { a: 2 ** 53 } }, "filter.a is too large to compare exactly"],
    [{ filter: { ["k".repeat(1000)]: { a: 1, b: 2, c: 3 } } }, "filter must be at most 2 KiB"],
  ]) {
    for (const answer of [
      await tenant.post(SUBSCRIPTIONS, { url: receiver.url, ...fields }),
      await tenant.patch(subscription.path, fields),
    ])
      expect([answer.status, ...errorsOf(answer)]).toEqual([400, expect.stringContaining(refusal)]);
  }
  for (const [json, refusal] of [
    ['{"filter": {"a": [1], "b": {"a": 1}, "a": [2]}}', "filter.a is given twice"],
    ['{"headers": {"x": "1", "x": "2"}}', "headers.x is given twice"],
    ['{"filter": {"a": 1e999}}', "filter.a is too large"],
    [`{"filter": ${'{"a":'.repeat(4000)}1${"}".repeat(4000)}}`, "filter must be at most 2 KiB in all"],
  ])
    expect(errorsOf(await tenant.patch(subscription.path, json))).toEqual([refusal]);
  expect((await tenant.get(subscription.path)).body.version).toBe(subscription.version);
});

test("the limits are those of the table, to the byte", async () => {
  const { tenant, subscription } = await startScene();
  const filling = (bytes, make) => make("x".repeat(bytes - JSON.stringify(make("")).length));
  const headersOf = (text) => ({ a: "a".repeat(4096), b: text });
  for (const [name, limit, sized] of [
    ["filter", 2 ** 53 - 1, (n) => ({ a: [n, -n] })],
    ["filter", 2048, (bytes) => filling(bytes, (text) => ({ a: [text], b: [1] }))],
    ["headers", 4096, (length) => ({ a: "a".repeat(length) })],
    ["headers", 8192, (bytes) => filling(bytes, headersOf)],
  ]) {
    const statusAt = async (size) => (await tenant.patch(subscription.path, { [name]: sized(size) })).status;
    expect([await statusAt(limit), await statusAt(limit + 1)]).toEqual([200, 400]);
  }
  const more = { a: "********", b: "********", c: "c" };
  expect(errorsOf(await tenant.patch(subscription.path, { headers: more }))).toEqual([
    "headers must be at most 8 KiB in all",
  ]);
});

describe("all errors come at once, each at its own field", () => {
  test("those of form, and those that depend on the deployment or on what is stored", async () => {
    const { tenant, subscription } = await startScene({ settings: { eventIdHeader: "x-id" } });
    const body = {
      url: "http://a:b@127.0.0.1:1/",
      event_types: ["a", "b c", "d*"],
      filter: { "a..b": 1, c: [1, {}] },
      timeout_seconds: 99,
      headers: { "X-Id": "1", authorization: "x", "x-key": "********" },
    };
    const fields = [
      ...["event_types.1", "event_types.2", "filter.a..b", "filter.c.1", "timeout_seconds"],
      ...["headers.X-Id", "headers.authorization", "headers.x-key"],
    ];
    expect(fieldsOf(await tenant.post(SUBSCRIPTIONS, body))).toEqual(fields);
    expect(fieldsOf(await tenant.patch(subscription.path, body))).toEqual(fields);
    const headers = { "a b": "1", c: "é", host: "x" };
    expect(fieldsOf(await tenant.post(SUBSCRIPTIONS, { headers }))).toEqual([
      "url",
      "headers.a b",
      "headers.c",
      "headers.host",
    ]);
  });

  test("a list of many faults leaves room for the other fields", async () => {
    const { tenant, subscription } = await startScene();
    const body = { event_types: Array(30).fill("a b"), rate_limit: 0 };
    expect(fieldsOf(await tenant.patch(subscription.path, body))).toContain("rate_limit");
  });
});

test.for(["ana", ""])("the password of the user %j is never dropped unasked", async (user) => {
  const { reknock, tenant, receiver, subscription, publishOne } = await startScene();
  const other = await reknock.receiver();
  const as = (login, { url }) => url.replace("//", login ? `//${login}@` : "//");
  const save = (url) => tenant.patch(subscription.path, { url, verify: false });
  const loginSentTo = async (endpoint) => {
    await publishOne();
    return atob(endpoint.events.at(-1).headers.authorization?.slice("Basic ".length) ?? "");
  };
  const shown = (await save(as(`${user}:pw`, receiver))).body.url;
  for (const url of [as(user, other), as("bia", receiver)])
    expect(errorsOf(await save(url))).toEqual([expect.stringContaining("url needs its password again")]);
  await save(shown);
  expect(await loginSentTo(receiver)).toBe(`${user}:pw`);

  await save(as(`${user}:new`, other));
  expect(await loginSentTo(other)).toBe(`${user}:new`);
  await save(as(`${user}:`, other));
  expect(await loginSentTo(other)).toBe(user && "ana:");
});
