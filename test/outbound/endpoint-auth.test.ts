import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ADMIN_TOKEN } from "../support/api.ts";
import { temporaryFolder } from "../support/dev-server.ts";
import { blockUnder, runBlock } from "../support/docs.ts";
import { MINUTE, SECOND, startReknock } from "../support/reknock.ts";
import { nginxTest, pki, startNginx, startProxy, startServer, startTokenServer, tlsOf } from "./servers.ts";

// Client certificates and OAuth2, from the API to servers that are not ours.

const CLIENT_SECRET = "Zq81xLw0aPn47TTe";
const clientAt = ({ url }) => ({ token_url: url, client_id: "payments", client_secret: CLIENT_SECRET });

nginxTest("nginx gets each tenant's own certificate, with a token, through a proxy", async () => {
  const [nginx, issuer, proxy] = [await startNginx(), await startTokenServer(), await startProxy()];
  const reknock = await startReknock({ egressProxy: proxy.url });
  const tenants = [await reknock.tenant("acme"), await reknock.tenant("globex")];
  for (const tenant of tenants) {
    const fields = { verify: true, tls: tlsOf(pki()[tenant.key]), oauth2: clientAt(issuer) };
    expect(await tenant.subscribe(nginx, fields)).toMatchObject({ status: "ACTIVE" });
  }
  for (const tenant of tenants) expect((await tenant.publish()).webhooks).toMatchObject([{ status: "sent" }]);
  await expect
    .poll(() => nginx.log().map(({ client }) => client), { timeout: 30_000 })
    .toEqual(["CN=acme", "CN=globex", "CN=acme", "CN=globex"]);
  expect(issuer.requests).toHaveLength(2);
  expect(new Set(proxy.asked)).toEqual(
    new Set([nginx, issuer].map(({ url }) => `CONNECT 127.0.0.1:${new URL(url).port}`)),
  );
});

nginxTest("nginx's 400 over a certificate begins an outage, and a new certificate ends it", async () => {
  const nginx = await startNginx();
  const reknock = await startReknock();
  const tenant = await reknock.tenant();
  const subscription = await tenant.subscribe(nginx, { tls: tlsOf(pki().stranger) });
  const [webhook] = (await tenant.publish()).webhooks;
  expect(await tenant.attempts(webhook)).toMatchObject([
    { response_status: 400, error_code: "client_certificate_refused" },
  ]);
  expect((await tenant.get(subscription.path)).body.failing_since).toEqual(expect.any(String));

  expect((await tenant.patch(subscription.path, { tls: tlsOf(pki().acme) })).status).toBe(200);
  await reknock.advance(MINUTE);
  expect(await tenant.webhook(webhook)).toMatchObject({ status: "sent" });
  expect((await tenant.get(subscription.path)).body.failing_since).toBeNull();
});

test("1,000 published events make one handshake for each socket, and one token request", async () => {
  const [bank, issuer] = [await startServer(undefined, { requestCert: true }), await startTokenServer()];
  const tenant = await (await startReknock()).tenant();
  await tenant.subscribe(bank, { tls: tlsOf(pki().acme), oauth2: clientAt(issuer) });
  await tenant.publishMany(1000);
  const seen = new Set(bank.requests.map(({ client, headers }) => `${client} ${headers.authorization}`));
  expect([bank.requests.length, ...seen]).toEqual([1000, `acme Bearer ${issuer.requests[0].token}`]);
  expect([issuer.requests.length, bank.handshakes.length]).toEqual([1, bank.connections]);
  // One batch's worth. Later sockets, if these have lapsed, resume the session.
  expect(bank.handshakes.filter(({ resumed }) => !resumed).length).toBeLessThanOrEqual(100);
});

test.each([
  [400, "oauth2_client_refused"],
  [410, "oauth2_unavailable"],
])(
  "a token server's %i is an outage, and neither a refusal of the event nor the endpoint's end",
  async (status, code) => {
    const [bank, issuer] = [await startServer(), await startServer(() => status)];
    const tenant = await (await startReknock()).tenant();
    const subscription = await tenant.subscribe(bank, { oauth2: clientAt(issuer) });
    const [webhook] = (await tenant.publish()).webhooks;
    expect(await tenant.attempts(webhook)).toMatchObject([{ response_status: null, error_code: code }]);
    expect((await tenant.get(subscription.path)).body).toMatchObject({
      status: "ACTIVE",
      failing_since: expect.any(String),
      last_error_code: code,
    });
  },
);

test("a revoked token costs no attempt, and an echoed one reaches no answer or log", async () => {
  const [bank, issuer] = [await startServer(), await startTokenServer()];
  const reknock = await startReknock();
  const tenant = await reknock.tenant();
  const subscription = await tenant.subscribe(bank, { oauth2: clientAt(issuer), retry_policy: [1] });
  await tenant.publish();
  bank.answer = ({ headers }) => (headers.authorization.endsWith(issuer.requests[0].token) ? 401 : 200);
  expect((await tenant.publish()).webhooks).toMatchObject([{ status: "sent", attempts_made: 1 }]);

  bank.answer = ({ headers }, response) => void response.writeHead(401).end(`bad ${headers.authorization}`);
  const [webhook] = (await tenant.publish()).webhooks;
  await reknock.advance(2 * SECOND);
  const attempts = await tenant.attempts(webhook);
  const refused = {
    error_code: "oauth2_token_refused",
    response_body: expect.stringMatching(/^bad Bearer \*+$/),
  };
  expect(attempts).toMatchObject([refused, refused]);
  const shown = JSON.stringify([attempts, reknock.logs, (await tenant.get(subscription.path)).body]);
  for (const secret of [CLIENT_SECRET, ...issuer.requests.map(({ token }) => token.slice(-20))]) {
    expect(shown).not.toContain(secret);
  }
});

test("the page's example makes an active subscription", async () => {
  const [bank, issuer] = [await startServer(undefined, { requestCert: true }), await startTokenServer()];
  const reknock = await startReknock();
  await reknock.tenant("acme");
  const cwd = temporaryFolder();
  const { ca, cert, key } = tlsOf(pki().acme);
  for (const [name, pem] of Object.entries({ "ca.pem": ca, "client.pem": cert, "client.key": key })) {
    writeFileSync(join(cwd, name), pem);
  }
  const env = {
    REKNOCK_URL: reknock.url,
    REKNOCK_TOKEN: ADMIN_TOKEN,
    ENDPOINT: bank.url,
    TOKEN_URL: issuer.url,
    CLIENT_SECRET,
  };
  const { stdout } = await runBlock(blockUnder("docs/endpoint-auth.md", "Deliver to a bank", "sh"), {
    cwd,
    env,
  });
  expect(JSON.parse(stdout).status).toBe("ACTIVE");
  expect([bank.requests, issuer.requests]).toMatchObject([
    [{ client: "acme" }],
    [{ body: { scope: "webhooks:write" } }],
  ]);
});
