import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { faultsOfContent } from "../../functions/catalogue/schema/check.ts";
import { compileValidator } from "../../functions/catalogue/schema/validator.ts";
import { PAYMENT } from "./support.ts";

const text = (value) => (typeof value === "string" ? value : JSON.stringify(value));
const lines = (faults) => faults.map(({ path, message }) => `${path.join(".")} ${message}`.trim()).join("; ");
const saving = (schema, example = undefined) =>
  lines(faultsOfContent({ schema: text(schema), example }, true));
function checking(schema, data) {
  expect(saving(schema)).toBe("");
  return lines(compileValidator(text(schema))(text(data)));
}
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const chain = (count, link) => ({
  $ref: "#/$defs/0",
  $defs: { ...times(count, (index) => link({ $ref: `#/$defs/${index + 1}` })), [count]: {} },
});

test.each([
  ['"object"', /^schema must be an object or a boolean/],
  [{ properties: { a: { type: "text" } } }, /^schema.properties.a.type must be one of array, boolean/],
  [{ properties: { a: { required: true } } }, /^schema.properties.a.required must be an array/],
  [{ items: [{}] }, /^schema.items .*prefixItems/],
  [{ properties: { a: { $ref: "http://127.0.0.1:1/a.json" } } }, /^schema.properties.a.\$ref leads outside/],
  [{ $ref: "other.json" }, /leads outside/],
  [{ $ref: "#/$defs/none" }, /^schema.\$ref leads to no schema/],
  [{ $ref: "#/constructor" }, /leads to no schema/],
  [{ $ref: "#/x/y", x: { y: { minimum: "1" } } }, /^schema.x.y.minimum must be a number/],
  [{ $schema: "http://127.0.0.1:1/meta" }, /^schema.\$schema must be/],
  [{ pattern: "(" }, /^schema.pattern must be a regular expression/],
  [{ patternProperties: { "(a)\\1": {} } }, /^schema.patternProperties.* backreference/],
  [{ pattern: "^(?=a)" }, /lookaround/],
  [{ anyOf: times(100, (index) => ({ pattern: `${index}[ab]{1000}` })) }, /patterns too large/],
  [{ $ref: "#" }, /leads back to itself/],
  [{ $defs: { a: { not: { $ref: "#/$defs/b" } }, b: { allOf: [{ $ref: "#/$defs/a" }] } } }, /leads back/],
  [chain(40, (next) => ({ anyOf: [next, next] })), /applies more than 10000 subschemas/],
  [chain(4000, (next) => ({ items: next })), /too long a chain/],
  [{ anyOf: times(10_001, () => ({})) }, /more than 10000 subschemas/],
])("a bad schema is refused, with its place: %#", (schema, expected) => {
  expect(saving(schema)).toMatch(expected);
});

test("an example must keep its schema", () => {
  expect(saving(PAYMENT, '{"amount": 1, "items": [{"sku": 1}]}')).toBe(
    "example.items.0.sku must be a string",
  );
});

test.each([
  [PAYMENT, {}, "amount is required"],
  [PAYMENT, { amount: 0 }, "amount must be at least 1"],
  [PAYMENT, { amount: 1, currency: "EUR" }, 'currency must be one of "BRL", "USD"'],
  [{ additionalProperties: false }, { "a/b": 1 }, "a/b is not an allowed field"],
  [{ propertyNames: { enum: ["a"] } }, { a: 1, b: 1 }, "b is not an allowed field"],
  [{ required: ["constructor"] }, {}, "constructor is required"],
  [
    { anyOf: [{ type: "null" }, PAYMENT.$defs.item] },
    { sku: 1 },
    "sku must be a string; must match a schema in anyOf",
  ],
  [
    {
      allOf: [{ $ref: "#a" }],
      unevaluatedProperties: false,
      $defs: { a: { $anchor: "a", properties: { a: true } } },
    },
    { a: 1, b: 1 },
    "b is not an allowed field",
  ],
  [
    { $id: "https://example.com/a", items: { $ref: "b" }, $defs: { b: { $id: "b", type: "null" } } },
    [1],
    "0 must be null",
  ],
  [{ $dynamicAnchor: "n", type: "array", items: { $dynamicRef: "#n" } }, [[1]], "0.0 must be an array"],
  [
    {
      $schema: "http://json-schema.org/draft-07/schema#",
      $ref: "#/definitions/a",
      definitions: { a: false },
    },
    1,
    "is not allowed",
  ],
  [
    { $async: true, nullable: true, id: "a", visit: 7, type: "string", format: "uuid" },
    "null",
    "must be a string",
  ],
  [{ const: { $ref: "http://127.0.0.1:1/" } }, { $ref: "http://127.0.0.1:1/" }, ""],
  [
    { properties: Object.fromEntries(times(500, (n) => [n, { minimum: 1 }])) },
    { 499: 0 },
    "499 must be at least 1",
  ],
])("a breach names its field: %#", (schema, data, expected) => {
  expect(checking(schema, data)).toBe(expected);
});

test.each([
  ['{"maximum": 9223372036854775807}', "9223372036854775807", "9223372036854775808"],
  ['{"exclusiveMinimum": -9007199254740993}', "-9007199254740992", "-9007199254740993"],
  ['{"const": 9007199254740993}', "9007199254740993.0", "9007199254740992"],
  [
    '{"enum": [{"a": 9007199254740993, "b": 1}]}',
    '{"b": 1e0, "a": 9007199254740993}',
    '{"a": 9007199254740992, "b": 1}',
  ],
  ['{"type": "integer"}', "1e400", "9007199254740993.5"],
  ['{"items": {"multipleOf": 2}}', "[9007199254740994, 1e999999999]", "[9007199254740993]"],
  ['{"multipleOf": 0.01}', "19.99", "19.991"],
  ['{"uniqueItems": true}', "[9007199254740992, 9007199254740993]", "[1.10, 1.1]"],
  ['{"exclusiveMinimum": 0}', "1e-400", "-0"],
])("numbers are judged by every digit: %s", (schema, good, bad) => {
  expect(checking(schema, good)).toBe("");
  expect(checking(schema, bad)).not.toBe("");
});

test("what is slow in other validators gets its true verdict", () => {
  const long = `${"a".repeat(100_000)}!`;
  expect(checking({ pattern: "^(a+)+$" }, `"${long}"`)).toMatch(/must match pattern/);
  expect(checking({ patternProperties: { "^(a|a)*$": false } }, { [long]: 1 })).toBe("");
  expect(
    checking(
      { uniqueItems: true },
      times(20_000, (a) => ({ a })),
    ),
  ).toBe("");
  expect(
    checking(
      { items: { type: "integer", minimum: 0, maximum: 9 } },
      times(50_000, () => 1),
    ),
  ).toBe("");
});

test.each([
  [{ allOf: times(2, () => ({ items: { $ref: "#" } })) }, `${"[".repeat(100)}${"]".repeat(100)}`],
  [
    { type: "array", anyOf: times(2, () => ({ items: { $ref: "#" } })) },
    `${"[".repeat(100)}1${"]".repeat(100)}`,
  ],
  [{ contains: { $ref: "#/$defs/a" }, $defs: { a: { minimum: 2 } } }, times(50_000, () => 1)],
  [{ allOf: times(300, () => ({ uniqueItems: true })) }, times(5000, (a) => a)],
  [{ allOf: times(300, () => ({ minLength: 1 })) }, `"${"a".repeat(100_000)}"`],
  [{ pattern: "[ab]*a[ab]{900}c" }, `"${"ab".repeat(50_000)}"`],
])("work that would blow up is cut short: %#", (schema, data) => {
  expect(checking(schema, data)).toMatch(/too many steps/);
});

test("verdicts are those of plain Ajv, wherever that is exact", () => {
  const small = fc.integer({ min: -3, max: 3 });
  const name = fc.constantFrom("a", "b");
  const { value, schema } = fc.letrec((tie) => {
    const keyword = (names, of) => fc.tuple(fc.constantFrom(...names.split(" ")), of);
    const some = fc.array(tie("schema"), { minLength: 1, maxLength: 2 });
    return {
      value: fc.oneof(
        { maxDepth: 2 },
        small,
        name,
        fc.constant(null),
        fc.array(tie("value"), { maxLength: 3 }),
        fc.dictionary(name, tie("value"), { noNullPrototype: true }),
      ),
      schema: fc
        .array(
          fc.oneof(
            { maxDepth: 3 },
            keyword("type", fc.constantFrom("integer", "string", "array", "object")),
            keyword("minimum maximum exclusiveMinimum exclusiveMaximum", small),
            keyword("multipleOf minItems maxProperties", fc.constantFrom(1, 2)),
            keyword("const", tie("value")),
            keyword("uniqueItems", fc.boolean()),
            keyword(
              "required enum",
              name.map((one) => [one]),
            ),
            keyword("not items additionalProperties propertyNames", tie("schema")),
            keyword("allOf anyOf oneOf", some),
            keyword("properties patternProperties", fc.dictionary(name, tie("schema"))),
          ),
          { minLength: 1, maxLength: 2 },
        )
        .map(Object.fromEntries),
    };
  });
  const ajv = new Ajv2020({ strict: false, meta: false, validateSchema: false });
  fc.assert(
    fc.property(schema, fc.array(value, { minLength: 10 }), (one, values) => {
      const [ours, theirs] = [compileValidator(JSON.stringify(one)), ajv.compile(one as object)];
      for (const data of values) expect(ours(JSON.stringify(data)).length === 0).toBe(theirs(data));
    }),
    { seed: 14, numRuns: 200 },
  );
});
