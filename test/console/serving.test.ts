import { BatchWriteItemCommand, DynamoDBClient } from "@aws-sdk/client-dynamodb";
import { expect, test } from "vitest";
import { PAGES, SCRIPTS } from "../../dist/portal/assets.ts";
import { TENANT_DIRECTORY } from "../../functions/store/keys.ts";
import { browserTest, visit } from "../portal/browser.ts";
import { ADMIN_TOKEN } from "../support/api.ts";
import { eventually, startDevServer } from "../support/dev-server.ts";
import { blockUnder, runBlock } from "../support/docs.ts";
import { consoleLink, rowsOf, startPlatform } from "./desk.ts";

/** All of a page's scripts, with those that it loads on demand, and its styles. */
function downloadOf({ scripts, styles }) {
  const files = new Set(scripts);
  for (const file of files)
    for (const [, name] of SCRIPTS.get(file).matchAll(/"\.\/([\w-]+\.js)"/g)) files.add(name);
  return [styles, ...[...files].map((file) => SCRIPTS.get(file))].join();
}

test("none of the console is in the portal's download", () => {
  for (const sign of ["/v1/cancellations", "Failing endpoints", "What stays", "tenant-bar"]) {
    expect(downloadOf(PAGES.console)).toContain(sign);
    expect(downloadOf(PAGES.portal)).not.toContain(sign);
  }
});

test("no site may embed it, not even one that may embed the portal", async () => {
  const { admin } = await startPlatform({
    settings: { portal: { embedOrigins: ["https://app.example.com"] } },
  });
  const policyOf = async (path) =>
    (await admin.get(path, { token: "" })).headers.get("content-security-policy");
  expect(await policyOf("/portal")).toMatch(/frame-ancestors https:\/\/app\.example\.com$/);
  for (const path of ["/console", "/console/"])
    expect(await policyOf(path)).toMatch(/frame-ancestors 'none'$/);
});

/** Stores copies of what the API writes for a new tenant, since 10,000 requests would take too long. */
async function addTenants({ admin, aws, storage }, prefix, count) {
  aws.reset();
  await admin.put(`/v1/tenants/${prefix}`);
  const item = JSON.stringify(aws.calls.find(({ operation }) => operation === "PutItem").input.Item);
  const client = new DynamoDBClient({ endpoint: storage.dynamodbEndpoint });
  for (let start = 1; start < count; start += 25) {
    const puts = Array.from({ length: Math.min(25, count - start) }, (_, index) => ({
      PutRequest: { Item: JSON.parse(item.replaceAll(prefix, `${prefix}${start + index}`)) },
    }));
    await client.send(new BatchWriteItemCommand({ RequestItems: { [storage.tableName]: puts } }));
  }
  client.destroy();
  expect((await admin.get(`/v1/tenants?prefix=${prefix}${count - 1}`)).body.data).toHaveLength(1);
}

browserTest("the first page makes the same calls with 10 tenants and with 10,000", async () => {
  const reknock = await startPlatform();
  await (await reknock.tenant()).subscribe(await reknock.receiver(() => 404), { verify: true });
  await reknock.sweep();
  await reknock.admin.get("/v1/webhook-subscriptions?failing=true");
  const { url } = await consoleLink(reknock);
  async function cost() {
    reknock.aws.reset();
    const page = await visit(url);
    await page.sees("Answered 404");
    expect(await rowsOf(page, "Failing endpoints")).toHaveLength(1);
    const calls = reknock.aws.calls.map(({ operation, input }) => `${operation} ${JSON.stringify(input)}`);
    await page.close();
    const requests = page.sent.map((request) => request.url().slice(reknock.url.length));
    return { requests: requests.filter((path) => path.startsWith("/v1/")), calls: calls.sort() };
  }
  await addTenants(reknock, "early-", 9);
  const few = await cost();
  expect(few.requests).toEqual(["/v1/me", "/v1/webhook-subscriptions?failing=true&page_size=25"]);
  // The same keys and partitions, none of which a healthy tenant is in.
  expect(few.calls.length).toBeGreaterThan(0);
  expect(few.calls.join()).not.toMatch(new RegExp(`Scan \\{|"${TENANT_DIRECTORY}"`));
  await addTenants(reknock, "later-", 9990);
  expect(await cost()).toEqual(few);
});

test("the manual's command makes a link to the console", async () => {
  const reknock = await startPlatform();
  const env = { REKNOCK_URL: reknock.url, REKNOCK_TOKEN: ADMIN_TOKEN };
  const { stdout } = await runBlock(blockUnder("docs/console.md", "Find a payment"), { env });
  expect(stdout).toContain(`${reknock.url}/console#token=rk_console_`);
});

browserTest("the local server prints a link that opens it", async () => {
  const server = await startDevServer({ flags: [] });
  const page = await visit(await eventually(() => /Console: (\S+)\n/.exec(server.output)?.[1]));
  await page.follow("Tenants");
  await page.follow("demo");
  await page.heading("Demo");
});
