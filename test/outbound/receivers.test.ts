import { once } from "node:events";
import { createServer } from "node:net";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test } from "vitest";
import { Sender } from "../../functions/destinations/http/sender.ts";
import { HOUR, MINUTE, SECOND, startReknock } from "../support/reknock.ts";

/** Calls `onRequest(socket, nth request on that socket)` once a request has arrived, to answer in raw bytes. */
async function rawReceiver(onRequest, host = "127.0.0.1") {
  const sockets = [];
  const server = createServer((socket) => {
    let requests = 0;
    sockets.push(socket);
    socket
      .on("error", () => undefined)
      .on("data", (chunk) => chunk.includes("event_data") && onRequest(socket, ++requests));
  });
  await once(server.listen(0, host), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return { port: server.address().port, sockets };
}

async function deliverTo(url, options = {}) {
  const tenant = await (await startReknock(options)).tenant();
  await tenant.subscribe({ url }, { timeout_seconds: 2 });
  const [webhook] = (await tenant.publish()).webhooks;
  return { tenant, webhook, attempt: (await tenant.attempts(webhook))[0] };
}

function send(url, resolver) {
  const sender = new Sender({ clock: Date, resolver });
  onTestFinished(() => sender.close());
  const policy = { publicOnly: false, allowedRanges: [] };
  return sender.send({
    url: new URL(url),
    headers: {},
    body: Buffer.from("event_data"),
    timeoutMs: 30_000,
    policy,
  });
}

const deliverRaw = async (onRequest) => deliverTo(`http://127.0.0.1:${(await rawReceiver(onRequest)).port}/`);
const say =
  (...parts) =>
  (socket) =>
    socket.write(Buffer.concat(parts.map((part) => Buffer.from(part))));
const head = (status, ...headers) =>
  `HTTP/1.1 ${status} Whatever\r\n${headers.map((line) => `${line}\r\n`).join("")}\r\n`;
const EMPTY = "content-length: 0";

function endlessly(start, chunk, everyMs = 1) {
  return (socket) => {
    socket.write(start);
    const timer = setInterval(() => socket.write(chunk), everyMs);
    socket.on("close", () => clearInterval(timer));
  };
}

describe("a 2xx status line is success", () => {
  test.each(
    Object.entries({
      "204": say(head(204)),
      "no body": say(head(200, EMPTY)),
      "HTML that claims to be JSON": say(
        head(200, "content-type: application/json", "content-length: 6"),
        "<html>",
      ),
      "after 100, 102 and 103": say(head(100), head(102), head(103, "link: </a>"), head(200, EMPTY)),
      "a body cut short": (socket) => socket.end(`${head(200, "content-length: 100")}abc`),
      "a broken chunk": say(head(200, "transfer-encoding: chunked"), "zz\r\n"),
      "a body that never comes": say(head(200, "content-length: 100")),
      "an endless body": endlessly(head(200), "x".repeat(65_536)),
      "huge headers": say(head(200, `x-big: ${"a".repeat(500_000)}`, EMPTY)),
      "malformed headers": say(head(202, "bad header", EMPTY)),
      "headers that never end": endlessly("HTTP/1.1 200 OK\r\n", "x-more: 1\r\n", 100),
      "HTTP/1.0, ended by closing": (socket) => socket.end("HTTP/1.0 200 OK\r\n\r\nok"),
    }),
  )("%s", async (_name, onRequest) => {
    expect((await deliverRaw(onRequest)).webhook).toMatchObject({ status: "sent", last_error: null });
  });
});

describe("anything else is a failure that says why", () => {
  test.each([
    ["a redirect", say(head(301, "location: /other", EMPTY)), "HTTP 301 (redirects are not followed)"],
    ["a 500 after a 100", say(head(100), head(500, EMPTY)), "HTTP 500"],
    ["a switch of protocols", say(head(101, "connection: upgrade", "upgrade: x")), "HTTP 101"],
    [
      "a 500 whose body looks like a 200",
      say(head(500, "content-length: 19"), "HTTP/1.1 200 OK\r\n\r\n"),
      "HTTP 500",
    ],
    ["silence", () => undefined, "Timeout: no answer within 2 s"],
    ["interim answers without end", endlessly("", head(102), 50), "Timeout: no answer within 2 s"],
    ["a dripped status line", endlessly("HTTP/1.1 500 ", "x", 100), "Timeout: no answer within 2 s"],
    [
      "a reset",
      (socket) => socket.resetAndDestroy(),
      "Connection reset: the endpoint closed it without answering",
    ],
    ["a close", (socket) => socket.end(), "Connection reset: the endpoint closed it without answering"],
    [
      "another protocol",
      say("SSH-2.0-OpenSSH\r\n"),
      "Invalid response: not well-formed HTTP (HPE_INVALID_CONSTANT)",
    ],
    [
      "huge headers on a 500",
      say(head(500, `x-big: ${"a".repeat(500_000)}`)),
      "Invalid response: its headers are too large",
    ],
  ])("%s", async (_name, onRequest, last_error) => {
    expect((await deliverRaw(onRequest)).webhook).toMatchObject({ status: "pending_shipment", last_error });
  });

  test("a name that does not resolve, and a port that is closed", async () => {
    expect((await deliverTo("http://nowhere.invalid/")).webhook).toMatchObject({
      status: "pending_shipment",
      last_error: "DNS lookup failed: nowhere.invalid does not resolve",
    });
    expect((await deliverTo("http://127.0.0.1:1/")).webhook.last_error_code).toBe("connection_refused");
  });

  test("a name server that never answers costs one timeout", async () => {
    const { webhook } = await deliverTo("http://slow.invalid/", {
      resolver: () => new Promise(() => undefined),
    });
    expect(webhook.last_error_code).toBe("timeout");
  });
});

test.each([
  [308, "https://new.test/hooks?a=1", "https://new.test/hooks?a=1"],
  [301, "/v2/hooks/", "http://old.test:PORT/v2/hooks/"],
  [302, "login", "http://old.test:PORT/v1/login"],
  [307, "//new.test/ação b", "http://new.test/a%C3%A7%C3%A3o%20b"],
  [303, "https://user:password@new.test/", "https://new.test/"],
  [302, `https://new.test/${"a".repeat(5000)}`, `https://new.test/${"a".repeat(2031)}`],
  [302, "javascript:alert(1)", undefined],
  [302, "http://", undefined],
  [304, "", undefined],
  [401, "/login", undefined],
])("a redirect says where to (%#): %d", async (status, location, expected) => {
  const { port } = await rawReceiver(say(head(status, `location: ${location}`, EMPTY)));
  const resolver = async () => [{ address: "127.0.0.1", family: 4 }];
  const { failure } = await send(`http://user@old.test:${port}/v1/hooks`, resolver);
  expect(failure.redirectTo).toBe(expected?.replace("PORT", port));
});

describe("the log keeps the first KiB of a failure's body, as text", () => {
  const withBody = (body, ...headers) =>
    say(head(500, `content-length: ${Buffer.byteLength(body)}`, ...headers), body);
  test.each([
    ["endless", endlessly(head(500), "x".repeat(65_536)), "x".repeat(1024)],
    ["stalled", say(head(500, "content-length: 100"), "so far"), "so far"],
    ["gzip", withBody(gzipSync("não deu"), "content-encoding: gzip"), "não deu"],
    ["brotli", withBody(brotliCompressSync("não deu"), "content-encoding: BR"), "não deu"],
    [
      "a gzip bomb",
      withBody(gzipSync(Buffer.alloc(100_000_000, "a")), "content-encoding: gzip"),
      "a".repeat(1024),
    ],
    ["not really gzip", withBody("plain", "content-encoding: gzip"), ""],
    [
      "declared Latin-1",
      withBody(Buffer.from("não deu", "latin1"), "content-type: text/html; charset=ISO-8859-1"),
      "não deu",
    ],
    ["not UTF-8", withBody(Buffer.alloc(2000, 0xff)), "\uFFFD".repeat(341)],
    ["cut inside a character", withBody(`a${"é".repeat(600)}`), `a${"é".repeat(511)}`],
  ])("%s", async (_name, onRequest, response_body) => {
    expect((await deliverRaw(onRequest)).attempt).toMatchObject({
      response_status: 500,
      error: "HTTP 500",
      response_body,
    });
  });
});

describe("connections", () => {
  const ok = say(head(200, EMPTY));

  test("a host with only an IPv6 address is reached", async ({ skip }) => {
    const receiver = await rawReceiver(ok, "::1").catch(() => skip("This machine has no IPv6 loopback"));
    const resolver = async () => [{ address: "::1", family: 6 }];
    for (const host of ["six.invalid", "[::1]"]) {
      expect((await deliverTo(`http://${host}:${receiver.port}/`, { resolver })).webhook.status).toBe("sent");
    }
  });

  test("a host with one dead address is reached at the other", async () => {
    const { port } = await rawReceiver(ok);
    const resolver = async () => ["127.0.0.2", "127.0.0.1"].map((address) => ({ address, family: 4 }));
    expect((await deliverTo(`http://two.invalid:${port}/`, { resolver })).webhook.status).toBe("sent");
  });

  test("a dual-stack host is reached although our own event loop stalls during the handshake", async () => {
    const { port } = await rawReceiver(ok);
    const resolver = async () => {
      setImmediate(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300));
      return [
        { address: "127.0.0.1", family: 4 },
        { address: "::1", family: 6 },
      ];
    };
    expect(await send(`http://dual.invalid:${port}/`, resolver)).toMatchObject({ status: 200 });
  });

  test("a socket is used again, and one that turns out to be closed costs no attempt", async () => {
    const receiver = await rawReceiver((socket, nth) => (nth < 3 ? ok(socket) : socket.destroy()));
    const { tenant } = await deliverTo(`http://127.0.0.1:${receiver.port}/`);
    await tenant.publish();
    expect(receiver.sockets).toHaveLength(1);
    expect((await tenant.publish()).webhooks).toMatchObject([{ status: "sent", attempts_made: 1 }]);
    expect(receiver.sockets).toHaveLength(2);
  });
});

test("Retry-After on a 429 or 503 lengthens the next gap, to an hour at most", async () => {
  const reknock = await startReknock();
  const receiver = await reknock.receiver();
  const inTenMinutes = new Date(reknock.clock.at + 10 * MINUTE).toUTCString();
  for (const [status, header, gapMs] of [
    [429, "120", 2 * MINUTE],
    [503, inTenMinutes, 10 * MINUTE],
    [503, "9".repeat(400), HOUR],
    [429, "5", MINUTE],
    [429, "-5", MINUTE],
    [429, "soon", MINUTE],
    [503, "Thu, 01 Jan 1970 00:00:00 GMT", MINUTE],
    [500, "120", MINUTE],
  ]) {
    receiver.answer = (_request, response) =>
      void response.writeHead(status, { "retry-after": header }).end();
    // Each has an endpoint of its own, since a Retry-After also pauses that.
    const tenant = await reknock.tenant(`tenant-${receiver.requests.length}`);
    await tenant.subscribe(receiver);
    const [{ next_attempt_at }] = (await tenant.publish()).webhooks;
    expect([header, (Date.parse(`${next_attempt_at}Z`) - reknock.clock.at) / SECOND]).toEqual([
      header,
      gapMs / SECOND,
    ]);
  }
});
