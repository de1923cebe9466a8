import { join } from "node:path";
import { expect, test } from "vitest";
import { readEventIds } from "../../cli/bulk/ids.ts";
import { startDesk } from "../desk/scene.ts";
import { ADMIN_TOKEN } from "../support/api.ts";
import { SECOND } from "../support/reknock.ts";
import { cliWith, DIGITS, whileTimePasses } from "./support.ts";

async function startCliDesk(options = {}) {
  const desk = await startDesk(options);
  return { ...desk, cli: cliWith({ REKNOCK_URL: desk.reknock.url, REKNOCK_TOKEN: ADMIN_TOKEN }) };
}

test("after a recover that partly fails, the CLI says exactly what is missing", async () => {
  const { cli, reknock, refused, publishEach, subscription } = await startCliDesk({
    refuse: ["a", "b", "c"],
  });
  await publishEach(["a", "b", "c", "d"]);
  refused.delete("a");
  refused.delete("b");
  await reknock.advance(SECOND);
  const { stderr } = await whileTimePasses(reknock, cli(`recover ${subscription.subscription_key} -t acme`));
  expect(stderr).toContain("2 delivered, 0 waiting, 1 failed again.");

  const advised = /reknock (list .*)/.exec(stderr)[1];
  expect(await cli.json(advised)).toMatchObject([{ event_id: "c" }]);
  expect(await cli.json("webhooks list -t acme --outstanding")).toHaveLength(1);
  expect((await cli("list -t acme --status failed")).stdout.match(/recovered by/g)).toHaveLength(2);
  const { stdout } = await cli("stats -t acme");
  expect(stdout).toMatch(/^total +3 +4 +0 +0 +2 +0$/m);
  expect(stdout).toMatch(new RegExp(`1 event outstanding:\n.*\n${subscription.subscription_key} +0 +1\n`));
  const [{ job_key }] = await cli.json("jobs list -t acme");
  expect((await cli(`jobs show ${job_key} -t acme --wait`)).stdout).toMatch(
    /delivered +2\nwaiting +0\nfailed +1\n/,
  );
});

test("a recover can take the current body, and says how to follow what a pause holds", async () => {
  const { cli, reknock, admin, tenant, receiver, refused, publishEach, subscription } = await startCliDesk({
    refuse: ["a"],
  });
  await publishEach(["a"]);
  refused.clear();
  await admin.put("/v1/formats/bare", { body: "{{data}}" });
  await tenant.patch(subscription.path, { format: "bare" });
  await admin.put("/v1/tenants/acme/pause");
  await reknock.advance(SECOND);
  const recover = cli(`recover ${subscription.subscription_key} -t acme --current-body`);
  const { stderr } = await whileTimePasses(reknock, recover);
  expect(stderr).toContain("0 delivered, 1 waiting");
  await admin.delete("/v1/tenants/acme/pause");
  const followed = await whileTimePasses(reknock, cli.json(/reknock (jobs .*)/.exec(stderr)[1]));
  expect(followed).toMatchObject({ delivered: 1, waiting: 0 });
  expect(receiver.events.at(-1).body).toBe('{"n":1}');
});

test("during an outage, --failing lists every tenant's, and --status ERROR points to it", async () => {
  const { cli, reknock } = await startCliDesk();
  const other = await reknock.tenant("globex");
  await other.subscribe(await reknock.receiver(() => 503));
  expect((await cli("subscriptions list --status ERROR")).stderr).not.toContain("--failing");
  await other.publishMany(2);
  await reknock.advance(SECOND);
  expect((await cli("subscriptions list --status ERROR")).stderr).toContain("--failing");
  const { stdout } = await cli("subscriptions list --failing");
  expect(stdout).toMatch(/globex +- +ACTIVE +\w+ +2 +\d{4}-.* HTTP 503/);
  expect(stdout).not.toContain("acme");
});

test("events are found by reference in every tenant, by id, or as unmatched, and one can be erased", async () => {
  const { cli, reknock } = await startCliDesk();
  await reknock.tenant("globex");
  const reference = "9007199254740993123";
  await cli(
    `publish -t acme --type paid --id e/1 --data {} --reference ${reference} --reference a,b --ordering-key k`,
  );
  await reknock.advance(SECOND);
  const input = `{"event_id":2,"event_data":{},"references":[${reference}]}`;
  expect((await cli("publish - -t globex --type paid", { input })).code).toBe(0);
  expect((await cli(`events find --reference ${reference}`)).stdout).toMatch(
    /globex +2 +paid .* matched no subscription\n.* acme +e\/1 +paid +\S+ +sent +at /,
  );
  expect((await cli(`events find --reference ${reference} -n 1`)).stderr).toContain("newest 1");
  expect(await cli.json("events find --unmatched -t globex")).toMatchObject([{ event_id: "2" }]);
  expect(await cli.json("events find --id e/1 -t acme")).toMatchObject([
    { references: [reference, "a,b"], ordering_key: "k" },
  ]);

  expect((await cli("events erase e/1 -t acme")).code).toBe(2);
  expect((await cli("events erase e/1 -t acme --yes")).code).toBe(0);
  expect((await cli("events find --id e/1 -t acme")).stdout).toContain("data erased");
  expect(await cli.json("events find --reference a,b")).toEqual([]);
});

test("cancel counts first, takes more ids than a request does, and says how many had gone", async () => {
  const { cli, reknock, publishEach, delivered } = await startCliDesk();
  await publishEach(["gone"]);
  const { paused_until } = await cli.json("tenants pause acme --until 2h");
  expect(Date.parse(`${paused_until}Z`) - reknock.clock.at).toBeGreaterThanOrEqual(7_199_000);
  await publishEach(["first", "kept", "last"]);
  await reknock.advance(SECOND);
  const unknown = Array.from({ length: 1000 }, (_, n) => `unknown-${n}`);
  cli.write("ids.txt", ["first", "gone", ...unknown, "last", "first"].join("\n"));

  expect((await cli("cancel -t acme --yes")).code).toBe(2);
  expect((await cli("cancel --id first --yes")).code).toBe(2);
  expect((await cli("cancel --type payment.settled --dry-run")).stdout).toBe(
    "Would cancel 3 webhooks of all tenants.\n",
  );
  expect(await cli("cancel -t acme --ids-file ids.txt")).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/Cancel 2 webhooks of acme\?.*--yes/),
  });
  const { stdout } = await whileTimePasses(reknock, cli("cancel -t acme --ids-file ids.txt --yes"));
  expect(stdout).toBe("Cancelled 2 webhooks; 1 had already gone.\n");
  await cli("tenants resume acme");
  await reknock.advance(5 * SECOND);
  expect(delivered()).toEqual(["gone", "kept"]);
});

test("a file of ids is read as a spreadsheet saves it, and one that would match nothing is refused", async () => {
  const cli = cliWith();
  const read = async (text) => {
    cli.write("ids", text);
    return [...(await readEventIds(join(cli.cwd, "ids")))];
  };
  expect(await read('\ufeffEvent ID\r\n\r\n a \r\n"b,c"\r\n\'0012\r\na')).toEqual(["a", "b,c", "0012"]);
  for (const [text, cause] of [
    ["a\n1.2E+11", /Line 2 .* shortened/],
    ["a\nb c", /Line 2 .* no space/],
    ["event_id,tenant\na,acme", /several columns/],
    ['["a","b"]', /JSON/],
    ['{"event_id":"a"}', /JSON/],
    ["\n", /no event_id/],
  ])
    await expect(read(text), text).rejects.toThrow(cause);
});

test("a support token reads, changes nothing, and gets a read-only console link", async () => {
  const { cli, admin, publishEach } = await startCliDesk();
  await publishEach(["a"]);
  const { token, token_id } = await cli.json("tokens create --support");
  const asSupport = { env: { REKNOCK_TOKEN: token } };
  expect((await cli("events find --id a -t acme", asSupport)).stdout).toContain("sent");
  expect((await cli("tenants pause acme", asSupport)).code).toBe(1);
  const link = await cli("console", asSupport);
  expect(link.stderr).toContain("read-only");
  const identity = () => admin.get("/v1/me", { token: /\/console#token=(.*)\n$/.exec(link.stdout)[1] });
  expect((await identity()).body).toMatchObject({ kind: "console", read_only: true });
  await cli("console --revoke");
  expect((await identity()).status).toBe(401);
  await cli(`tokens revoke ${token_id} --support`);
  expect(await cli.json("tokens list --support")).toEqual([]);
});

test("a replay can take the current body, and a format's body is shown and exported byte for byte", async () => {
  const { cli, admin, tenant, receiver, subscription } = await startCliDesk();
  await cli(["publish", "-t", "acme", "--type", "paid", "--id", "a", "--data", DIGITS]);
  await admin.put("/v1/formats/bare", { body: "{{data}}" });
  await admin.put("/v1/formats/text", { body: "={{event_id}}", content_type: "text/plain" });
  await tenant.patch(subscription.path, { format: "bare" });
  const [{ webhook_key }] = await cli.json("replay a -t acme --current-body");
  await tenant.patch(subscription.path, { format: "text" });
  await cli(`replay ${webhook_key} -t acme --current-body`);
  expect(receiver.events.slice(1).map(({ body }) => body)).toEqual([DIGITS, "=a"]);
  expect((await cli(`show ${webhook_key} -t acme`)).stdout).toContain(`\n${DIGITS}\n`);
  const { stdout } = await cli("export -t acme --format csv");
  expect(stdout).toContain(",'=a\r\n");
  expect(stdout).toContain(`,"${DIGITS.replaceAll('"', '""')}"\r\n`);
});
