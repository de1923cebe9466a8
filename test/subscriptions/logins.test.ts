import { describe, expect, test } from "vitest";
import { HOST, pki, startServer, tlsOf } from "../outbound/servers.ts";
import { HOUR, MINUTE, SECOND, startReknock } from "../support/reknock.ts";
import { auditsOf, faultsOf, isPutOf, itemsOf, SUBSCRIPTIONS, writesOf } from "./support.ts";

const CERTIFICATE = "/v1/client-certificates/bank";
const CLIENT_SECRET = "Zq81xLw0aPn47TTe";

/** It takes any request, and notes the certificate that came with it. */
const startBank = (answer = undefined) =>
  startServer(answer, { requestCert: true, rejectUnauthorized: false });

const clientsOf = ({ requests }) => requests.map(({ client }) => client);
const pemsOf = ({ cert, key }) => ({ cert, key });

async function startIssuer() {
  const issuer = await startBank((_request, response) => void response.end('{"access_token":"t0ken"}'));
  const oauth2 = { token_url: `${issuer.url}?code=s3cret`, client_id: "id", client_secret: CLIENT_SECRET };
  return { ...issuer, oauth2 };
}

async function start() {
  const reknock = await startReknock();
  const [tenant, bank] = [await reknock.tenant(), await startBank()];
  const adminPatch = ({ path }, fields) => reknock.admin.patch(`${path}?tenant_key=acme`, fields);
  return { reknock, tenant, bank, adminPatch };
}

describe("a subscription's own certificate and OAuth2 client", () => {
  test("are used, and their secrets are in no answer, log or readable item", async () => {
    const { reknock, tenant, bank } = await start();
    const issuer = await startIssuer();
    const fields = { tls: tlsOf(pki().acme), oauth2: issuer.oauth2, external_id: "a" };
    const subscription = await tenant.subscribe(bank, { ...fields, verify: true });
    expect(subscription).toMatchObject({
      status: "ACTIVE",
      tls: { has_ca: true, subject: "CN=acme", certificate_key: null },
      oauth2: { client_id: "id", scope: null, auth_method: "basic" },
    });
    expect([clientsOf(issuer), bank.requests]).toMatchObject([
      ["acme"],
      [{ client: "acme", headers: { authorization: "Bearer t0ken" } }],
    ]);
    await reknock.advance(MINUTE);

    reknock.aws.reset();
    expect((await tenant.post(SUBSCRIPTIONS, { url: bank.url, ...fields })).body.result).toBe("unchanged");
    const { ca, cert } = (await tenant.get(subscription.path)).body.tls;
    await tenant.patch(subscription.path, { tls: { ca, cert }, oauth2: subscription.oauth2 });
    expect(writesOf(reknock)).toEqual([]);

    const changed = await tenant.patch(subscription.path, {
      tls: pemsOf(pki().globex),
      oauth2: { scope: "s" },
    });
    const list = await tenant.get(SUBSCRIPTIONS);
    expect(list.body.data[0].tls).not.toHaveProperty("cert");
    const seen = JSON.stringify([
      subscription,
      changed.text,
      list.text,
      reknock.logs,
      await itemsOf(reknock),
    ]);
    expect(seen).not.toMatch(new RegExp(`PRIVATE KEY|${CLIENT_SECRET}`));
    expect(JSON.stringify(reknock.logs)).not.toContain("s3cret");
    expect(auditsOf(reknock, "subscription.setting_changed")).toMatchObject([
      { setting: "tls", from: expect.stringContaining("CN=acme"), to: expect.stringContaining("CN=globex") },
      { setting: "oauth2" },
    ]);
    const { token } = (await reknock.admin.post("/v1/tenants/acme/portal-links", { read_only: true })).body;
    expect((await tenant.get(subscription.path, { token })).body.oauth2.token_url).toMatch(/code=\*+$/);
  });

  test("keep their PEMs in an item that goes when it is replaced, deleted or never used", async () => {
    const { reknock, tenant, bank } = await start();
    const subjects = async () => (await itemsOf(reknock, "M#")).map(({ facts }) => facts.M.subject.S);
    const { path } = await tenant.subscribe(bank, { tls: tlsOf(pki().acme) });
    expect(JSON.stringify(await itemsOf(reknock, "S#")).length).toBeLessThan(2500);
    await tenant.patch(path, { tls: pemsOf(pki().globex) });
    await reknock.advance(SECOND);
    expect(await subjects()).toEqual(["CN=globex"]);

    const mend = reknock.aws.breakWhen(isPutOf("S#"));
    await tenant.patch(path, { tls: pemsOf(pki().acme) });
    mend();
    await reknock.advance(6 * MINUTE);
    await reknock.sweep();
    expect(await subjects()).toEqual(["CN=globex"]);

    await tenant.delete(path);
    reknock.dropTimers();
    await reknock.sweep();
    expect(await subjects()).toEqual([]);
  });

  test("never follow url or token_url to another host", async () => {
    const { tenant, bank } = await start();
    const [issuer, other] = [await startIssuer(), await startIssuer()];
    const subscribe = () => tenant.subscribe(bank, { tls: tlsOf(pki().acme), oauth2: issuer.oauth2 });
    const { path, tls, oauth2 } = await subscribe();
    const patch = (fields, to = path) => tenant.patch(to, fields);
    expect((await patch({ url: `${bank.url}/2`, oauth2: { token_url: issuer.url } })).body.tls).toEqual(tls);
    expect(faultsOf(await patch({ url: other.url, tls: { cert: tls.cert }, oauth2 }))).toMatch(
      /^oauth2.client_secret must be given again.*tls.key must be given again/,
    );
    expect(faultsOf(await patch({ oauth2: { token_url: other.url } }))).toMatch(
      /^oauth2.client_secret must be given/,
    );

    const withoutCert = { has_ca: true, cert: null, subject: null };
    expect((await patch({ url: other.url })).body).toMatchObject({ tls: withoutCert, oauth2: null });
    const moved = await patch(
      { oauth2: { ...other.oauth2, client_secret: "new" } },
      (await subscribe()).path,
    );
    expect(moved.body.tls).toMatchObject(withoutCert);
    expect(clientsOf(other)).toEqual([undefined, undefined]);
    expect(JSON.stringify(other.requests)).not.toContain(btoa(`id:${CLIENT_SECRET}`));
  });

  test("are refused with every cause at once", async () => {
    const reknock = await startReknock({ settings: { publicOnly: true } });
    const tenant = await reknock.tenant();
    await reknock.admin.put("/v1/formats/bearer", {
      body: "{{data}}",
      headers: { Authorization: "{{event_id}}" },
    });
    const { acme, globex, expired } = pki();
    const url = `https://${HOST}/hooks`;
    const oauth2 = { token_url: url, client_id: "id", client_secret: "s" };
    for (const [fields, fault] of [
      [
        { tls: { ca: "x", cert: acme.cert, key: globex.key }, rate_limit: 0 },
        /rate_limit.*tls.ca.*tls.key does not match/,
      ],
      [{ tls: pemsOf(expired) }, /^tls.cert expired on/],
      [{ tls: { cert: acme.cert } }, /^tls.key is required/],
      [{ tls: { key: acme.key } }, /^tls.cert is required/],
      [{ tls: { ...pemsOf(acme), certificate_key: "a" } }, /^tls.certificate_key cannot/],
      [{ oauth2: {} }, /token_url is required.*client_id is required.*client_secret is required/],
      [{ oauth2: { ...oauth2, token_url: "https://127.1/token" } }, /^oauth2.token_url is not allowed/],
      [{ oauth2: { ...oauth2, token_url: `http://${HOST}` } }, /^oauth2.token_url is not allowed/],
      [{ oauth2: { ...oauth2, token_url: `${url} 2` } }, /^oauth2.token_url has a space/],
      [{ oauth2: { ...oauth2, token_url: `https://a:b@${HOST}` } }, /^oauth2.token_url must have no user/],
      [{ oauth2, headers: { AUTHORIZATION: "x" } }, /^oauth2 cannot .* Authorization header/],
      [{ oauth2, url: `https://a@${HOST}` }, /^oauth2 cannot .* in the URL/],
      [{ oauth2, format: "bearer" }, /^oauth2 cannot .* the format bearer/],
    ])
      expect(faultsOf(await tenant.post(SUBSCRIPTIONS, { url, verify: false, ...fields }))).toMatch(fault);
  });

  test("are tried at once when mended, and hold nothing up when renewed", async () => {
    const { reknock, tenant, bank } = await start();
    bank.answer = ({ client }) => (client === "acme" ? 200 : 403);
    const { path } = await tenant.subscribe(bank, { tls: tlsOf(pki().globex), retry_policy: [86_400] });
    const { webhooks } = await tenant.publish();
    await reknock.advance(HOUR);
    const mended = await tenant.patch(path, { tls: pemsOf(pki().acme) });
    expect(mended.body).toMatchObject({ status: "ACTIVE", failing_since: null, last_error: null });
    await reknock.advance(2 * SECOND);
    expect((await tenant.webhook(webhooks[0])).status).toBe("sent");
    expect((await tenant.attempts(webhooks[0])).map(({ url }) => url)).toEqual([bank.url, bank.url]);

    const renewed = await tenant.patch(path, { tls: pemsOf(pki().globex) });
    expect(renewed.body).toMatchObject({ status: "ACTIVE", last_error: expect.stringContaining("403") });
  });
});

describe("one of the platform's certificates", () => {
  async function startAttached() {
    const scene = await start();
    const { reknock, tenant, bank, adminPatch } = scene;
    expect((await reknock.admin.put(CERTIFICATE, pemsOf(pki().acme))).status).toBe(201);
    const subscription = await tenant.subscribe(bank, { tls: tlsOf(), external_id: "a" });
    await adminPatch(subscription, { tls: { certificate_key: "Bank" }, verify: false });
    return { ...scene, subscription };
  }

  test("is renewed for its endpoints by one PUT, and cannot be deleted under them", async () => {
    const { reknock, tenant, bank, subscription } = await startAttached();
    const { admin } = reknock;
    await tenant.publish();
    const renewed = await admin.put(CERTIFICATE, { cert: pki().globex.key + pki().globex.cert });
    await tenant.publish();
    expect([renewed.status, clientsOf(bank)]).toEqual([200, ["acme", "globex"]]);
    expect((await tenant.get(subscription.path)).body.tls).toMatchObject({
      certificate_key: "bank",
      subject: "CN=globex",
      expires_at: renewed.body.expires_at,
      cert: null,
    });
    expect((await admin.get(CERTIFICATE)).body).toEqual(renewed.body);
    expect((await admin.get("/v1/client-certificates")).body.data).toEqual([
      { ...renewed.body, cert: undefined },
    ]);
    expect(JSON.stringify([renewed.body, reknock.logs, await itemsOf(reknock)])).not.toContain("PRIVATE KEY");
    expect(faultsOf(await admin.put(CERTIFICATE, pemsOf(pki().expired)))).toMatch(/^cert expired/);
    expect(faultsOf(await admin.put(CERTIFICATE, { pfx: "AAAA" }))).toMatch(/^pfx /);

    expect((await admin.delete(CERTIFICATE)).body.description).toContain(subscription.subscription_key);
    await tenant.patch(subscription.path, { tls: { certificate_key: null } });
    expect([(await admin.delete(CERTIFICATE)).status, (await admin.get(CERTIFICATE)).status]).toEqual([
      204, 404,
    ]);
    expect(auditsOf(reknock).filter(({ certificate }) => certificate === "bank")).toHaveLength(3);
  });

  test("has its failing endpoints tried at once when it is replaced", async () => {
    const { reknock, tenant, bank, subscription } = await startAttached();
    bank.answer = ({ client }) => (client === "globex" ? 200 : 403);
    await tenant.patch(subscription.path, { retry_policy: [86_400] });
    const { webhooks } = await tenant.publish();
    await reknock.advance(10 * MINUTE);
    await reknock.admin.put(CERTIFICATE, pemsOf(pki().globex));
    await reknock.advance(2 * SECOND);
    expect((await tenant.webhook(webhooks[0])).status).toBe("sent");
    expect((await reknock.sweep()).armed).toBe(0);
  });

  test("stays through a tenant's other changes, and is never the tenant's to aim", async () => {
    const { tenant, bank, subscription, adminPatch } = await startAttached();
    const own = await startIssuer();
    const tls = { ...tlsOf(), certificate_key: "bank" };
    const patch = (fields) => tenant.patch(subscription.path, fields);
    for (const fields of [{ description: "d" }, { url: `${bank.url}/2` }, { tls: tlsOf() }, { tls }])
      expect((await patch(fields)).body.tls.certificate_key).toBe("bank");
    for (const answer of [
      await tenant.post(SUBSCRIPTIONS, { url: own.url, tls }),
      await tenant.post(SUBSCRIPTIONS, { url: own.url, tls: { certificate_key: "unknown" } }),
      await tenant.post(SUBSCRIPTIONS, { url: own.url, tls, external_id: "a" }),
      await patch({ url: own.url, tls }),
      await patch({ oauth2: own.oauth2, tls }),
      await tenant.get(CERTIFICATE),
    ])
      expect(answer.status).toBe(403);

    expect((await patch({ oauth2: own.oauth2 })).body.tls.certificate_key).toBeNull();
    const importedAgain = await adminPatch(subscription, { url: bank.url, tls });
    expect(faultsOf(importedAgain)).toMatch(/^tls.certificate_key would be shown to/);
    await adminPatch(subscription, { url: bank.url, tls, oauth2: null });
    expect((await patch({ url: own.url })).body.tls.certificate_key).toBeNull();
    expect(clientsOf(own)).toEqual([undefined, undefined]);
  });
});
