import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { listen } from "../../local/listen.ts";
import { jsonLines, startCliScene } from "./support.ts";

const WHSEC = `whsec_${Buffer.alloc(24, 7).toString("base64")}`;

async function listOf({ admin }, tenant) {
  return (await admin.get(`/v1/webhook-subscriptions?tenant_key=${encodeURIComponent(tenant)}`)).body.data;
}

async function secretOf({ admin }, { subscription_key, tenant_key }) {
  const query = `tenant_key=${encodeURIComponent(tenant_key)}`;
  return (await admin.get(`/v1/webhook-subscriptions/${subscription_key}/secret?${query}`)).body.secret;
}

const changesIn = (logs) =>
  logs.filter((line) => /subscription\.|secret\.|tenant\./.test(JSON.stringify(line)));

test("an import makes tenants and endpoints, pings nobody, and changes nothing when it is run again", async () => {
  const { cli, reknock, receiver } = await startCliScene();
  cli.write(
    "old.csv",
    `tenant_key,tenant_name,external_id,url,plain_secret,headers.X-Key,status
auth0|7+a@b.c,Bank,ep/1,${receiver.url}/1,short,k1,active
auth0|7+a@b.c,Bank,,${receiver.url}/2,,,
acme,,,${receiver.url}/3,other,k3,disabled
`,
  );
  const dry = await cli("subscriptions import old.csv --dry-run");
  expect(dry.stdout).toBe(
    "Dry run: would create 3, update 0, leave 0 unchanged, refuse 0. New tenants: 1.\n",
  );
  expect(await cli.json("tenants list")).toHaveLength(1);

  const first = await cli("subscriptions import old.csv");
  expect(first).toMatchObject({
    code: 0,
    stdout: "Created 3, updated 0, unchanged 0, refused 0. New tenants: 1.\n",
  });
  expect(first.stderr).toMatch(/1 subscription with no secret in the file got a new one.* row 3\./);
  const bank = await listOf(reknock, "auth0|7+a@b.c");
  const byUrl = (n) => bank.find(({ url }) => url.endsWith(`/${n}`));
  expect(byUrl(1)).toMatchObject({ external_id: "ep/1", status: "ACTIVE", headers: { "X-Key": "********" } });
  expect(await secretOf(reknock, byUrl(1))).toBe("short");
  expect((await listOf(reknock, "acme")).map(({ status }) => status).sort()).toEqual(["ACTIVE", "DISABLED"]);
  expect((await cli.json("tenants show auth0|7+a@b.c")).name).toBe("Bank");
  const generated = await secretOf(reknock, byUrl(2));
  await reknock.advance(60_000);

  const changes = changesIn(reknock.logs).length;
  expect(await cli("subscriptions import old.csv")).toEqual({
    code: 0,
    stdout: "Created 0, updated 0, unchanged 3, refused 0. New tenants: 0.\n",
    stderr: "",
  });
  expect(changesIn(reknock.logs)).toHaveLength(changes);
  expect(await listOf(reknock, "auth0|7+a@b.c")).toEqual(bank);
  expect(await secretOf(reknock, byUrl(2))).toBe(generated);
  expect(receiver.pings).toEqual([]);
});

test("a corrected file updates in place: a secret filled in, an external_id added, a URL moved", async () => {
  const { cli, reknock, receiver } = await startCliScene();
  const run = async (row, flags = "") =>
    (await cli(`subscriptions import - -t new${flags}`, { input: `url,external_id,plain_secret\n${row}` }))
      .stdout;
  await run(`${receiver.url}/a`);
  expect(await run(`${receiver.url}/a,e1,real`, " --dry-run")).toContain("update 1");
  expect((await listOf(reknock, "new"))[0].external_id).toBeNull();
  expect(await run(`${receiver.url}/a,e1,real`)).toContain("updated 1");
  expect(await run(`${receiver.url}/b,e1,real`, " --verify")).toContain("updated 1");
  const all = await listOf(reknock, "new");
  expect(all).toMatchObject([{ external_id: "e1", url: `${receiver.url}/b` }]);
  expect(await secretOf(reknock, all[0])).toBe("real");
  expect(receiver.pings).toHaveLength(1);
});

test("importing again does not overrule an endpoint's ERROR", async () => {
  const { cli, reknock, tenant, receiver } = await startCliScene({ answer: () => 410 });
  await tenant.publish();
  const { stdout } = await cli("subscriptions import - -t acme", {
    input: `url,status\n${receiver.url},active`,
  });
  expect(stdout).toContain("unchanged 1");
  expect(await listOf(reknock, "acme")).toMatchObject([{ status: "ERROR" }]);
});

test("bad rows and second rows for one endpoint are refused alike in a dry run, a first run and a second", async () => {
  const { cli, reknock, receiver } = await startCliScene();
  cli.write(
    "old.csv",
    `tenant_key,external_id,url,description,format
t1,a,${receiver.url}/1,first
t1,a,${receiver.url}/2,second
t1,b,${receiver.url}/1,shares a URL

t1,,${receiver.url}/3,first
t1,,${receiver.url.replace("http", "HTTP")}/3,second
t1,c,${receiver.url}/3,third
t2,,not a url
t3,,${receiver.url},,nosuch
,,${receiver.url}
`,
  );
  for (const flags of [" --dry-run", "", ""]) {
    const { code, stdout } = await cli(`subscriptions import old.csv --json${flags}`);
    expect(code).toBe(1);
    expect(jsonLines(stdout).filter((line) => line.error)).toEqual([
      { row: 3, error: expect.stringContaining("same endpoint as row 2") },
      { row: 7, error: expect.stringContaining("same endpoint as row 6") },
      { row: 8, error: expect.stringContaining("same endpoint as row 6") },
      { row: 9, error: expect.stringMatching(/^url /) },
      { row: 10, error: expect.stringMatching(/format/i) },
      { row: 11, error: "tenant_key is required" },
    ]);
    expect(jsonLines(stdout).at(-1)).toMatchObject({ updated: 0, refused: 6, complete: true });
  }
  const descriptions = (await listOf(reknock, "t1")).map(({ description }) => description);
  expect(descriptions.sort()).toEqual(["first", "first", "shares a URL"]);
  expect((await cli.json("tenants list")).map(({ tenant_key }) => tenant_key)).toEqual(["acme", "t1"]);
});

test("a dry run counts a tenant's rows against its limit, and a log is told how far it has come", async () => {
  const { cli, receiver } = await startCliScene();
  const rows = Array.from({ length: 1000 }, (_, n) => (n < 50 ? `${receiver.url}/${n},s` : ",s"));
  const input = `url,plain_secret\n${rows.join("\n")}`;
  const { stdout, stderr } = await cli("subscriptions import - -t acme --dry-run", { input });
  expect(stdout).toContain("would create 49,");
  expect(stderr).toContain("row 51: A tenant can have at most 50 subscriptions.");
  expect(stderr).toContain("1,000 rows so far.");
});

test("a create whose answer is lost is repeated, and doubles nothing", async () => {
  const { cli, reknock, receiver } = await startCliScene();
  const seen = new Set();
  const lossy = await listen(
    createServer(async (request, response) => {
      const { method, url, headers } = request;
      const body = (await text(request)) || undefined;
      const answer = await reknock.admin.call(method, url, body, {
        headers: { "idempotency-key": headers["idempotency-key"] ?? "" },
      });
      if (method === "POST" && !seen.has(body)) response.destroy();
      else response.writeHead(answer.status).end(answer.text);
      seen.add(body);
    }),
  );
  onTestFinished(lossy.close);
  const input = `url,external_id\n${receiver.url}/1,named\n${receiver.url}/2,`;
  const { stdout } = await cli("subscriptions import - -t acme", { input, env: { REKNOCK_URL: lossy.url } });
  expect(stdout).toContain("Created 2,");
  expect(await listOf(reknock, "acme")).toHaveLength(3);
});

test("a token that may not import stops the run at once", async () => {
  const { cli, receiver } = await startCliScene();
  const { token } = await cli.json("tokens create --publish");
  const input = `url\n${receiver.url}/1\n${receiver.url}/2`;
  expect(await cli("subscriptions import - -t acme", { input, env: { REKNOCK_TOKEN: token } })).toEqual({
    code: 1,
    stdout: "",
    stderr: expect.stringMatching(/^reknock: This token may not.*\n$/),
  });
});

test.each(["csv", "jsonl"])(
  "an export in %s imports unchanged, and with secrets into another deployment",
  async (format) => {
    const { cli, reknock, tenant, receiver } = await startCliScene();
    const other = await reknock.tenant("+0012");
    await other.subscribe(receiver, {
      external_id: "00123",
      plain_secret: " =1+1,",
      description: "=cmd()\nSão ",
    });
    await other.subscribe(receiver, { external_id: "1.2E+11", signing: "ed25519", retry_policy: [5, 60] });
    const { path } = await other.subscribe(receiver, {
      external_id: "off",
      secret: WHSEC,
      format: "standard",
      event_types: ["a.*", "b/c"],
      filter: { amount: [{ numeric: [">", 1] }] },
      rate_limit: 1000,
      catch_up: false,
    });
    await other.patch(path, { status: "DISABLED" });
    const oauth2 = { token_url: `${receiver.url}/token`, client_id: "42", client_secret: "hidden-one" };
    const hidden = await tenant.subscribe(receiver, { headers: { "X-Key": "hidden-two" }, oauth2 });

    const bare = (await cli(`subscriptions export --format ${format}`)).stdout;
    expect(bare).not.toMatch(/whsec_|whsk_|=1\+1|hidden-/);
    const full = await cli(`subscriptions export --format ${format} --secrets`);
    expect(full.stderr).toContain("add those of 1 subscription");
    if (format === "csv")
      for (const cell of ["'+0012,", ",'00123,", ",'1.2E+11,", `"'=cmd()`]) expect(bare).toContain(cell);
    for (const input of [bare, full.stdout])
      expect((await cli("subscriptions import -", { input })).stdout).toContain(
        "updated 0, unchanged 5, refused 0",
      );

    await tenant.delete(hidden.path);
    const input = (await cli(`subscriptions export --format ${format} --secrets -t +0012`)).stdout;
    const fresh = await startCliScene();
    expect((await fresh.cli("subscriptions import -", { input })).stdout).toContain("Created 3,");
    const exported = async (from) =>
      jsonLines((await from("subscriptions export --secrets -t +0012")).stdout)
        .map(({ subscription_key, ...fields }) => fields)
        .sort((a, b) => a.external_id.localeCompare(b.external_id));
    const original = await exported(cli);
    expect(original).toMatchObject([
      { plain_secret: " =1+1," },
      { secret: expect.stringMatching(/^whsk_/) },
      { secret: WHSEC },
    ]);
    expect(await exported(fresh.cli)).toEqual(original);
  },
);
