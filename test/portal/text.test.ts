import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ERROR_CODES } from "../../functions/model/outcome.ts";
import { brandProperties } from "../../portal/colors.ts";
import { CATALOGUE_EN } from "../../portal/text/catalogue-en.ts";
import { CATALOGUE_PT_BR } from "../../portal/text/catalogue-pt-br.ts";
import { EN } from "../../portal/text/en.ts";
import { explain } from "../../portal/text/explain.ts";
import { PT_BR } from "../../portal/text/pt-br.ts";
import { SETUP_EN } from "../../portal/text/setup-en.ts";
import { SETUP_PT_BR } from "../../portal/text/setup-pt-br.ts";
import { curlCommand } from "../../portal/webhook/curl.ts";
import { payloadOf, prettyLines } from "../../portal/webhook/json-text.ts";

const SEEDED = { seed: 4, numRuns: 200 };

function phrases(words, path = "") {
  if (typeof words !== "object") return [[path, String(words)]];
  return Object.entries(words).flatMap(([name, inner]) => phrases(inner, `${path}.${name}`));
}

test("pt-BR has every phrase, and only borrowed words are the same as in English", () => {
  const [english, portuguese] = [
    [EN, CATALOGUE_EN, SETUP_EN],
    [PT_BR, CATALOGUE_PT_BR, SETUP_PT_BR],
  ].map((words) => new Map(phrases(words)));
  expect([...portuguese.keys()].sort()).toEqual([...english.keys()].sort());
  const same = [...portuguese].filter(([path, phrase]) => phrase === english.get(path) || !phrase);
  expect(new Set(same.map(([, phrase]) => phrase))).toEqual(
    new Set(["Webhooks", "Endpoints", "Endpoint", "URL", "Payload"]),
  );
});

test("each rewording for a type of endpoint replaces a phrase that exists", () => {
  const all = new Map(phrases(EN));
  const reworded = Object.values(EN.rewording).flatMap((words) => phrases(words));
  expect(reworded.length).toBeGreaterThan(20);
  expect(reworded.filter(([path]) => !all.has(path))).toEqual([]);
});

test("every kind of failure has its own plain words and a fix, in both languages", () => {
  for (const { failures } of [EN, PT_BR]) {
    const explained = ERROR_CODES.map((code) => explain(failures, code, "HTTP 418"));
    expect(new Set(explained.flat().filter(Boolean)).size).toBe(2 * ERROR_CODES.length);
  }
  expect(explain(EN.failures, "certificate_expired", "TLS")[0]).toBe("The certificate has expired");
  expect(explain(EN.failures, "client_certificate_refused", "OAuth2 token request: TLS")[0]).toBe(
    "Your server refused the client certificate (at the token URL)",
  );
  expect(explain(PT_BR.failures, "http_status", "HTTP 599")).toEqual([
    "Respondeu 599",
    PT_BR.failures.statusFixes[5],
  ]);
});

test("a payload is cut out whole, and formatting changes only the space between its tokens", () => {
  const json = fc.tuple(
    fc.jsonValue({ maxDepth: 4, stringUnit: "binary" }),
    fc.constantFrom("", "\t", "\r\n "),
  );
  fc.assert(
    fc.property(json, ([value, indent]) => {
      const text = JSON.stringify({ webhook_data: value }, null, indent);
      expect(payloadOf(`{"last_error":"\\"webhook_data\\":1","webhook_data":${text},"held":false}`)).toBe(
        text,
      );
      expect([...prettyLines(text)].join("\n")).toBe(JSON.stringify({ webhook_data: value }, null, 2));
    }),
    SEEDED,
  );
  expect([...prettyLines('{"a":1.10,"a":-0E+400,"\\u0061":9007199254740993}')].join("")).toBe(
    '{  "a": 1.10,  "a": -0E+400,  "\\u0061": 9007199254740993}',
  );
});

test("any text goes through the command's printf unchanged, and no control character is pasted", () => {
  const awkward = fc.string({ unit: fc.constantFrom(..."'\"\\%$`!0c7 \t\r\n\u001b’é") });
  const body = fc.sample(fc.oneof(awkward, fc.string({ unit: "binary" })), SEEDED).join("");
  const command = curlCommand("http://127.0.0.1/", [], body);
  expect(command.split("\n")[0]).not.toMatch(/\p{C}/u);
  for (const shell of ["sh", "bash"])
    expect(execFileSync(shell, ["-c", `curl() { cat; }\n${command}`], { encoding: "utf8" })).toBe(body);
});

test("whatever the brand colour, text on it and text in it have a contrast of 4.5", () => {
  const light = (color) =>
    [0.2126, 0.7152, 0.0722].reduce((sum, weight, index) => {
      const share = color.match(/\d+/g)[index] / 255;
      return sum + weight * (share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4);
    }, 0.05);
  const contrast = (one, other) => Math.max(light(one) / light(other), light(other) / light(one));
  for (let color = 0; color < 0x1000; color += 3) {
    const properties = brandProperties(`#${color.toString(16).padStart(3, "0")}`);
    const [onLight, onDark] = properties["--accent"].split(",");
    expect(
      Math.min(
        contrast(properties["--brand"], properties["--on-brand"]),
        contrast(onLight, "247 248 250"),
        contrast(onDark, "23 26 33"),
      ),
    ).toBeGreaterThanOrEqual(4.5);
  }
});
