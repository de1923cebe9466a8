import { Readable } from "node:stream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { quoteCell } from "../../cli/csv.ts";
import { columnNamed } from "../../cli/transfer/columns.ts";
import { rowsOf } from "../../cli/transfer/rows.ts";
import { markAsText } from "../../cli/transfer/spreadsheet.ts";
import { stringify } from "../../client/index.ts";
import { changeRequest } from "../../functions/api/schemas/subscriptions.ts";

/** Each row's fields, or its place and problem. The file arrives a few bytes at a time. */
async function read(file, ignored = []) {
  const bytes = Buffer.from(file);
  const size = Math.max(7, Math.ceil(bytes.length / 50));
  const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) =>
    bytes.subarray(n * size, (n + 1) * size),
  );
  const found = [];
  for await (const row of (await rowsOf(Readable.from(chunks), ignored)).rows)
    found.push("problem" in row ? `${row.where}: ${row.problem}` : JSON.parse(stringify(row.fields)));
  return found;
}

const cellOf = async (column, cell) => (await read(`url,${column}\nu,${cell}\n`))[0];

const CLEAN = `tenant_key,url,event_types,plain_secret,catch_up,headers.X-Key,oauth2.token_url,description
007,https://a.example/,"payment.*,refund",s3cr;t,false,k,https://a.example/token,São Paulo
b,https://b.example/,,,true,,,
`;
const FIELDS = [
  {
    tenant_key: "007",
    url: "https://a.example/",
    event_types: ["payment.*", "refund"],
    plain_secret: "s3cr;t",
    catch_up: false,
    headers: { "X-Key": "k" },
    oauth2: { token_url: "https://a.example/token" },
    description: "São Paulo",
  },
  { tenant_key: "b", url: "https://b.example/", catch_up: true },
];
const SAVED = `\ufeffEndpoints, March;;;;;;;;\r
;;;;;;;;\r
Tenant Key;URL;eventTypes;PLAIN_SECRET;Catch-up;Headers.X-Key;OAuth2.Token_URL; Description ;\r
'007; https://a.example/ ;payment.*, refund;"s3cr;t";FALSO;k;https://a.example/token;São Paulo;\r
;;;;;;;;\r
\r
b;https://b.example/;NULL;;Yes\r
`;

test.each([
  ["clean", CLEAN],
  ["saved by a spreadsheet", SAVED],
  ["saved as Unicode text", Buffer.from(SAVED.replace(/;(?!t")/g, "\t"), "utf16le")],
  ["with lines that end in CR", CLEAN.replaceAll("\n", "\r")],
  ["with a space after each comma", CLEAN.replaceAll(",", ", ")],
  ["joined to an empty one", CLEAN + CLEAN.split("\n")[0]],
  ["in JSON Lines", `\ufeff${FIELDS.map((fields) => JSON.stringify(fields)).join("\r\n\r\n")}`],
  ["in a JSON array", JSON.stringify(FIELDS, null, 2)],
])("a file reads the same %s", async (_, file) => {
  expect(await read(file)).toEqual(FIELDS);
});

test.each([
  ["event_types", '"a.*; b\nc"', ["a.*", "b", "c"]],
  ["event_types", '"[""a"", ""b""]"', ["a", "b"]],
  ["event_types", '"{a,b}"', ["a", "b"]],
  ["retry_policy", '"5, 1m; 2h"', [5, 60, 7200]],
  ["retry_policy", "[]", []],
  ["retry_policy", "fast", "fast"],
  ["timeout_seconds", "15.0", 15],
  ["rate_limit", '"20,00"', 20],
  ["rate_limit", "2.0E+01", 20],
  ["status", "Inactive", "DISABLED"],
  ["filter", '{"a":["b"]}', { a: ["b"] }],
  ["external_id", '="0012"', "0012"],
  ["external_id", "1234567890123450", "1234567890123450"],
  ["plain_secret", '" padded "', " padded "],
  ["plain_secret", "'tis", "'tis"],
  ["plain_secret", "=a+b", "=a+b"],
  ["plain_secret", "12e45", "12e45"],
])("in %s, the cell %s is read as it was meant", async (column, cell, value) => {
  expect(await cellOf(column, cell)).toEqual({ url: "u", [column]: value });
});

test.each([
  ["plain_secret", "1.2E+11", "a spreadsheet has shortened"],
  ["external_id", '"1,23457E+15"', "a spreadsheet has shortened"],
  ["external_id", "1042.0", "has been formatted"],
  ["tenant_key", '"1,042"', "has been formatted"],
  ["headers.X-Key", "123456789012345000000", "turned into zeros"],
  ["oauth2.client_secret", "#NAME?", "error value"],
  ["plain_secret", "hunter2 ", "ends with a space"],
  ["plain_secret", "'0099", "may only mark it as text"],
  ["plain_secret", "NULL", "could mean none"],
  ["rate_limit", "1.000", "could be 1 or 1000"],
  ["retry_policy", '"1,5h"', "decimal comma"],
  ["catch_up", "maybe", "true or false"],
  ["headers", "{“X”:“hunter2”}", "straight quotes"],
])("in %s, the cell %s is refused with its cause, and is not quoted", async (column, cell, cause) => {
  const problem = await cellOf(column, cell);
  expect(problem).toContain(`row 2: ${column} `);
  expect(problem).toContain(cause);
  expect(problem).not.toMatch(/hunter2|0099/);
});

test("a bad row is named as a spreadsheet and an editor number it, and spoils no other", async () => {
  const file = Buffer.from(
    'Title\r\n\r\nurl,description\r\na,"two\r\nlines"\r\n\r\nb,S\xe3o\r\nc,x,y\r\nd,5" disk',
    "latin1",
  );
  expect(await read(file)).toEqual([
    { url: "a", description: "two\r\nlines" },
    expect.stringMatching(/^row 6 \(line 7\): description is not valid UTF-8/),
    expect.stringMatching(/^row 7 \(line 8\): column 3 has a value but no heading/),
    { url: "d", description: '5" disk' },
  ]);
});

test("a quote that is not closed never loses the rows below it in silence", async () => {
  expect(await read('url,description\na,"open\nb,x\nc,"y"\nd,z\n')).toEqual([
    expect.stringContaining("row 2: description opens a quote that is not closed"),
    { url: "d", description: "z" },
  ]);
  await expect(read('url,description\na,x\nb,"open\nc,y\n')).rejects.toThrow("Row 3 opens a quote");
});

test("a column that is unknown or doubled stops the import, unless it is left out by name", async () => {
  const file = "url,Signing Secret,owner\nu,s,o\n";
  await expect(read(file)).rejects.toThrow('no field is named "Signing Secret", "owner"');
  expect(await read(file, ["signing_secret", "Owner"])).toEqual([{ url: "u" }]);
  await expect(read("url,secret,Secret\n")).rejects.toThrow("secret twice");
  await expect(read("endpoint,secret\nu,s\n")).rejects.toThrow("No header");
  expect(await read('{"url":"u","signing_secret":"s"}')).toEqual([
    expect.stringContaining('"signing_secret"'),
  ]);
});

test("in JSON, an integer keeps its digits, a secret its spaces, and a broken line is not quoted", async () => {
  const lines = [
    '{"url":"u","external_id":9007199254740993123,"plain_secret":" 1.2E+11 "}',
    '{"secret":hunter2}',
  ];
  expect(await read(lines.join("\n"))).toEqual([
    { url: "u", external_id: "9007199254740993123", plain_secret: " 1.2E+11 " },
    "line 2: is not a valid JSON object",
  ]);
});

test("any secret that an export writes is read back as it was, and is never a formula or a number", async () => {
  const parts = [
    "'",
    "=",
    '"',
    "-",
    "+",
    " ",
    "\n",
    "\t",
    ",",
    ";",
    "0",
    "12",
    "E+11",
    ".",
    "a",
    "NULL",
    "#N/A",
    "é",
  ];
  const secrets = fc
    .array(fc.constantFrom(...parts), { minLength: 1, maxLength: 5 })
    .map((all) => all.join(""));
  await fc.assert(
    fc.asyncProperty(secrets, async (plain_secret) => {
      const cell = markAsText(plain_secret);
      expect(cell).not.toMatch(/^\s*([=+\-@]|[\d.]*\d(E\+11)?$)/);
      const file = `subscription_key,url,plain_secret\r\n,u,${quoteCell(cell)}\r\n`;
      expect(await read(file)).toEqual([{ url: "u", plain_secret }]);
    }),
    { seed: 12, numRuns: 400 },
  );
});

test("every field that a subscription is created with has a column", () => {
  expect(Object.keys(changeRequest.shape).filter((field) => !columnNamed(field))).toEqual([]);
});
