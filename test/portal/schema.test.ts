import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readerOf } from "../../portal/catalogue/schema.ts";

/** Each member by its name, with its shape. */
function open(root, ...path) {
  const read = readerOf(root);
  const level = (schemas) =>
    Object.fromEntries(
      read(schemas).members.map((member) => [member.name, { ...member, ...read(member.schemas) }]),
    );
  return path.reduce((members, name) => level(members[name].schemas), level([root]));
}

test("references are followed by pointer, anchor and id, and one that leads nowhere is any value", () => {
  const ref = ($ref) => ({ $ref });
  const fields = open({
    properties: {
      escaped: ref("#/$defs/a~1b%20c+d"),
      percent: ref("#/$defs/100%"),
      anchor: ref("#flag"),
      embedded: ref("money.json"),
      outside: ref("https://example.com/schema.json"),
      described: { $ref: "#flag", description: "Its own" },
    },
    $defs: {
      "a/b c+d": { type: "string" },
      "100%": { type: "number" },
      flag: { $anchor: "flag", type: "boolean", description: "Shared" },
      money: { $id: "money.json", $ref: "#/$defs/cents", $defs: { cents: { type: "integer" } } },
    },
  });
  expect(Object.values(fields).map(({ type }) => type)).toEqual([
    "string",
    "number",
    "boolean",
    "integer",
    "",
    "boolean",
  ]);
  expect([fields.anchor.description, fields.described.description]).toEqual(["Shared", "Its own"]);
});

test("a schema that contains itself opens as deep as it is asked to", () => {
  const root = {
    allOf: [{ $ref: "#" }],
    properties: { parent: { $ref: "#" }, grid: { $ref: "#/$defs/grid" }, either: { $ref: "#/$defs/either" } },
    $defs: {
      grid: { type: "array", items: { $ref: "#/$defs/grid" } },
      either: { anyOf: [{ $ref: "#/$defs/either" }, { type: "string" }] },
    },
  };
  const { parent, grid, either } = open(root, ...Array(50).fill("parent"));
  expect([parent.type, grid.type, either.type]).toEqual(["object", "array[][][][]", "string"]);
});

test("parts are merged, a choice with null is one field, and an array shows its items' fields", () => {
  const user = { type: "object", required: ["id"], properties: { id: { type: "integer", minimum: 0 } } };
  const root = {
    allOf: [
      { properties: { state: { type: ["string", "null"] }, never: false }, required: ["bare"] },
      { properties: { state: { type: "string", enum: ["open"], deprecated: true } }, required: ["state"] },
    ],
    properties: {
      owner: { anyOf: [{ type: "null" }, user] },
      users: { type: "array", items: user },
      payer: { oneOf: [user, { const: null }, { type: "string" }] },
      labels: { additionalProperties: { type: "string" }, patternProperties: { "^x-": user } },
    },
  };
  expect(Object.keys(open(root))).toEqual(["owner", "users", "payer", "labels", "state", "bare"]);
  expect(open(root)).toMatchObject({
    state: { type: "string", values: ['"open"'], required: true, deprecated: true },
    owner: { type: "object | null", required: false },
    users: { type: "object[]" },
    payer: { type: "object | string" },
  });
  for (const path of [["owner"], ["users"], ["payer", "1"], ["labels", "^x-"]])
    expect(open(root, ...path).id).toMatchObject({ required: true, limits: ["minimum: 0"] });
  expect(open(root, "payer")[2].values).toEqual(["null"]);
});

test("every one of GitHub's payloads has fields, and every reference among them resolves", () => {
  const document = JSON.parse(
    readFileSync("node_modules/@octokit/openapi-webhooks/generated/api.github.com.json", "utf8"),
  );
  const read = readerOf(document);
  const payloads = Object.values(document.webhooks).map(
    ({ post }) => post.requestBody.content["application/json"].schema,
  );
  expect(payloads.length).toBeGreaterThan(200);
  for (const payload of payloads) {
    const { members } = read([payload]);
    expect(members, payload.$ref).not.toEqual([]);
    for (const { name, schemas } of members.filter((member) => member.schemas[0]?.$ref))
      expect(read(schemas).type, `${payload.$ref} ${name}`).not.toBe("");
  }
});
