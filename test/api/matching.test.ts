import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { eventTypes, filter as filterSchema } from "../../functions/api/schemas/routing.ts";
import { Filterable } from "../../functions/model/filter/filter.ts";
import { readingsOf } from "../../functions/model/filter/path.ts";
import { matcherFor } from "../../functions/model/routing.ts";

const messageOf = (data, type = "payment.settled") => ({
  id: "a",
  type,
  occurredAt: 0,
  data: Buffer.from(typeof data === "string" ? data : JSON.stringify(data)),
});
/** As the API would save it. `data` is an object, or JSON text. */
const passes = (filter, data) =>
  matcherFor(messageOf(data))({ eventTypes: ["*"], filter: filterSchema.parse(filter) });

test.for([
  ["*", "a.b.c", true],
  ["Payment.*", "payment.settled", true],
  ["payment.settled", "PAYMENT.Settled", true],
  [" payment . * ", "payment.pix.settled", true],
  ["payment.*", "payment", false],
  ["payment.*", "payments.settled", false],
  ["*.created", "order.created", true],
  ["*.created", "order.item.created", false],
  ["*.created", "created", false],
  ["alert.*.high", "alert.cpu.high", true],
  ["alert.*.high", "alert.cpu.high.ended", false],
  ["*.item.*", "order.item.price.changed", true],
])("the pattern %j and the type %s: %s", ([pattern, type, wanted]) => {
  expect(matcherFor(messageOf({}, type))({ eventTypes: eventTypes.parse([pattern]) })).toBe(wanted);
});

// Each row has a filter, data that it matches, and data that it does not.
test.for([
  [{ tags: ["vip"] }, { tags: ["new", "vip"] }, { tags: ["new"] }],
  [{ tags: ["vip"] }, { tags: [["a"], ["vip"]] }, { tags: [] }],
  [
    { "items.sku": ["A"] },
    { items: [{ sku: "B" }, null, { sku: "A" }] },
    { items: [{ sku: "B" }], sku: "A" },
  ],
  [
    { "orders.items.0.sku": "A" },
    { orders: [{ items: [] }, { items: [{ sku: "A" }] }] },
    { orders: [{ items: [{}, { sku: "A" }] }] },
  ],
  [{ sku: "A" }, [{ sku: "A" }], ["A"]],
  [{ "prices.*.currency": "BRL" }, { prices: { net: { currency: "BRL" } } }, { prices: { currency: "BRL" } }],
  [{ account: ["123"] }, { account: 123 }, { account: 1234 }],
  [{ account: [123] }, { account: "123" }, { account: "0123" }],
  [{ price: ["1.10"] }, '{"price": 1.10}', { price: "1.1" }],
  [{ price: [1.1] }, { price: "1.10" }, { price: "1,10" }],
  [{ live: ["true"] }, { live: true }, { live: 1 }],
  [{ live: false }, { live: "False" }, { live: 0 }],
  [{ n: 0 }, '{"n": -0.0}', { n: "" }],
  [{ n: null }, { n: null }, { n: "null" }],
  [{ n: null }, { n: [null] }, {}],
  [{ a: [1e-200] }, '{"a": 1e-200}', { a: 0 }],
  [{ id: ["9007199254740993"] }, '{"id": 9007199254740993}', '{"id": 9007199254740992}'],
  [
    { id: ["-12345678901234567890"] },
    '{"s": "\\" 12345678901234567890", "id": [-12345678901234567890]}',
    '{"id": -12345678901234567891}',
  ],
  [{ id: [9007199254740991] }, { id: "9007199254740991" }, '{"id": 9007199254740992}'],
  [{ currency: "BRL" }, { currency: "BRL" }, { currency: "brl" }],
  [{ Currency: "BRL" }, { currency: "BRL" }, { currency: "BRL", Currency: "USD" }],
  [
    { amount: { currency: ["BRL"], value: 5 } },
    { amount: { currency: "BRL", value: 5 } },
    { amount: { currency: "BRL" } },
  ],
  [{ "http.status": 200 }, { "http.status": 200 }, { "http.status.code": 200 }],
  [{ "a/b": 1 }, { "a/b": 1 }, { "a/b": 2, a: { b: 1 } }],
  [{ '["a=b"]': 1 }, { "a=b": 1 }, { a: 1 }],
  [{ "data.id": 1 }, { data: { id: 1 } }, { data: { id: 2 }, id: 1 }],
  [{ event_type: "payment.settled" }, {}, { event_type: "concert" }],
  [{ event_data: "paid" }, '"paid"', '"open"'],
  [
    { constructor: [{ exists: false }], "tags.length": [{ exists: false }] },
    { tags: [1] },
    { constructor: 1 },
  ],
  [{ sku: [{ prefix: "AB" }] }, { sku: ["ZZ", "AA", "AB-1"] }, { sku: ["A", "ab", "XAB"] }],
  [{ card: [{ prefix: "4111" }] }, { card: 411122 }, { card: 5111 }],
  [{ currency: [{ "equals-ignore-case": "brl" }] }, { currency: "BRL" }, { currency: "BR" }],
  [{ state: [{ "anything-but": ["test", 7] }] }, { state: "live" }, { state: ["test", "7"] }],
  [{ state: [{ "anything-but": "test" }] }, { state: null }, {}],
  [{ state: [{ "anything-but": "test" }, { exists: false }] }, { state: [] }, { state: "test" }],
  [{ n: [{ numeric: [">=", 100] }] }, { n: 100 }, { n: [99.99, null, true, "many"] }],
  [{ n: [{ numeric: [">", "100"] }] }, { n: "100.50" }, { n: 100 }],
  [{ n: [{ numeric: ["<=", 5, ">", 0] }] }, { n: [-1, 5, 9] }, { n: [0, 6] }],
  [{ n: [{ numeric: ["<", 0] }] }, { n: -1 }, { n: 0 }],
  [{ n: [{ numeric: ["=", 2] }] }, '{"n": [1, 2.0]}', { n: [1, 3] }],
  [{ n: [{ numeric: [">", 9007199254740991] }] }, '{"n": 9007199254740993}', { n: 9007199254740991 }],
  [{ refund: [{ exists: true }] }, { refund: { id: 1 } }, { other: 1 }],
  [{ data: [{ exists: true }] }, { data: null }, { other: 1 }],
])("%j matches %j, and not %j", ([filter, wanted, unwanted]) => {
  expect([passes(filter, wanted), passes(filter, unwanted)]).toEqual([true, false]);
});

test.for([
  "event_data.items.sku",
  "webhook_data.event_data.items.0.sku",
  "data.items.sku",
  "payload.items[].sku",
  "$.items[*].sku",
  "$.event_data.items[0].sku",
  "$['items'][0]['sku']",
  ".items[].sku",
  '.items.[0]."sku"',
  "/items/0/sku",
  "#/event_data/items/0/sku",
  "items/sku",
  "items[0][sku]",
  "items.*.sku",
  "items->0->>'sku'",
  "items?.[0]?.sku",
  " items . sku ",
  "Items.SKU",
])("the path %s finds an item's sku", (path) => {
  expect(["A", "B"].map((sku) => passes({ [path]: ["A"] }, { items: [{ sku }] }))).toEqual([true, false]);
});

test("whatever a filter of format 1 matched, it still matches", () => {
  const name = fc.constantFrom(
    "a",
    "A",
    "0",
    "1",
    "data",
    "event_data",
    "$",
    "*",
    "a[0]",
    "a/0",
    "a.a",
    " a",
    "[",
    "event_type",
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(1, "1", true, null, "x", 9007199254740991),
      fc.array(tie("value"), { maxLength: 2 }),
      fc.dictionary(name, tie("value"), { maxKeys: 4 }),
    ),
  }));
  /** Format 1 followed names and positions between dots, to a value that had to be the very same. */
  function* leavesOf(data, path = []) {
    if (typeof data !== "object" || data === null) return path.length > 0 && (yield [path.join("."), [data]]);
    for (const [key, member] of Object.entries(data))
      if (!key.includes(".")) yield* leavesOf(member, [...path, key]);
  }
  fc.assert(
    fc.property(value, (data) => {
      const rule = { eventTypes: ["payment.*"], filter: [...leavesOf(data)] };
      expect(matcherFor(messageOf(JSON.stringify(data)))(rule)).toBe(true);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

describe("the work for one event", () => {
  const numbers = Array.from({ length: 30_000 }, (_, index) => index);

  test("does not grow with the number of paths that filters ask for", () => {
    const event = new Filterable(messageOf({ items: numbers.slice(0, 12_000).map((n) => ({ n: [n] })) }));
    for (const n of numbers.slice(0, 5000))
      for (const path of [`items.x${n}`, `items.${n}.n`, `items.n.${n}`, "$.items[*].n"])
        event.find(readingsOf(path))?.scalars;
    expect(event.isSpent).toBe(false);
  });

  test("has a limit, past which the event is sent", () => {
    const depth = 8;
    const data = Array.from({ length: depth }).reduce((inner) => ({ a: [inner] }), { n: numbers });
    const ruleOf = (ways) => {
      const steps = Array.from({ length: depth }, (_, bit) => ((ways >> bit) & 1 ? "a.0" : "a"));
      return { eventTypes: ["*"], filter: [[`${steps.join(".")}.n`, [-1]]] };
    };
    const results = numbers
      .slice(0, 2 ** depth)
      .map(ruleOf)
      .map(matcherFor(messageOf(data)));
    expect([results.slice(0, 10).includes(true), results.at(-1)]).toEqual([false, true]);
  });
});
