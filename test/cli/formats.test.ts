import { createHmac } from "node:crypto";
import { expect, test } from "vitest";
import { certify } from "../outbound/certify.ts";
import { DIGITS, startCliScene } from "./support.ts";

const LEGACY = JSON.stringify({
  body: '{"id":"{{event_id}}","payload":{{data}}}',
  headers: { "X-Signature": "t={{timestamp}},v1={{signature}}" },
  signature: { algorithm: "hmac-sha256", signs: "{{timestamp}}.{{body}}", encoding: "hex" },
});

test("a format is saved, listed, printed as put takes it, and deleted", async () => {
  const { cli } = await startCliScene();
  expect((await cli("formats put legacy - --default", { input: `\ufeff${LEGACY}` })).code).toBe(0);
  await cli("formats put legacy -", { input: LEGACY });
  expect((await cli("formats list")).stdout).toMatch(/^legacy +hmac-sha256 .* X-Signature +default$/m);
  await cli("formats put copy -", { input: (await cli("formats get legacy")).stdout });
  expect(await cli.json("formats get copy")).toMatchObject(JSON.parse(LEGACY));
  expect((await cli("formats delete legacy --yes")).code).toBe(0);
  expect((await cli("formats get legacy")).code).toBe(1);
  expect((await cli("formats put x -", { input: "[]" })).stderr).toContain("stdin is not a format");
});

test("a preview is the request that the endpoint then gets, for a saved format or a file", async () => {
  const { cli, receiver } = await startCliScene();
  cli.write("legacy.json", LEGACY);
  cli.write("secret.txt", " s3cret \r\n");
  cli.write("data.json", DIGITS);
  await cli("formats put legacy legacy.json");
  await cli("tenants create a|b");
  const created = await cli(
    `subscriptions create ${receiver.url} -t a|b --no-verify --format legacy --plain-secret-file secret.txt`,
  );
  expect(created.stderr).toContain("The line break that ends secret.txt");
  const event = "-t a|b --type pay/ok --id ../1 --time 2026-05-05T13:22:01Z --data @data.json";
  await cli(`publish ${event}`);
  const [{ headers, body }] = receiver.requests;
  const timestamp = headers["webhook-timestamp"];
  const signature = createHmac("sha256", " s3cret ").update(`${timestamp}.${body}`).digest("hex");

  const flags = `${event} --plain-secret-file secret.txt --timestamp ${timestamp}`;
  const { stdout } = await cli(`formats preview legacy ${flags}`);
  expect(stdout).toContain(`X-Signature: t=${timestamp},v1=${signature}\n`);
  expect(stdout).toContain(`webhook-signature: ${headers["webhook-signature"]}\n`);
  expect(stdout.split("\n\n")[1]).toBe(`{"id":"../1","payload":${DIGITS}}`);
  expect((await cli(`formats preview --file legacy.json ${flags} --body`)).stdout).toBe(String(body));
  expect((await cli(`formats preview ${flags}`)).code).toBe(2);
});

test("a certificate is saved once, and a subscription's logins are set from files and removed", async () => {
  const { cli, receiver, subscription } = await startCliScene();
  const { cert, key } = certify({ name: "platform", endsInDays: 90 });
  cli.write("cert.pem", cert);
  cli.write("key.pem", key);
  cli.write("headers.txt", "X-Key: one\r\nX-Other: two\r\n");
  expect((await cli("certificates put bank --cert cert.pem --key key.pem")).code).toBe(0);
  expect((await cli("certificates list")).stdout).toMatch(/^bank .*CN=platform/m);
  const shown = (await cli("certificates get bank")).stdout;
  expect(shown).toContain("\n-----BEGIN CERTIFICATE-----\n");
  expect(shown).not.toContain("PRIVATE");

  const update = `subscriptions update ${subscription.subscription_key} -t acme`;
  const endpoint = `--endpoint ${receiver.url.replace("http:", "https:")} --no-verify`;
  const oauth2 = `--oauth2-token-url ${receiver.url}/token --oauth2-client-id me --oauth2-client-secret-file -`;
  const { stdout } = await cli(
    `${update} ${endpoint} --tls-ca cert.pem --tls-certificate-key bank ${oauth2} -H @headers.txt --external-id 7 --signing ed25519 --ordered --json`,
    { input: "client-secret" },
  );
  expect(JSON.parse(stdout)).toMatchObject({
    tls: { has_ca: true, certificate_key: "bank" },
    oauth2: { client_id: "me" },
    headers: { "X-Key": "********", "X-Other": "********" },
    external_id: "7",
    ordered: true,
    public_key: expect.stringMatching(/^whpk_/),
  });
  expect((await cli("certificates delete bank --yes")).stderr).toContain("in use");
  for (const own of ["", " --tls-cert cert.pem --tls-key key.pem"]) {
    await cli.json(update + own);
    const input = (await cli("subscriptions export --format csv")).stdout;
    expect(input).toContain("BEGIN CERTIFICATE");
    expect((await cli("subscriptions import -", { input })).stdout).toContain("unchanged 1");
  }
  expect((await cli("certificates delete bank --yes")).code).toBe(0);
  expect(await cli.json(`${update} --no-tls --no-oauth2 --no-external-id`)).toMatchObject({
    tls: null,
    oauth2: null,
    external_id: null,
  });
});

test("a file's integer ids keep their digits, and wider names work in every command", async () => {
  const { cli, reknock, receiver } = await startCliScene();
  const tenant = "auth0|a+b@c.d";
  await cli(`tenants create ${tenant}`);
  await cli(`subscriptions create ${receiver.url} -t ${tenant} --no-verify --event-types orders/paid`);
  const ids = ["9007199254740993123", "gid://shop/Order/1?a=+&b=%20#'"];
  const input = [ids[0], JSON.stringify(ids[1])].map((id) => `{"event_id":${id},"event_data":{}}`).join("\n");
  expect((await cli(`publish - -t ${tenant} --type orders/paid`, { input })).code).toBe(0);
  for (const id of ids) {
    expect(await cli.json(`show ${id} -t ${tenant}`)).toMatchObject({ event_id: id, tenant_key: tenant });
    expect(await cli.json(`replay ${id} -t ${tenant}`)).toMatchObject([{ event_id: id, status: "sent" }]);
  }
  await reknock.advance(1000);
  expect(await cli.json(`list -t ${tenant} --type orders/paid`)).toHaveLength(4);
});
