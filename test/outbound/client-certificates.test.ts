import { describe, expect, test } from "vitest";
import { SecureContexts } from "../../functions/destinations/http/secure-contexts.ts";
import { certify } from "./certify.ts";
import { HOST, inTens, materialOf, nginxTest, pki, startNginx, startSender, startServer } from "./servers.ts";

const DEMANDING = { requestCert: true, rejectUnauthorized: true };
const codeOf = ({ failure }) => failure?.code;

describe.each(["TLSv1.2", "TLSv1.3"])("under %s", (protocol) => {
  nginxTest("nginx demands a client certificate, and gets one", async () => {
    const nginx = await startNginx(protocol);
    expect(await startSender()(nginx.url, { tls: materialOf(pki().acme) })).toMatchObject({ status: 204 });
    await expect.poll(nginx.log, { timeout: 30_000 }).toMatchObject([{ protocol, client: "CN=acme" }]);
  });

  nginxTest("nginx's 400 for a missing or bad certificate is told from any other 400", async () => {
    const { url } = await startNginx(protocol);
    const { acme, stranger, expired } = pki();
    const send = startSender();
    const outcomes = await Promise.all([
      send(url, { tls: materialOf() }),
      send(url, { tls: materialOf(stranger) }),
      send(url, { tls: materialOf(expired) }),
      send(`${url}picky`, { tls: materialOf(acme) }),
    ]);
    expect(outcomes.map((outcome) => [outcome.status, codeOf(outcome)])).toEqual([
      [400, "client_certificate_required"],
      [400, "client_certificate_refused"],
      [400, "client_certificate_refused"],
      [400, "http_status"],
    ]);
  });

  test("an alert or a hang-up over the certificate is named, each time", async () => {
    const { url, requests } = await startServer(undefined, { ...DEMANDING, maxVersion: protocol });
    const send = startSender();
    const [none, stranger] = [materialOf(), materialOf(pki().stranger)];
    for (let round = 0; round < 3; round++) {
      expect(codeOf(await send(url, { tls: none }))).toBe("client_certificate_required");
      expect(codeOf(await send(url, { tls: stranger }))).toBe("client_certificate_refused");
    }
    expect(requests).toEqual([]);
  });

  test("a server that has taken the certificate and then hangs up has reset the connection", async () => {
    const server = await startServer(undefined, { ...DEMANDING, maxVersion: protocol });
    const send = startSender();
    const tls = materialOf(pki().acme);
    await send(server.url, { tls });
    server.answer = (_request, response) => response.destroy();
    expect(codeOf(await send(server.url, { tls }))).toBe("connection_reset");
  });

  test("a socket or a session serves one tenant, with one set of credentials", async () => {
    const server = await startServer(undefined, { ...DEMANDING, maxVersion: protocol });
    const send = startSender();
    const acme = { tenantId: "acme", tls: materialOf(pki().acme) };
    // As when the platform attaches one of its certificates for two tenants.
    const sharing = { tenantId: "globex", tls: acme.tls };
    const renewed = { tenantId: "acme", tls: materialOf(pki().globex) };
    for (const fields of [acme, sharing, renewed, acme, sharing, renewed]) await send(server.url, fields);
    const ports = server.requests.map(({ port }) => port);
    expect([new Set(ports).size, ports.slice(3)]).toEqual([3, ports.slice(0, 3)]);
    expect(server.requests.slice(0, 3).map(({ client }) => client)).toEqual(["acme", "acme", "globex"]);
    expect(server.handshakes.map(({ resumed }) => resumed)).toEqual([false, false, false]);

    await Promise.all([send(server.url, acme), send(server.url, acme)]);
    expect(server.handshakes.slice(3)).toMatchObject([{ resumed: true }]);
  });
});

test("a handshake that fails for want of a shared cipher is not blamed on a certificate", async () => {
  const { url } = await startServer(undefined, {
    maxVersion: "TLSv1.2",
    ciphers: "ECDHE-ECDSA-AES128-GCM-SHA256",
  });
  const send = startSender();
  for (const tls of [undefined, materialOf(pki().acme)]) expect(codeOf(await send(url, { tls }))).toBe("tls");
});

test("a private CA is trusted only where it is given, and the name is still checked", async () => {
  const server = await startServer(undefined, {});
  const send = startSender();
  const tls = materialOf();
  expect(await send(server.url, { tls })).toMatchObject({ status: 200 });
  const others = [
    await send(server.url),
    await send(server.url, { tenantId: "globex" }),
    await send(server.url, {
      tenantId: "globex",
      tls: { ...materialOf(undefined, pki().otherCa), id: tls.id },
    }),
    await send(server.url.replace(HOST, "other.loopback.test"), { tls }),
  ];
  expect(others.map(codeOf)).toEqual([
    "certificate_untrusted",
    "certificate_untrusted",
    "certificate_untrusted",
    "certificate_name",
  ]);
  expect(others[2].failure.message).toContain("tls.ca");
  expect(server.requests).toHaveLength(1);
});

test("an issuing CA is enough without its root", async () => {
  const issuer = certify({ name: "Issuing CA", issuer: pki().otherCa });
  const { key, cert } = certify({ name: "Bank", host: HOST, issuer });
  const { url } = await startServer(undefined, { key, cert });
  expect(await startSender()(url, { tls: materialOf(undefined, issuer) })).toMatchObject({ status: 200 });
});

test("tenants with no TLS material do not share a socket either", async () => {
  const server = await startServer();
  const send = startSender();
  for (const tenantId of ["acme", "globex", "acme", "globex"]) await send(server.url, { tenantId });
  expect(server.connections).toBe(2);
});

test("material that OpenSSL cannot use is an outcome, and is not quoted", async () => {
  const { url } = await startServer(undefined, {});
  const { failure } = await startSender()(url, { tls: { ...materialOf(pki().acme), key: pki().globex.key } });
  expect(failure).toEqual({ code: "tls", message: expect.stringMatching(/cannot be used \(\w+\)$/) });
});

test("1,000 deliveries make one handshake for each socket", async () => {
  const server = await startServer(undefined, DEMANDING);
  const send = startSender();
  const tls = materialOf(pki().acme);
  const outcomes = await inTens(1000, () => send(server.url, { tls: { ...tls } }));
  expect(outcomes.filter(({ status }) => status === 200)).toHaveLength(1000);
  expect(server.handshakes).toHaveLength(server.connections);
  // Ten, but on a busy machine a socket is given up if its response's end is late.
  expect(server.connections).toBeLessThanOrEqual(30);
});

test("a secure context is made once, and only so many are kept", () => {
  const contexts = new SecureContexts();
  const tls = materialOf();
  const first = contexts.get("acme", tls);
  expect(contexts.get("acme", { ...tls })).toBe(first);
  for (let tenant = 0; tenant < 200; tenant++) contexts.get(`tenant${tenant}`, tls);
  expect(contexts.get("acme", tls)).not.toBe(first);
});
