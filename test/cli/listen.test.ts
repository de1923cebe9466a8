import { Webhook } from "standardwebhooks";
import { expect, test, vi } from "vitest";
import { temporaryFolder } from "../support/dev-server.ts";
import { HOUR, MINUTE, SECOND, startReknock } from "../support/reknock.ts";
import { cliWith, DIGITS } from "./support.ts";

const eventually = (check) => vi.waitFor(check, { timeout: 60_000 });

async function startLaptop() {
  const reknock = await startReknock();
  const [tenant, platform] = [await reknock.tenant(), await reknock.tenant("_platform")];
  const [server, notices] = [await reknock.receiver(), await reknock.receiver()];
  await platform.subscribe(notices);
  const cli = cliWith({ XDG_CONFIG_HOME: temporaryFolder() });
  const link = async (body = {}) =>
    (await reknock.admin.post("/v1/tenants/acme/portal-links", body)).body.token;
  const command = (token, flags) => ["listen", server.url, "--url", reknock.url, "--token", token, ...flags];
  const subscriptions = async () => (await tenant.get("/v1/webhook-subscriptions")).body.data;
  return {
    reknock,
    tenant,
    server,
    link,
    subscriptions,
    run: (token, ...flags) => cli(command(token, flags)),
    async listen(token, ...flags) {
      const running = cli.start(command(token, flags));
      await eventually(() => expect(running.stderr).toContain("Ready."));
      return Object.assign(running, { secret: /whsec_\S+/.exec(running.stderr)?.[0] });
    },
    async expectNothingLeft() {
      expect(await subscriptions()).toEqual([]);
      expect(await tenant.count("status=on_queue")).toBe(0);
      expect((await tenant.get("/v1/stats")).body.outstanding).toBe(0);
      expect(notices.events).toEqual([]);
    },
  };
}

test("with a portal link it forwards signed events, repeats what fails, and cleans up on Ctrl-C", async () => {
  const { reknock, tenant, server, link, listen, expectNothingLeft } = await startLaptop();
  const running = await listen(await link(), "--event-types", "payment.*");
  await tenant.publish({ event_type: "other" });
  const event = `{"tenant_key":"acme","event_id":"a","event_type":"payment.settled","event_data":${DIGITS}}`;
  await reknock.admin.post("/v1/events", event);
  await eventually(() => expect(running.stdout).toMatch(/ {2}a {2}\d+ ms {2}HTTP 200\n/));
  const [{ body, headers }] = server.events;
  expect(body).toContain(DIGITS);
  expect(new Webhook(running.secret).verify(body, headers).event_type).toBe("payment.settled");

  server.answer = (_request, response) => void response.writeHead(500).end("No such\npayment");
  await tenant.publish({ event_id: "b" });
  await eventually(() => expect(running.stdout).toContain("HTTP 500 No such payment; again"));
  await reknock.advance(20 * SECOND);
  await eventually(() => expect(server.events.map(({ id }) => id)).toEqual(["a", "b", "b"]));

  running.child.kill("SIGINT");
  expect(await running.exited).toBe(0);
  await reknock.advance(3 * SECOND);
  await expectNothingLeft();
});

test("a burst takes one acknowledgement for each poll, and no request to learn an event's type", async () => {
  const { reknock, tenant, server, listen, subscriptions } = await startLaptop();
  const running = await listen(tenant.token);
  const path = `/v1/webhook-subscriptions/${(await subscriptions())[0].subscription_key}`;
  await tenant.patch(path, { status: "DISABLED" });
  await tenant.publishMany(30, () => ({ event_type: "paid" }));
  const api = vi.spyOn(reknock.functions, "api");
  await tenant.patch(path, { status: "ACTIVE" });
  await eventually(async () => expect(await tenant.count("status=sent")).toBe(30));
  await eventually(() => expect(running.stdout.match(/ {2}paid {2}.*HTTP 200/g)).toHaveLength(30));
  expect(server.events).toHaveLength(30);
  const paths = api.mock.calls.map(([{ rawPath }]) => rawPath);
  expect(paths.filter((one) => one.endsWith("/ack"))).toHaveLength(3);
  expect(paths.filter((one) => one.startsWith("/v1/webhooks/"))).toEqual([]);
});

test("after kill -9 its subscription lapses, and the next run has the same secret", async () => {
  const { reknock, tenant, listen, expectNothingLeft } = await startLaptop();
  const first = await listen(tenant.token);
  first.child.kill("SIGKILL");
  await first.exited;
  await tenant.publish();
  await reknock.advance(3 * MINUTE);
  await expectNothingLeft();
  expect((await listen(tenant.token)).secret).toBe(first.secret);
});

test("it gets examples, goes on when its subscription has gone, and says when its link has expired", async () => {
  const { reknock, tenant, server, link, listen, subscriptions } = await startLaptop();
  const running = await listen(await link({ expires_in: 600 }), "--json");
  const pathOf = async () => `/v1/webhook-subscriptions/${(await subscriptions())[0].subscription_key}`;
  await tenant.delete(await pathOf());
  await eventually(() => expect(running.stderr.match(/Ready/g)).toHaveLength(2));

  await reknock.admin.put("/v1/event-types/paid", { description: "Paid", example: { n: 7 } });
  const example = await tenant.post(`${await pathOf()}/test`, { event_type: "paid" });
  expect(example.body).toMatchObject({ is_example: true, outstanding: false });
  await eventually(() => expect(JSON.parse(running.stdout)).toMatchObject({ status: 200, error: null }));
  expect(
    new Webhook(running.secret).verify(server.events[0].body, server.events[0].headers).event_data,
  ).toEqual({ n: 7 });

  reknock.clock.at += HOUR;
  expect(await running.exited).toBe(1);
  expect(running.stderr).toContain("Your link or token has expired.");
});

test("a read-only link is told what it needs", async () => {
  const { link, run } = await startLaptop();
  const { code, stderr } = await run(await link({ read_only: true }));
  expect([code, stderr]).toEqual([1, expect.stringContaining("not read-only")]);
});
