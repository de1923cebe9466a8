import fc from "fast-check";
import { expect, test } from "vitest";
import { bodyOf } from "../../functions/model/format/body.ts";
import { faultsOf } from "../../functions/model/format/faults.ts";
import { compile, versionOf } from "../../functions/model/format/format.ts";
import { headersOf } from "../../functions/model/format/headers.ts";
import { EXAMPLES } from "../support/examples.ts";

const FORM = "application/x-www-form-urlencoded";
const SEEDED = { seed: 12, numRuns: 300 };

function definitionOf(fields) {
  return { body: "{{data}}", contentType: "application/json", headers: [], pings: true, ...fields };
}

function formatOf(fields) {
  const definition = definitionOf(fields);
  expect(faultsOf(definition)).toEqual([]);
  return compile(versionOf(definition), definition);
}

function messageOf(json, fields = {}) {
  const occurredAt = Date.parse("2026-05-05T13:22:01.250Z");
  return { id: "evt_1", type: "orders/paid", occurredAt, data: Buffer.from(json), ...fields };
}

function render(body, json, { contentType = "application/json", ...fields } = {}) {
  return bodyOf(formatOf({ body, contentType }), messageOf(json, fields), "auth0|a").toString();
}

function header(template, json) {
  const format = formatOf({ headers: [["x", template]] });
  return headersOf(format, { message: messageOf(json), tenantKey: "acme" })[0][1];
}

const anyText = fc.oneof(
  fc.string({ unit: "binary" }),
  fc.string({ unit: fc.constantFrom("]", ">", "<", "&", '"', "\\", "%", "{", "}", "\r", "\n", "é", "a") }),
);

test("parts of the data keep the publisher's digits, escapes and spacing", () => {
  const json = String.raw`{ "a" : {"big": 9007199254740993 ,"price":1.10, "e":1E+2},"s":"\u00e9\/\"}","l":[ 0, {"x" : -0} ] }`;
  expect(render("{{data}}", json)).toBe(json);
  expect(render("[{{data.a.big}},{{data.a.price}},{{data.a.e}},{{data.s}},{{data.l}}]", json)).toBe(
    String.raw`[9007199254740993,1.10,1E+2,"\u00e9\/\"}",[ 0, {"x" : -0} ]]`,
  );
  expect(render('{"s":"<{{data.s}}>","n":"{{ data.a.price }}"}', json)).toBe(
    String.raw`{"s":"<\u00e9\/\"}>","n":"1.10"}`,
  );
});

test.for([
  ["data.l.1.x", '{"l":[0,{"x":7}]}', "7"],
  ["data.l[1].x", '{"l":[0,{"x":7}]}', "7"],
  ["data[0]", "[7]", "7"],
  ['data["a.b c"]', '{"a.b c":7}', "7"],
  ["data.preço", String.raw`{"pre\u00e7o":7}`, "7"],
  ["data.a.b", '{"a":{"b":1},"a":{"c":2}}', "null"],
  ["data.a", '{"a":1,"a":7}', "7"],
  ["data.a.b", '{"a":"text"}', "null"],
  ["data.a", "7", "null"],
  ["data.constructor", "{}", "null"],
  ["data.__proto__", '{"__proto__":7}', "7"],
  ["data.length", "[1]", "null"],
])("{{%s}} of %s is %s", ([path, json, expected]) => {
  expect(render(`{{${path}}}`, json)).toBe(expected);
});

test("any member of any JSON is what a parser finds there", () => {
  const name = fc.constantFrom("a", "b", "0", "1");
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { depthSize: "small" },
      fc.oneof(anyText, fc.jsonValue({ maxDepth: 1 })),
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(name, tie("value")),
    ),
  }));
  const path = fc.array(name, { minLength: 1, maxLength: 3 });
  const property = fc.property(
    value,
    fc.array(path, { minLength: 1, maxLength: 4 }),
    fc.nat(1),
    (data, paths, indent) => {
      const at = (names) =>
        names.reduce((one, key) => (typeof one === "object" ? one?.[key] : null), data) ?? null;
      const body = `[${paths.map((names) => `{{data.${names.join(".")}}}`)}]`;
      const rendered = render(body, JSON.stringify(data, null, indent));
      expect(JSON.stringify(JSON.parse(rendered))).toBe(JSON.stringify(paths.map(at)));
    },
  );
  fc.assert(property, SEEDED);
});

test("real payloads are sliced as a parser reads them", () => {
  for (const { json } of EXAMPLES) {
    const { action = null, sender, repository = null } = JSON.parse(json);
    const body = render("[{{data.action}},{{data.sender.id}},{{data.repository}}]", json);
    expect(JSON.parse(body)).toEqual([action, sender?.id ?? null, repository]);
  }
});

test("an event's own values, with an id that needs escaping", () => {
  const body =
    '["{{event_id}}","{{event_type}}","{{tenant_key}}","{{tenant_key_urlencoded}}","{{event_datetime}}",' +
    '"{{event_datetime_ms}}",{{event_timestamp}},{{event_timestamp_ms}}]';
  expect(JSON.parse(render(body, "1", { id: 'a"b\\{{data}}$&' }))).toEqual([
    'a"b\\{{data}}$&',
    "orders/paid",
    "auth0|a",
    "auth0%7Ca",
    "2026-05-05T13:22:01Z",
    "2026-05-05T13:22:01.250Z",
    1777987321,
    1777987321250,
  ]);
});

test("any text comes back whole from a JSON string, a form and a CDATA section", () => {
  const property = fc.property(anyText, (text) => {
    const json = JSON.stringify({ text }, null, 1);
    expect(JSON.parse(render(String.raw`["\"{{data.text}}","{{data}}"]`, json))).toEqual([`"${text}`, json]);
    const form = new URLSearchParams(render("a={{data.text}}&payload={{data}}", json, { contentType: FORM }));
    expect([...form]).toEqual([
      ["a", text],
      ["payload", json],
    ]);
    const xml = render("<![CDATA[]]{{data.text}} {{data.text}}>]]>", json, { contentType: "text/xml" });
    const legal = text.replace(/[^\t\n\r\x20-\ufffd]/g, "\ufffd");
    fc.pre(text !== "");
    expect(xml.replace(/<!\[CDATA\[(.*?)\]\]>/gs, "$1")).toBe(`]]${legal} ${legal}>`);
  });
  fc.assert(property, SEEDED);
});

test("XML escapes text and attributes, and replaces what it cannot hold", () => {
  const json = String.raw`{"name":"<a href='x'>\"R&D\"\n\u0000\ud800😀","n":1.10}`;
  expect(render('<e n="{{data.n}}">{{data.name}}</e>', json, { contentType: "application/soap+xml" })).toBe(
    '<e n="1.10">&lt;a href=&#39;x&#39;&gt;&#34;R&amp;D&#34;&#10;\ufffd\ufffd😀</e>',
  );
});

test("a body that is one placeholder is sent as it is, whatever its type", () => {
  const json = '{"xml": "<a>\\"1\\"</a>"}';
  expect(render("{{data.xml}}", json, { contentType: "application/xml" })).toBe('<a>"1"</a>');
  for (const contentType of [FORM, "text/plain"])
    expect(render("{{data}}", json, { contentType })).toBe(json);
});

test("a header holds any value as one short line of ASCII", () => {
  expect(header("{{data.a}};{{data.b}};{{data.c}}", String.raw`{"a":"João\r\nX: 1","b":1.10}`)).toBe(
    "Jo%C3%A3o%0D%0AX: 1;1.10;null",
  );
  expect(header("{{data.a}}!", JSON.stringify({ a: "x".repeat(100_000) }))).toBe(`${"x".repeat(512)}!`);
  const long = fc.string({ unit: fc.constantFrom("a", "é", "€", "\n"), minLength: 100, maxLength: 600 });
  const property = fc.property(long, (a) => {
    const value = header("{{data.a}}", JSON.stringify({ a }));
    expect(value).toMatch(/^[\x20-\x7e]{1,512}$/);
    expect(a.startsWith(decodeURIComponent(value))).toBe(true);
  });
  fc.assert(property, SEEDED);
});

test("a JSON template that may be saved gives JSON for every event", () => {
  const pieces = [
    '"',
    "\\",
    "\\u00",
    "[",
    "]",
    ",",
    "0",
    "-",
    ".",
    "e",
    "{{data.a}}",
    "{{event_id}}",
    "{{event_timestamp}}",
  ];
  let saved = 0;
  const property = fc.property(
    fc.array(fc.constantFrom(...pieces), { maxLength: 4 }),
    fc.boolean(),
    (parts, quoted) => {
      const body = quoted ? `"${parts.join("")}"` : `[${parts.join("")}]`;
      if (faultsOf(definitionOf({ body })).length > 0) return;
      saved++;
      for (const [a, occurredAt] of [
        ["", 0],
        ['"\\', -5000],
        [{ b: '"' }, 1e12],
        [1.5, 1e12],
      ])
        JSON.parse(render(body, JSON.stringify({ a }), { id: '"\\', occurredAt }));
    },
  );
  fc.assert(property, { ...SEEDED, numRuns: 3000 });
  expect(saved).toBeGreaterThan(500);
});
