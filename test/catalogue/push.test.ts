import { mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { findSources } from "../../cli/catalogue/sources.ts";
import { faultsOfContent } from "../../functions/catalogue/schema/check.ts";
import { stringifyMarked } from "../../functions/model/exact-json.ts";
import { startCliScene } from "../cli/support.ts";
import { temporaryFolder } from "../support/dev-server.ts";
import { blocksOf, runBlock } from "../support/docs.ts";

function folderOf(files, folder = temporaryFolder()) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof content === "string" ? content : JSON.stringify(content));
  }
  return folder;
}

const DOCUMENT = `\uFEFFopenapi: 3.1.0
webhooks:
  order.paid: { $ref: "#/components/pathItems/paid" }
  order.lost:
    post: { requestBody: { content: { application/json: { schema: { $ref: "http://127.0.0.1:1/a" } } } } }
components:
  pathItems:
    paid:
      post:
        summary: Paid
        description: In full.
        deprecated: true
        requestBody:
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Order" }
              examples: { one: { $ref: "#/components/examples/one" } }
  examples:
    one: { value: { id: 9007199254740993, day: 2026-05-05, total: 1.10 } }
  schemas:
    Unused: { type: string }
    Order:
      properties:
        parent: { $ref: "#/components/schemas/Order" }
        total: { $ref: "parts/money.yml" }
`.replaceAll("\n", "\r\n");

test("an OpenAPI document's webhooks become self-contained types, with every digit", () => {
  const folder = folderOf({ "api.yaml": DOCUMENT, "parts/money.yml": "title: Money\rtype: number" });
  const [paid, lost] = findSources(join(folder, "api.yaml"));
  expect(paid.read()).toMatchObject({ description: "Paid\n\nIn full.", deprecated: true });
  expect(paid.read().schema).toEqual({
    properties: { parent: { $ref: "#" }, total: { $ref: "#/$defs/money" } },
    $defs: { money: { title: "Money", type: "number" } },
  });
  expect(stringifyMarked(paid.read().example)).toBe(
    '{"id":9007199254740993,"day":"2026-05-05","total":1.10}',
  );
  expect(lost.read).toThrow("nothing is fetched");
});

test("a payload, or a type as the API shows it, is not taken for a schema", () => {
  const sources = findSources(
    folderOf({ "a.json": { amount: 1 }, "b.json": { description: "", schema: {} } }),
  );
  expect(sources).toHaveLength(2);
  for (const { read } of sources) expect(read).toThrow("neither a JSON Schema");
});

test("every one of GitHub's webhooks makes a sound schema", () => {
  const sources = findSources(
    createRequire(import.meta.url).resolve("@octokit/openapi-webhooks/generated/api.github.com.json"),
  );
  expect(sources.length).toBeGreaterThan(200);
  expect(
    sources.flatMap(({ read }) => faultsOfContent({ schema: stringifyMarked(read().schema) }, false)),
  ).toEqual([]);
});

test("a push reports each bad file, saves the rest, and changes nothing when it is run again", async () => {
  const { cli, reknock, subscription } = await startCliScene();
  const files = {
    "payment.settled.schema.JSON": { description: "Arrived.", properties: { sum: { $ref: "urn:money" } } },
    "payment.settled.example.json": '\uFEFF{"sum": 1.10}\r\n',
    "orders/paid.yaml": "title: Paid\n$ref: ../common.json#/$defs/order\nexamples: [{}]",
    "_shared/money.json": { $id: "urn:money", type: "number" },
    "common.json": { $defs: { order: { type: "object" } } },
    "broken.json": "{",
    "wrong.json": { type: "text" },
    ".DS_Store": "",
    "README.md": "",
  };
  folderOf(files, join(cli.cwd, "types"));
  const tried = await cli("event-types push types --dry-run");
  expect(tried).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("2 created, 0 updated, 0 unchanged, 2 failed"),
  });
  expect(tried.stderr).toMatch(/failed broken: types.broken.json is not valid JSON/);
  expect(tried.stderr).toMatch(/failed wrong: schema.type must be one of/);
  expect((await reknock.admin.get("/v1/event-types")).body.data).toEqual([]);

  expect((await cli("event-types push types --enforce")).stdout).toContain("2 created");
  expect((await cli("event-types push types")).stdout).toContain("0 created, 0 updated, 2 unchanged");
  expect(await cli.json("event-types list")).toMatchObject([
    { event_type: "orders/paid", description: "Paid", enforce: true, has_example: true },
    { event_type: "payment.settled", description: "Arrived." },
  ]);
  expect((await cli("event-types get payment.settled")).stdout).toContain('{"sum":1.10}');
  const typo = await cli(
    `subscriptions update ${subscription.subscription_key} -t acme --event-types order/paid`,
  );
  expect(typo.stderr).toMatch(/warning: .* did you mean orders\/paid\?/);
  expect((await cli("event-types delete orders/paid -y")).code).toBe(0);
});

test("the commands of docs/catalogue.md run, in order", async () => {
  const { cli, reknock, tenant, receiver, subscription } = await startCliScene({
    subscription: { accepts_examples: true },
  });
  const env = { ...cli.env, SUBSCRIPTION: subscription.subscription_key };
  const { stdout } = await runBlock(blocksOf("docs/catalogue.md", "sh"), { env });
  expect(stdout).toContain("1 type: 1 created");
  expect(receiver.events.map(({ id }) => id)).toEqual([expect.stringMatching(/^test_/)]);
  expect((await reknock.admin.post("/v1/events", tenant.eventOf())).status).toBe(400);
  expect((await tenant.get("/v1/catalogue")).body).toEqual({ complete: true });
});
