import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { createServer } from "node:tls";
import { expect, onTestFinished, test } from "vitest";
import { createTenant } from "../support/api.ts";
import { startDevServer, temporaryFolder } from "../support/dev-server.ts";
import { startReceiver } from "../support/receiver.ts";
import { MINUTE, SECOND, startReknock, startScene } from "../support/reknock.ts";
import { certify } from "./certify.ts";
import { freePort, startProxy } from "./servers.ts";

const faultsIn = (logs) => logs.reduce((sum, line) => sum + (line.Faults ?? 0), 0);

test("pings, first attempts and retries go through the proxy with its login, and calls to AWS do not", async () => {
  const proxy = await startProxy({ login: "platform:pa:ss@word" });
  const { reknock, tenant, receiver, publishOne } = await startScene({
    egressProxy: proxy.url.replace("//", "//platform:pa%3Ass%40word@"),
    answer: ({ isPing, attempt }, response) =>
      void response.writeHead(isPing || attempt > 1 ? 200 : 500, { connection: "close" }).end(),
    subscription: { verify: true, retry_policy: [1] },
  });
  const webhook = await publishOne();
  await reknock.advance(2 * SECOND);
  expect(await tenant.webhook(webhook)).toMatchObject({ status: "sent", attempts_made: 2 });
  expect(proxy.asked).toEqual(Array(3).fill(`CONNECT ${new URL(receiver.url).host}`));
  expect(JSON.stringify(reknock.logs)).not.toContain("ss@word");
});

test("while the proxy is away, webhooks wait and use up nothing, the endpoint is not blamed, and Faults counts", async () => {
  const port = await freePort();
  const { reknock, tenant, receiver, subscription, publishOne } = await startScene({
    egressProxy: `http://127.0.0.1:${port}`,
    subscription: { retry_policy: [] },
  });
  const first = await publishOne();
  expect(first).toMatchObject({ status: "on_queue", number_of_attempts: 0, last_error_code: "proxy" });
  await tenant.publishMany(24);
  await reknock.advance(6 * MINUTE);

  expect([await tenant.count("status=on_queue"), receiver.requests]).toEqual([25, []]);
  expect((await tenant.get(subscription.path)).body).toMatchObject({
    status: "ACTIVE",
    flow: "paced",
    failing_since: null,
    last_error_code: "proxy",
  });
  const attempts = reknock.logs.filter(({ log }) => log === "attempt").length;
  expect(faultsIn(reknock.logs)).toBe(attempts);
  expect((await tenant.attempts(first)).length).toBeLessThan(40);

  await startProxy({ port });
  await reknock.advance(MINUTE);
  expect([await tenant.count("status=sent"), receiver.events.length]).toEqual([25, 25]);
  expect((await tenant.get(subscription.path)).body).toMatchObject({ flow: "direct", last_error: null });
});

test("a new endpoint is not called failing for a ping that the proxy did not carry", async () => {
  const port = await freePort();
  const { reknock, tenant, subscription } = await startScene({
    egressProxy: `http://127.0.0.1:${port}`,
    subscription: { verify: true },
  });
  await reknock.advance(6 * MINUTE);
  const { body } = await tenant.get(subscription.path);
  expect(body).toMatchObject({ status: "PENDING", failing_since: null, last_error_code: "proxy" });
  await startProxy({ port });
  await reknock.advance(2 * MINUTE);
  expect(await tenant.statusOf(subscription)).toBe("ACTIVE");
});

test("an endpoint that is dead behind a working proxy uses its attempts, and is no fault of ours", async () => {
  const reknock = await startReknock({ egressProxy: (await startProxy()).url });
  const tenant = await reknock.tenant();
  await tenant.subscribe({ url: `http://127.0.0.1:${await freePort()}/` }, { retry_policy: [1] });
  const [webhook] = (await tenant.publish()).webhooks;
  await reknock.advance(2 * SECOND);
  expect(await tenant.webhook(webhook)).toMatchObject({ status: "failed", last_error_code: "unreachable" });
  expect(faultsIn(reknock.logs)).toBe(0);
});

test("the built local run reaches an HTTPS endpoint through an HTTPS proxy", async () => {
  const root = certify({ name: "Test root" });
  const { key, cert } = certify({ name: "Local", host: "localhost", issuer: root });
  const trusted = join(temporaryFolder(), "root.pem");
  writeFileSync(trusted, root.cert);
  /** TLS in front of a plain server. */
  const secured = async (url) => {
    const server = createServer({ key, cert }, (socket) => {
      const inner = connect(Number(new URL(url).port), "127.0.0.1");
      for (const side of [socket, inner]) side.on("error", () => undefined);
      socket.pipe(inner).pipe(socket);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    return `https://localhost:${server.address().port}`;
  };
  const [proxy, receiver] = [await startProxy({ login: "platform:password" }), await startReceiver()];
  const flag = (await secured(proxy.url)).replace("//", "//platform:password@");
  const { url } = await startDevServer({
    flags: ["--no-demo", "--egress-proxy", flag],
    env: { NODE_EXTRA_CA_CERTS: trusted },
  });
  const tenant = await createTenant(url, "acme");
  const endpoint = await secured(receiver.url);
  await tenant.subscribe({ url: endpoint });
  expect((await tenant.publish()).webhooks).toMatchObject([{ status: "sent" }]);
  expect(proxy.asked).toContain(`CONNECT 127.0.0.1:${new URL(endpoint).port}`);
});
