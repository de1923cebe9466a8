import { once } from "node:events";
import { createServer } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import {
  freePort,
  HOST,
  inTens,
  materialOf,
  nginxTest,
  pki,
  startNginx,
  startProxy,
  startSender,
  startServer,
  startTokenServer,
  toLoopback,
} from "./servers.ts";

/** Answers a CONNECT in raw bytes. */
async function rawProxy(onRequest) {
  const sockets = [];
  const server = createServer((socket) => {
    sockets.push(socket);
    socket.on("error", () => undefined).once("data", (chunk) => onRequest(socket, chunk.toString()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return { url: `http://127.0.0.1:${server.address().port}`, sockets };
}

describe("through proxy-chain", () => {
  test("the proxy is asked for the checked address, and TLS goes by the name", async () => {
    const proxy = await startProxy({ login: "platform:pa:ss é" });
    const server = await startServer(undefined, {});
    const send = startSender({ proxy: { url: proxy.url, login: async () => "platform:pa:ss é" } });
    const tls = materialOf();
    expect(await send(server.url, { tls })).toMatchObject({ status: 200 });
    expect(proxy.asked).toEqual([`CONNECT 127.0.0.1:${server.port}`]);
    expect(server.handshakes).toMatchObject([{ servername: HOST }]);
    expect(server.requests[0].headers).toMatchObject({ host: `${HOST}:${server.port}` });
    expect(server.requests[0].headers["proxy-authorization"]).toBeUndefined();

    const misnamed = await send(server.url.replace(HOST, "other.loopback.test"), { tls });
    expect(misnamed.failure.code).toBe("certificate_name");
  });

  nginxTest("nginx gets the client certificate", async () => {
    const [proxy, nginx] = [await startProxy(), await startNginx()];
    const send = startSender({ proxy: { url: proxy.url } });
    expect(await send(nginx.url, { tls: materialOf(pki().acme) })).toMatchObject({ status: 204 });
    expect(proxy.asked).toHaveLength(1);
  });

  test("token requests go through it too, and tunnels are kept for their tenant", async () => {
    const [proxy, issuer, server] = [await startProxy(), await startTokenServer(), await startServer()];
    const send = startSender({ proxy: { url: proxy.url } });
    const oauth2 = { tokenUrl: issuer.url, clientId: "id", clientSecret: "secret", authMethod: "basic" };
    for (let count = 0; count < 5; count++) await send(server.url, { oauth2 });
    await send(server.url, { tenantId: "globex" });
    const ports = [new URL(issuer.url).port, server.port, server.port];
    expect(proxy.asked).toEqual(ports.map((port) => `CONNECT 127.0.0.1:${port}`));
    expect(server.requests).toHaveLength(6);
  });

  test("what the address guard refuses never reaches it, though the proxy itself is private", async () => {
    const [proxy, server] = [await startProxy(), await startServer(undefined, {})];
    const send = startSender({ proxy: { url: proxy.url } });
    const { failure } = await send(server.url, { policy: { publicOnly: true, allowedRanges: [] } });
    expect([failure.code, proxy.asked]).toEqual(["blocked_address", []]);
  });

  test("a host's next address is tried when the first is closed", async () => {
    const [proxy, server] = [await startProxy(), await startServer()];
    const resolver = async () => ["127.0.0.2", "127.0.0.1"].map((address) => ({ address, family: 4 }));
    expect(await startSender({ resolver, proxy: { url: proxy.url } })(server.url)).toMatchObject({
      status: 200,
    });
    expect(proxy.asked).toHaveLength(2);
  });

  test("an endpoint that it cannot reach is the endpoint's failure, with no status", async () => {
    const send = startSender({ proxy: { url: (await startProxy()).url } });
    expect(await send(`http://${HOST}:${await freePort()}/`)).toMatchObject({
      status: undefined,
      failure: { code: "unreachable" },
    });
  });

  test("a login is read again only when it is refused", async () => {
    const [proxy, server] = [await startProxy({ login: "platform:new" }), await startServer()];
    const login = async (maxAgeMs) => (Number.isFinite(maxAgeMs) ? "platform:new" : "platform:old");
    const send = startSender({ proxy: { url: proxy.url, login } });
    expect(await send(server.url)).toMatchObject({ status: 200 });
    proxy.login = "platform:newer";
    const { failure } = await send(server.url, { tenantId: "globex" });
    expect(failure).toMatchObject({ code: "proxy", message: expect.stringContaining("refused its login") });
  });
});

describe("a proxy that fails", () => {
  const answering = (text) => (socket) => socket.end(text);
  test.each([
    ["403", answering("HTTP/1.1 403 Forbidden\r\n\r\nnot on the list"), "blocked_address"],
    ["503", answering("HTTP/1.1 503 No\r\nretry-after: 99\r\n\r\n"), "unreachable"],
    ["407", answering("HTTP/1.1 407 Who\r\n\r\n"), "proxy"],
    ["400", answering("HTTP/1.1 400 What\r\n\r\n"), "proxy"],
    ["410", answering("HTTP/1.1 410 Gone\r\n\r\n"), "proxy"],
    ["something other than HTTP", answering("SSH-2.0\r\n"), "proxy"],
    ["a reset", (socket) => socket.resetAndDestroy(), "proxy"],
  ])("with %s is never taken for the endpoint's response", async (_name, answer, code) => {
    const { url } = await rawProxy(answer);
    const server = await startServer();
    const { status, failure } = await startSender({ proxy: { url } })(server.url);
    expect([status, failure.code, failure.responseBody]).toEqual([undefined, code, undefined]);
    expect(failure.message).not.toContain("127.0.0.1");
    expect(server.connections).toBe(0);
  });

  test("by being away is not bypassed, and asks for a pause that grows", async () => {
    const server = await startServer();
    const send = startSender({ proxy: { url: `http://127.0.0.1:${await freePort()}` } });
    const pauses = [];
    for (const stepMs of [0, 600_000, 36_000_000]) {
      send.clock.at += stepMs;
      const [{ failure }] = await inTens(10, () => send(server.url));
      pauses.push([failure.code, failure.retryAfterMs]);
    }
    expect(pauses).toEqual([5000, 60_000, 300_000].map((ms) => ["proxy", ms]));
    expect(server.connections).toBe(0);
  });

  test("before it is reached, or for want of its login, is our fault", async () => {
    const [proxy, server] = [await startProxy(), await startServer()];
    const unread = startSender({
      proxy: { url: proxy.url, login: () => Promise.reject(new Error("denied")) },
    });
    expect((await unread(server.url)).failure.code).toBe("proxy");

    const resolver = (host) => (host === HOST ? toLoopback() : new Promise(() => undefined));
    const stalled = startSender({ resolver, proxy: { url: `http://proxy.loopback.test:${proxy.port}` } });
    expect((await stalled(server.url, { timeoutMs: 3000 })).failure.code).toBe("proxy");
  });

  test("by silence after CONNECT is a timeout, and its socket is closed", async () => {
    const { url, sockets } = await rawProxy(() => undefined);
    const { failure } = await startSender({ proxy: { url } })((await startServer()).url, { timeoutMs: 2000 });
    expect(failure.code).toBe("timeout");
    await expect.poll(() => sockets.map(({ destroyed }) => destroyed), { timeout: 30_000 }).toEqual([true]);
  });
});

test("an IPv6 address is asked for in brackets", async () => {
  let asked;
  const { url } = await rawProxy((socket, request) => {
    asked = request.split("\r\n")[0];
    socket.end("HTTP/1.1 502 No\r\n\r\n");
  });
  await startSender({ proxy: { url } })("https://[::1]/");
  expect(asked).toBe("CONNECT [::1]:443 HTTP/1.1");
});
