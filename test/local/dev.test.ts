import { execFile, spawnSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { Webhook as Verifier } from "standardwebhooks";
import { expect, onTestFinished, test } from "vitest";
import { DataFolder } from "../../local/data-folder.ts";
import { startDynalite } from "../../local/dynalite.ts";
import { apiAt, createTenant } from "../support/api.ts";
import { eventually, startDevServer, temporaryFolder } from "../support/dev-server.ts";
import { EXAMPLES, rawEvent } from "../support/examples.ts";
import { startReceiver } from "../support/receiver.ts";

const failFirst = ({ attempt }) => (attempt === 1 ? 500 : 200);

test("the demo shows a retry being delivered, and its curl command and the console link's token work", async () => {
  const server = await startDevServer({ flags: [], env: { REKNOCK_ADMIN_TOKEN: "" } });
  await eventually(() => /demo-\d+, attempt 2: 200/.test(server.output));
  const { stdout } = await promisify(execFile)("sh", ["-c", /^curl .*$/m.exec(server.output)[0]]);
  expect(JSON.parse(stdout).webhooks).toMatchObject([{ status: "pending_shipment" }]);

  const link = new URL(/^Console: (\S+)$/m.exec(server.output)[1]);
  const me = await apiAt(server.url, link.hash.replace("#token=", "")).get("/v1/me");
  expect([link.pathname, me.body.kind]).toEqual(["/console", "console"]);

  const token = /Admin token: (\w+)/.exec(server.output)[1];
  await server.kill();
  const again = await startDevServer({ data: server.data, flags: [], env: { REKNOCK_ADMIN_TOKEN: "" } });
  await eventually(() => /yours-\d+, attempt \d: 200/.test(again.output));
  expect(
    (await apiAt(again.url, token).get("/v1/webhook-subscriptions?tenant_key=demo")).body.data,
  ).toHaveLength(1);
});

test("329 real payloads arrive on their second attempt, and retries survive kill -9", async () => {
  const server = await startDevServer();
  const tenant = await createTenant(server.url, "acme");
  const receiver = await startReceiver(failFirst);
  const { secret, path } = await tenant.subscribe(receiver, { retry_policy: [1] });
  for (const [index, { type, json }] of EXAMPLES.entries()) {
    const { status } = await apiAt(server.url).post(
      "/v1/events",
      rawEvent(tenant.eventOf({ event_type: type, event_id: `e${index}` }), json),
    );
    expect(status).toBe(201);
  }
  await eventually(async () => (await tenant.count("status=sent")) === 329);
  for (const [index, { json }] of EXAMPLES.entries()) {
    const [first, second, ...more] = receiver.requests.filter(({ id }) => id === `e${index}`);
    expect([second.body === first.body, first.body.endsWith(`"event_data":${json}}`), more]).toEqual([
      true,
      true,
      [],
    ]);
    for (const { body, headers } of [first, second]) new Verifier(secret).verify(body, headers);
  }
  const pages = await Promise.all([1, 2, 3, 4].map((page) => tenant.list(`page=${page}`)));
  expect(
    pages.flatMap(({ data }) => data).filter(({ number_of_attempts }) => number_of_attempts === 1),
  ).toHaveLength(329);

  await tenant.patch(path, { retry_policy: [8] });
  await tenant.publishMany(20);
  await server.kill();
  const restarted = await createTenant((await startDevServer({ data: server.data })).url, "acme");
  await eventually(async () => (await restarted.count("status=sent")) === 349);
  expect(receiver.requests).toHaveLength(2 * 349);
});

test("1,000 events held through an outage arrive by themselves, once each", async () => {
  const { url } = await startDevServer({ flags: ["--no-demo", "--sweep-every", "2"] });
  const [tenant, platform] = [await createTenant(url, "acme"), await createTenant(url, "_platform")];
  const [receiver, notices] = [await startReceiver(() => 503), await startReceiver()];
  await platform.subscribe(notices);
  const subscription = await tenant.subscribe(receiver, { retry_policy: [1] });
  await tenant.publishMany(5);
  await eventually(() => notices.events.some(({ body }) => body.includes('"status":"ERROR"')));
  await eventually(async () => (await tenant.count("status=failed")) === 5);
  await tenant.publishMany(1000);

  receiver.requests.length = 0;
  receiver.answerWith(200);
  await eventually(() => receiver.events.length >= 1000);
  await tenant.post(`${subscription.path}/recover`, { since: "2020-01-01" });
  await eventually(async () => (await tenant.count("status=sent")) === 1005);
  expect([receiver.events.length, new Set(receiver.events.map(({ id }) => id)).size]).toEqual([1005, 1005]);
});

test("--dynamodb-endpoint creates the table there, and --public-only applies the address rule", async () => {
  const dynalite = await startDynalite();
  onTestFinished(dynalite.close);
  const { url } = await startDevServer({ flags: ["--dynamodb-endpoint", dynalite.url, "--public-only"] });
  const tenant = await createTenant(url, "acme");
  expect((await tenant.post("/v1/webhook-subscriptions", { url: "https://127.0.0.1:1/" })).status).toBe(400);
});

test("a port or a data folder that is in use is named as the cause", async () => {
  const { url, data } = await startDevServer();
  await expect(startDevServer({ port: new URL(url).port })).rejects.toThrow(
    "is in use. Choose another with --port",
  );
  await expect(startDevServer({ data })).rejects.toThrow(`is in use by the Reknock at ${url}`);
});

test("without the key of its table it refuses to start, makes no other, and works once the file is back", async () => {
  const { url, data, kill } = await startDevServer();
  const receiver = await startReceiver();
  await (await createTenant(url, "acme")).subscribe(receiver);
  await kill();
  const file = join(data, "encryption-key");
  const key = readFileSync(file, "utf8").trim();

  rmSync(file);
  await expect(startDevServer({ data })).rejects.toThrow(`${file} is missing or empty`);
  expect(existsSync(file)).toBe(false);
  writeFileSync(file, "\n");
  await expect(startDevServer({ data })).rejects.toThrow(`${file} is missing or empty`);
  writeFileSync(file, "some-other-key");
  await expect(startDevServer({ data })).rejects.toThrow(`${file} holds another table's key`);

  writeFileSync(file, `\uFEFFa-newer-key\r\n${key}\r\n`);
  const tenant = await createTenant((await startDevServer({ data })).url, "acme");
  expect((await tenant.publish()).webhooks).toMatchObject([{ status: "sent" }]);
});

test("a new data folder is refused for a table elsewhere that has subscriptions, and not for one that has none", async () => {
  const dynalite = await startDynalite();
  onTestFinished(dynalite.close);
  const flags = ["--no-demo", "--dynamodb-endpoint", dynalite.url];
  await (await startDevServer({ flags })).kill();
  const { url } = await startDevServer({ flags });
  await (await createTenant(url, "acme")).subscribe(await startReceiver());
  await expect(startDevServer({ flags })).rejects.toThrow(/^reknock: \S+encryption-key is missing/);
});

test("a data folder that cannot be made is named as the cause", async () => {
  const data = join(temporaryFolder(), "a-file");
  writeFileSync(data, "");
  await expect(startDevServer({ data })).rejects.toThrow(`The data folder ${data} cannot be written`);
});

test.for(["", "table", "table/LOCK"])("a read-only data folder is named as the cause: ./%s", (name) => {
  const folder = new DataFolder(temporaryFolder());
  folder.open();
  writeFileSync(folder.pathOf("table/LOCK"), "");
  for (const each of ["", "table", "table/LOCK"])
    chmodSync(folder.pathOf(each), each === name ? 0o555 : 0o777);
  // Permissions do not bind root, so there it is opened as nobody.
  const script = `
    const { DataFolder } = await import(${JSON.stringify(new URL("../../local/data-folder.ts", import.meta.url))});
    if (process.getuid() === 0) process.setuid(65534);
    new DataFolder(process.argv[1]).open();`;
  const { stderr } = spawnSync(process.execPath, [
    "--import=tsx",
    "--input-type=module",
    "-e",
    script,
    folder.path,
  ]);
  chmodSync(folder.pathOf(name), 0o777);
  expect(String(stderr)).toContain(`${folder.path} cannot be written (EACCES: permission denied`);
});
