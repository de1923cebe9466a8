import { readFileSync } from "node:fs";
import { join } from "node:path";
import { verify } from "@octokit/webhooks-methods";
import { expect, test } from "vitest";
import { ATTEMPT_VALUES } from "../../functions/model/format/headers.ts";
import { EVENT_VALUES } from "../../functions/model/format/values.ts";
import { ISOLATED } from "../cli/support.ts";
import { ADMIN_TOKEN } from "../support/api.ts";
import { startDevServer } from "../support/dev-server.ts";
import { blocksOf, blockUnder, projectFolder, ROOT, runBlock } from "../support/docs.ts";
import { startReceiver } from "../support/receiver.ts";
import { MINUTE, startReknock } from "../support/reknock.ts";
import { startFormatScene } from "./support.ts";

const FORMATS = readFileSync(join(ROOT, "docs/formats.md"), "utf8");

test("the migration guide's commands run in order, and its receivers accept all that they get", async () => {
  const cwd = projectFolder([]);
  await startDevServer({ data: join(cwd, ".reknock") });
  const checking = (secret) =>
    startReceiver(async ({ body, headers }) =>
      (await verify(secret, body, headers["x-hub-signature-256"])) ? 200 : 401,
    );
  const [acme, globex, shadow] = await Promise.all(["hunter2", "correct horse", "hunter2"].map(checking));
  const replace = Object.fromEntries(
    Object.entries({ acme, globex, shadow }).map(([name, { url }]) => [`https://${name}.example/hooks`, url]),
  );
  await runBlock(blocksOf("docs/migrating.md", "sh"), { cwd, env: ISOLATED, replace });
  const got = ({ requests }) =>
    requests.map(({ headers, status }) => `${headers["x-github-event"]} ${status}`);
  expect(got(shadow)).toEqual(["ping 200", "payment.settled 200"]);
  expect(acme.requests).toMatchObject([{ id: "evt_2", body: '{"amount": 7.00}', status: 200 }]);
  expect(globex.requests).toEqual([]);
  expect(readFileSync(join(cwd, "acme-endpoints.csv"), "utf8")).toContain("hunter2");
});

test("the commands of docs/formats.md print what it shows", async () => {
  const { url } = await startReknock();
  const env = { ...ISOLATED, REKNOCK_URL: url, REKNOCK_TOKEN: ADMIN_TOKEN };
  const { stdout } = await runBlock(blocksOf("docs/formats.md", "sh"), { env });
  expect(stdout).toContain(
    blockUnder("docs/formats.md", "Send what you have always sent", "text").code.trim(),
  );
});

test("docs/formats.md names every placeholder, and its table of escapes is true", async () => {
  const names = Object.keys({ ...EVENT_VALUES, ...ATTEMPT_VALUES });
  expect(names.filter((name) => !FORMATS.includes(`\`${name}\``))).toEqual([]);

  const { admin } = await startReknock();
  const rows = [...FORMATS.matchAll(/\| `([^`]*\{\{data\.name\}\}[^`]*)` +\| `([^`]*)` +\|/g)];
  const types = [
    "application/json",
    "application/json",
    "application/x-www-form-urlencoded",
    "text/xml",
    "text/plain",
  ];
  expect(rows).toHaveLength(types.length);
  for (const [index, [, body, result]] of rows.entries()) {
    const event = { event_type: "paid", event_data: { name: 'R&D "1"' } };
    const request = { format: { body, content_type: types[index] }, event, secret: "s" };
    expect((await admin.post("/v1/format-previews", request)).body.body).toBe(result);
  }
});

test.for([
  ["With a plain secret", { plain_secret: "sécret 1" }, { plain_secret: "2" }],
  ["With a public key", { signing: "ed25519" }, {}],
])(
  "the snippet under %s takes a real request, through a rotation, and nothing else",
  async ([heading, first, next]) => {
    const { reknock, tenant, receiver, subscription, publish } = await startFormatScene("reknock", {
      subscription: first,
    });
    const { secret } = (await tenant.post(`${subscription.path}/secret/rotate`, next)).body;
    await publish('"é"', { event_id: "order.7/a" });
    reknock.clock.at -= 10 * MINUTE;
    await publish();
    const [{ headers, body }, stale] = receiver.events;
    expect(headers["webhook-id"]).toBe("order%2E7%2Fa");
    const cases = [
      [secret, headers, body],
      [subscription.secret, headers, body],
      [secret, headers, body.replace("é", "e")],
      [secret, { ...headers, "webhook-id": "other" }, body],
      [secret, stale.headers, stale.body],
    ];
    const code = `for (const one of ${JSON.stringify(cases)}) try { verify(...one); console.log("y") } catch { console.log("n") }`;
    const { stdout } = await runBlock([blockUnder("docs/receiving.md", heading), { code }]);
    expect(stdout.replaceAll("\n", "")).toBe("yynnn");
  },
);
