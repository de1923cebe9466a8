import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { newSigningSecret, publicKeyOf } from "../../functions/model/signature.ts";
import { formatSnippets } from "../../portal/signing/format-snippets.ts";
import { recipeOf } from "../../portal/signing/recipe.ts";
import { standardSnippets } from "../../portal/signing/standard-snippets.ts";
import { temporaryFolder } from "../support/dev-server.ts";
import { MINUTE, startReknock } from "../support/reknock.ts";
import { testWith } from "./browser.ts";
import { findProgram } from "./chromium.ts";

const python = findProgram("python3");
const hasCryptography = python && spawnSync(python, ["-c", "import cryptography"]).status === 0;

/**
 * Each takes rows of [secret, base64 of the body, header name, value, …], and prints a verdict for each.
 * `more` is any further argument.
 */
const PROGRAMS = {
  "Node.js": {
    program: process.execPath,
    file: "check.mjs",
    source: (snippet, rows, more) => `${snippet}
for (const [secret, body, ...rest] of ${rows}) {
  const headers = Object.fromEntries(rest.flatMap((name, i) => (i % 2 ? [] : [[name, rest[i + 1]]])));
  console.log(verify(secret, headers, Buffer.from(body, "base64")${more}));
}`,
  },
  Python: {
    program: python,
    file: "check.py",
    source: (snippet, rows, more) => `${snippet}
for secret, body, *rest in ${rows}:
    print(verify(secret, dict(zip(rest[::2], rest[1::2])), base64.b64decode(body)${more}))`,
  },
  Java: {
    program: findProgram("java"),
    options: ["-Dfile.encoding=UTF-8"],
    file: "Webhooks.java",
    source: (snippet, rows, more) => `${snippet.trim().slice(0, -1)}
  public static void main(String[] args) throws Exception {
    for (String[] row : new String[][] ${rows.replace(/"(?:\\.|[^"])*"|./g, (token) => ({ "[": "{", "]": "}" })[token] ?? token)}) {
      Map<String, String> headers = new HashMap<>();
      for (int i = 2; i < row.length; i += 2) headers.put(row[i], row[i + 1]);
      System.out.println(verify(row[0], headers, Base64.getDecoder().decode(row[1])${more}));
    }
  }
}`,
  },
};

const example = (name) => JSON.parse(readFileSync(`examples/formats/${name}.json`, "utf8"));
const PLAIN = { plain_secret: 'sé "gredo"' };

/** How each is signed, the header that has its signature, and the one with its signed time. */
const SCHEMES = {
  "a standard secret": { header: "webhook-signature", clock: "webhook-timestamp" },
  "a plain secret": { fields: PLAIN, header: "webhook-signature", clock: "webhook-timestamp" },
  Ed25519: { fields: { signing: "ed25519" }, header: "webhook-signature", clock: "webhook-timestamp" },
  "Stripe's format": { format: example("stripe"), header: "stripe-signature", clock: "stripe-signature" },
  "Shopify's format": { format: example("shopify"), fields: PLAIN, header: "x-shopify-hmac-sha256" },
  "a format whose text could end a string or a pattern": {
    format: {
      body: "{{data}}",
      headers: { "X-Sig": '(v1)["{{signature}}"] \\u0022 $*', "X-At": "{{event_id}}.{{timestamp_ms}}" },
      signature: {
        algorithm: "hmac-sha512",
        signs: '"); \\u0022\n{{url}}é{{event_id}}{{timestamp_ms}}{{tenant_key}}{{body}}',
        encoding: "base64",
        join: "|",
      },
    },
    header: "x-sig",
    clock: "x-at",
  },
};

/** Real requests, each during a rotation's overlap: one of now, one of 10 minutes ago and one from the future. */
async function deliver({ format, fields }) {
  const reknock = await startReknock();
  const [tenant, receiver] = [await reknock.tenant(), await reknock.receiver()];
  const saved = format && (await reknock.admin.put("/v1/formats/own", format)).body;
  reknock.clock.at -= 10 * MINUTE;
  const subscription = await tenant.subscribe(receiver, { ...fields, ...(format && { format: "own" }) });
  const next = fields === PLAIN ? { plain_secret: "next" } : {};
  const { secret } = (await tenant.post(`${subscription.path}/secret/rotate`, next)).body;
  for (const event_id of ["past", "now.1/a", "future"]) {
    await tenant.publish({ event_id, event_data: { name: "João 😀" } });
    reknock.clock.at += 10 * MINUTE;
  }
  const recipe = saved && recipeOf(saved);
  return {
    requests: receiver.events,
    secrets: [subscription.secret, secret],
    snippets: recipe ? formatSnippets(recipe) : standardSnippets(subscription.secret_kind),
    more: recipe?.takesUrl ? `, "${receiver.url}"` : "",
  };
}

for (const [language, { program, options = [], file, source }] of Object.entries(PROGRAMS)) {
  for (const [name, scheme] of Object.entries(SCHEMES)) {
    const run =
      language === "Python" && name === "Ed25519" ? test.skipIf(!hasCryptography) : testWith(program);
    run(`for ${name}, the ${language} snippet accepts a real delivery, and nothing else`, async () => {
      const { requests, secrets, snippets, more } = await deliver(scheme);
      const [past, real, future] = requests;
      const withHeader = (header, value) => ({ headers: { ...real.headers, [header]: value } });
      const signsOnce = scheme.format && !scheme.format.signature.join;
      const accepted = [{}, ...(signsOnce ? [] : [{ secret: secrets[1] }])];
      const refused = [
        {
          secret:
            name === "Ed25519" ? publicKeyOf({ secret: newSigningSecret("ed25519") }) : newSigningSecret(),
        },
        { body: `${real.body} ` },
        withHeader(scheme.header, ""),
        withHeader(scheme.header, "v1,short v1a,short"),
        withHeader(scheme.header, real.headers[scheme.header].slice(0, 20)),
        { headers: {} },
        ...(scheme.format ? [] : [withHeader("webhook-id", "another")]),
        ...(scheme.clock ? [withHeader(scheme.clock, "soon"), past, future] : []),
      ];
      const rows = [...accepted, ...refused]
        .map((change) => ({ ...real, secret: secrets[0], ...change }))
        .map(({ secret, body, headers }) => [
          secret,
          Buffer.from(body).toString("base64"),
          ...Object.entries(headers).flat(),
        ]);
      const path = `${temporaryFolder()}/${file}`;
      writeFileSync(path, source(snippets[language], JSON.stringify(rows), more));
      const verdicts = execFileSync(program, [...options, path], { encoding: "utf8" })
        .trim()
        .toLowerCase()
        .split("\n");
      expect(verdicts).toEqual([...accepted.map(() => "true"), ...refused.map(() => "false")]);
    });
  }
}

test("no code is offered for a signature over what no header carries whole", () => {
  const signing = (signs) => ({
    headers: { "X-Sig": "{{signature}}", "X-Id": "{{data.id}}" },
    signature: { algorithm: "hmac-sha256", signs, encoding: "hex" },
  });
  expect(recipeOf(signing("{{data.id}}{{body}}"))).toBeUndefined();
  expect(recipeOf(signing("{{event_type}}{{body}}"))).toBeUndefined();
  expect(recipeOf(signing("{{timestamp}}{{body}}")).clock).toEqual(["timestamp", 1]);
});
