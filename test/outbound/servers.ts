import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { connect } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { OAuth2Server } from "oauth2-mock-server";
import { Server as ProxyServer } from "proxy-chain";
import { onTestFinished, test } from "vitest";
import { once as lazily } from "../../functions/async/once.ts";
import { Sender } from "../../functions/destinations/http/sender.ts";
import { listen } from "../../local/listen.ts";
import { eventually, temporaryFolder } from "../support/dev-server.ts";
import { certify } from "./certify.ts";

// A bank's side of a webhook, and the platform's proxy. All of it is on loopback.

export const HOST = "bank.loopback.test";

export const pki = lazily(() => {
  const ca = certify({ name: "Bank CA" });
  const otherCa = certify({ name: "Other CA" });
  const client = (name, fields = {}) => certify({ name, host: "client.invalid", issuer: ca, ...fields });
  return {
    ca,
    otherCa,
    server: certify({ name: "Bank", host: HOST, issuer: ca }),
    acme: client("acme"),
    globex: client("globex"),
    expired: client("expired", { endsInDays: -1 }),
    stranger: client("stranger", { issuer: otherCa }),
  };
});

/** As a subscription takes it. */
export function tlsOf(client = undefined, ca = pki().ca) {
  return { ca: ca.cert, cert: client?.cert, key: client?.key };
}

/** As the sender takes it. */
export const materialOf = (...given) => ({ id: randomUUID(), ...tlsOf(...given) });

export const toLoopback = async () => [{ address: "127.0.0.1", family: 4 }];

/** Returns a function that makes one attempt. Its `clock` moves only when a test moves it. */
export function startSender(options = {}) {
  const clock = { at: Date.now(), now: () => clock.at };
  const sender = new Sender({ clock, resolver: toLoopback, ...options });
  onTestFinished(() => sender.close());
  const send = (url, fields = {}) =>
    sender.send({
      url: new URL(url),
      headers: {},
      body: Buffer.from("{}"),
      timeoutMs: 60_000,
      policy: { publicOnly: false, allowedRanges: [] },
      tenantId: "acme",
      ...fields,
    });
  return Object.assign(send, { clock });
}

/** Makes `count` attempts, ten at a time. */
export async function inTens(count, attempt) {
  const outcomes = [];
  while (outcomes.length < count) outcomes.push(...(await Promise.all(Array.from({ length: 10 }, attempt))));
  return outcomes;
}

/** With `tls`, it is the bank's HTTPS server. `answer(request, response)` returns a status, or answers by itself. */
export async function startServer(answer = (_request, _response) => 200, tls = undefined) {
  const { server: identity, ca } = tls ? pki() : {};
  const state = { answer, requests: [], handshakes: [], connections: 0 };
  const handle = async (incoming, response) => {
    const { headers, socket } = incoming;
    const client = socket.getPeerCertificate?.().subject?.CN;
    const request = { headers, client, port: socket.remotePort, body: await text(incoming).catch(() => "") };
    state.requests.push(request);
    const status = await state.answer(request, response);
    if (typeof status === "number") response.writeHead(status).end();
  };
  const server = tls
    ? https.createServer({ key: identity.key, cert: identity.cert, ca: ca.cert, ...tls }, handle)
    : http.createServer(handle);
  server.on("connection", () => state.connections++);
  server.on("secureConnection", (socket) =>
    state.handshakes.push({ resumed: socket.isSessionReused(), servername: socket.servername }),
  );
  const { url, close } = await listen(server);
  onTestFinished(close);
  const { port } = new URL(url);
  return Object.assign(state, { port, close, url: `${tls ? "https" : "http"}://${HOST}:${port}/hooks` });
}

/** A port on which nothing listens. */
export async function freePort() {
  const { url, close } = await listen(http.createServer());
  await close();
  return Number(new URL(url).port);
}

const NGINX = "/usr/sbin/nginx";

/** Skips without the program, except in CI, where the test then fails. */
export const nginxTest = test.skipIf(!existsSync(NGINX) && process.env.CI !== "true");

/** Demands a certificate from the bank's CA. `log()` gives each request's connection, protocol, client and status. */
export async function startNginx(protocol = "TLSv1.3") {
  const folder = temporaryFolder();
  const port = await freePort();
  const { server, ca } = pki();
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (kind) => `${kind}_temp_path ${kind};`,
  );
  const configuration = `daemon off; master_process off; pid nginx.pid; events {}
    http {
      ${temporary.join(" ")}
      log_format brief "$connection $ssl_protocol $ssl_client_s_dn $status";
      access_log access.log brief;
      server {
        listen 127.0.0.1:${port} ssl;
        ssl_protocols ${protocol};
        ssl_certificate server.pem; ssl_certificate_key server.pem;
        ssl_client_certificate ca.pem; ssl_verify_client on;
        location / { return 204; }
        location /picky { return 400; }
      }
    }`;
  const files = { "nginx.conf": configuration, "server.pem": server.cert + server.key, "ca.pem": ca.cert };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  const child = spawn(NGINX, ["-p", folder, "-c", "nginx.conf", "-e", "error.log"], { stdio: "ignore" });
  const exited = once(child, "exit");
  onTestFinished(() => child.kill("SIGKILL") && exited);
  const read = (name) => readFileSync(join(folder, name), "utf8");
  await eventually(async () => {
    if (child.exitCode !== null) throw new Error(read("error.log"));
    const socket = connect(port, "127.0.0.1");
    return once(socket, "connect").then(
      () => socket.destroy(),
      () => false,
    );
  });
  const log = () =>
    read("access.log")
      .split("\n")
      .filter(Boolean)
      .map((line) => line.split(" "))
      .map(([connection, protocol, client, status]) => ({ connection, protocol, client, status }));
  return { url: `https://${HOST}:${port}/`, log };
}

/** oauth2-mock-server. `requests` has what it was asked, as it parsed it, with the token that it gave. */
export async function startTokenServer() {
  const server = new OAuth2Server();
  await server.issuer.keys.generate("ES256");
  await server.start(0, "127.0.0.1");
  onTestFinished(() => server.stop());
  const requests = [];
  server.service.on("beforeResponse", (response, { headers, body }) =>
    requests.push({ headers, body, token: response.body.access_token }),
  );
  return { url: `http://${HOST}:${server.address().port}/token`, requests, service: server.service };
}

/** proxy-chain. `asked` has the target of each CONNECT, and `login` can be changed. */
export async function startProxy({ login = undefined, port = 0 } = {}) {
  const proxy = { login, asked: [] };
  const server = new ProxyServer({
    host: "127.0.0.1",
    port,
    prepareRequestFunction({ request, username, password, hostname }) {
      proxy.asked.push(`${request.method} ${request.url}`);
      if (!/^127\./.test(hostname)) throw new Error("This proxy goes only to loopback");
      return {
        requestAuthentication: proxy.login !== undefined && proxy.login !== `${username}:${password}`,
      };
    },
  });
  await server.listen();
  const close = () => server.close(true);
  onTestFinished(close);
  return Object.assign(proxy, { close, port: server.port, url: `http://127.0.0.1:${server.port}` });
}
