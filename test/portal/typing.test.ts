import fc from "fast-check";
import { expect, test } from "vitest";
import { changesOf, headerNameOf } from "../../portal/form/changes.ts";
import { draftOf } from "../../portal/form/draft.ts";
import { faultsIn } from "../../portal/form/faults.ts";
import { editOf, mergeTheirs } from "../../portal/form/merge.ts";
import { readWaits, writeWaits } from "../../portal/form/waits.ts";
import { startScene } from "../support/reknock.ts";

const read = (typed, base = draftOf()) =>
  changesOf({ ...base, url: "https://example.com/h", retry_policy: "custom", ...typed }, base);

test.each([
  ["url", " example.com/hooks ", "https://example.com/hooks"],
  ["url", "example.com:8443/a?to=http://b", "https://example.com:8443/a?to=http://b"],
  ["url", "<HTTPS://Example.com/h>\u200b", "HTTPS://Example.com/h"],
  ["event_types", "payment. *", ["payment.*"]],
  ["event_types", "a.*; b,\n c, b,", ["a.*", "b", "c"]],
  ["event_types", "payment.settled refund.*", ["payment.settled", "refund.*"]],
  ["event_types", '["*.created", “alert.*.high”]', ["*.created", "alert.*.high"]],
  ["gaps", "5 minutes, 1.5h; 2 Dias", [300, 5400, 172_800]],
  ["gaps", "0, 30 seg. 5 min e 1.1 horas", [0, 30, 300, 3960]],
  ["gaps", "[30,60,120]", [30, 60, 120]],
  ["gaps", "5m,10m", [300, 600]],
  ["rate_limit", "1,000", 1000],
  ["rate_limit", "1.000", 1000],
  ["rate_limit", " 10 / s", 10],
  ["timeout_seconds", "20 seconds", 20],
  ["filter", "{“currency”:\u00a0[“BRL”]}", { currency: ["BRL"] }],
  ["filter", "{'currency': 'BRL'}", { currency: "BRL" }],
  ["filter", '{"name": ["“Zé”"]}', { name: ["“Zé”"] }],
  [
    "headers",
    [
      { name: "", value: "" },
      { name: " X-A: ", value: " 1 " },
    ],
    { "X-A": "1" },
  ],
])("%s typed as %j is read as it was meant", (field, typed, meant) => {
  const { changes, faults } = read({ [field]: typed });
  expect([changes[field === "gaps" ? "retry_policy" : field], faults]).toEqual([meant, []]);
});

test.each([
  ["url", "", "url"],
  ["url", "https://example.com/my hooks", "urlSpace"],
  ["url", "https://user:pa#ss@example.com", "urlHash"],
  ["url", "htps://example.com", "urlScheme"],
  ["url", "https//example.com", "urlScheme"],
  ["url", "https://https://example.com", "urlScheme"],
  ["event_types", "payment *", "typeSpace"],
  ["event_types", "payment settled", "typeSpace"],
  ["event_types", "payment. settled", "typeSpace"],
  ["event_types", "payment, *", "typeAll"],
  ["event_types", ",", "type"],
  ["gaps", " , ", "noWaits"],
  ["gaps", "1,5h", "waitComma"],
  ["gaps", "1,000", "waitComma"],
  ["gaps", "1.000s", "waitComma"],
  ["gaps", "30s,1,5h", "waitUnit"],
  ["gaps", "1, 5, 15 minutes", "waitUnit"],
  ["gaps", "1h30m", "waitCompound"],
  ["gaps", "1 hour and 30 minutes", "waitCompound"],
  ["gaps", "500ms", "wait"],
  ["gaps", "-5m", "wait"],
  ["gaps", "1.5s", "wait"],
  ["rate_limit", "1,5", "whole"],
  ["rate_limit", "60/min", "whole"],
  ["rate_limit", "0", "whole"],
  ["max_concurrency", "101", "whole"],
  ["timeout_seconds", "", "whole"],
  ["filter", '{"a": [1],}', "json"],
  ["filter", '{"a": [1]', "jsonEnd"],
  ["filter", '{"a": [1], "a": [2]}', "filterTwice"],
  ["filter", '{"a": [1e999]}', "filterNumber"],
  ["filter", "[".repeat(9000), "filterLong"],
  ["headers", [{ name: "X-A", value: "" }], "headerNoValue"],
  ["headers", [{ name: "", value: "1" }], "headerNoName"],
  [
    "headers",
    [
      { name: "X-A", value: "1" },
      { name: "x-a", value: "2" },
    ],
    "headerTwice",
  ],
  ["headers", [{ name: "X-B", value: "", storedAs: "X-A" }], "headerNoValue"],
])("%s is refused where it would be a guess: case %#", (field, typed, cause) => {
  expect(read({ [field]: typed }).faults).toMatchObject([{ field, cause }]);
});

test("any schedule reads back as it was written", () => {
  const waits = fc.array(
    fc.oneof(
      fc.nat(604_800),
      fc.nat(168).map((hours) => hours * 3600),
    ),
    { minLength: 1 },
  );
  fc.assert(
    fc.property(waits, (seconds) => {
      expect(readWaits(writeWaits(seconds), expect.unreachable)).toEqual(seconds);
    }),
    { seed: 4 },
  );
});

test("a typed password goes into the URL, escaped, unless the URL has its own", () => {
  const sent = (url) => read({ url, password: "p#$1/@" }).changes.url;
  expect(["ana@x.example@example.com/h", "example.com/@h", "ana:own@example.com"].map(sent)).toEqual([
    "https://ana@x.example:p%23%241%2F%40@example.com/h",
    "https://:p%23%241%2F%40@example.com/@h",
    "https://ana:own@example.com",
  ]);
});

test("my waits survive a colleague's choice of a named schedule, as a conflict", async () => {
  const { tenant, subscription } = await startScene({ subscription: { retry_policy: [60] } });
  const edit = editOf(subscription);
  const { body } = await tenant.patch(subscription.path, { retry_policy: "fast" });
  const { base, draft, clashes } = mergeTheirs({ ...edit, draft: { ...edit.draft, gaps: "2m" } }, body);
  expect(clashes).toContain("retry_policy");
  expect(changesOf(draft, base).changes.retry_policy).toEqual([120]);
});

test("each of the API's refusals is recognised, and put at its own field", async () => {
  const { tenant, receiver } = await startScene();
  const header = (name, value = "1") => ({
    headers: [
      { name: "X-Fine", value: "1" },
      { name, value },
    ],
  });
  const many = (length, item) => Array.from({ length }, (_, index) => item(index));
  const cases = [
    [{ url: `${receiver.url}/${"a".repeat(2100)}` }, { field: "url", cause: "urlLong" }],
    [{ url: `${receiver.url}/{id}` }, { field: "url", cause: "urlPlaceholder" }],
    [{ url: `${receiver.url}\\in` }, { field: "url", cause: "urlBackslash" }],
    [{ url: `${receiver.url}/********` }, { field: "url", cause: "urlMask" }],
    [{ event_types: "a, payment." }, { cause: "type", item: "payment." }],
    [header("X-Key", "********new"), { cause: "headerMask", row: 1, part: "value" }],
    [{ filter: '{"a[-1]": 1}' }, { cause: "filterPath", item: "a[-1]" }],
    [{ filter: '{"a": {"$gt": 1}}' }, { cause: "filterOperator", item: "a.$gt" }],
    [{ filter: '{"a": [{"numeric": [1]}]}' }, { cause: "filterNumeric", item: "a" }],
    [{ filter: '{"a": {"b": 1}, "a.b": 2}' }, { cause: "filterTwice", item: "a.b" }],
    [{ description: "a".repeat(1001) }, { field: "description", cause: "description" }],
    [{ event_types: `a, ${"b".repeat(200)}` }, { cause: "type", item: "b".repeat(200) }],
    [{ event_types: many(900, (index) => `type.n${index}`).join() }, { cause: "typesLong" }],
    [{ gaps: "8d" }, { field: "gaps", cause: "waitsLong" }],
    [header("Host"), { cause: "headerReserved", row: 1, part: "name" }],
    [header("X Key"), { cause: "headerName", row: 1, part: "name" }],
    [header("X.Key", "ação"), { cause: "headerAscii", row: 1, part: "value" }],
    [
      { ...header("Authorization"), url: receiver.url.replace("//", "//a:b@") },
      { cause: "headerLogin", row: 1 },
    ],
    [{ headers: many(21, (index) => ({ name: `X-${index}`, value: "1" })) }, { cause: "headersLong" }],
    [{ filter: "[1]" }, { field: "filter", cause: "filter" }],
    [{ filter: '{"a": []}' }, { field: "filter", item: "a" }],
    [{ secret: "whsec_hunter2" }, { field: "secret", cause: "secret" }],
    [{ secret: "hunter2 " }, { field: "secret", cause: "secretSpace" }],
    [{ secret: "é".repeat(129) }, { field: "secret", cause: "secretLong" }],
    [{ secret: "whpk_AAAA" }, { field: "secret", cause: "secretPublic" }],
  ];
  for (const [typed, fault] of cases) {
    const { changes, faults } = read({ url: receiver.url, ...typed });
    const { body } = await tenant.post("/v1/webhook-subscriptions", changes);
    expect([...faults, ...faultsIn(body, changes, (typed.headers ?? []).map(headerNameOf))]).toMatchObject([
      fault,
    ]);
  }
});
