import { expect, test } from "vitest";
import { startCliScene } from "./support.ts";

test("a token is printed alone, works for its tenant without --tenant, and can be revoked", async () => {
  const { cli } = await startCliScene();
  const { stdout, stderr } = await cli("tokens create -t acme");
  const asTenant = { env: { REKNOCK_TOKEN: stdout } };
  expect((await cli("subscriptions list", asTenant)).stdout).toContain("ACTIVE");
  await cli(`tokens revoke ${/[0-9a-f]{16}/.exec(stderr)[0]} -t acme`);
  expect((await cli("subscriptions list", asTenant)).code).toBe(1);

  const { token_id } = await cli.json("tokens create --publish");
  expect(await cli.json("tokens list --publish")).toMatchObject([{ token_id }]);
  expect((await cli("tokens create")).code).toBe(2);
});

test("an update changes what it names and nothing else", async () => {
  const { cli, receiver } = await startCliScene();
  const flags = [
    "--event-types",
    "payment.*, refund",
    "--retry-policy",
    "5,1m,1h",
    "--rate-limit",
    "7",
    "--timeout",
    "5s",
  ];
  const more = ["--filter", '{"currency":["BRL"]}', "-H", "X-Key: a:b"];
  const { subscription_key } = await cli.json([
    "subscriptions",
    "create",
    receiver.url,
    "-t",
    "acme",
    ...flags,
    ...more,
  ]);
  expect(receiver.pings[0].headers["x-key"]).toBe("a:b");
  const kept = { event_types: ["payment.*", "refund"], retry_policy: [5, 60, 3600], timeout_seconds: 5 };
  const update = (change) => cli.json(`subscriptions update ${subscription_key} -t acme ${change}`);
  expect(await update("--description x")).toMatchObject({
    ...kept,
    rate_limit: 7,
    filter: { currency: ["BRL"] },
    headers: { "X-Key": expect.any(String) },
  });
  const cleared = await update("--no-filter --no-header --no-rate-limit");
  expect(cleared).toMatchObject({ ...kept, description: "x", rate_limit: null, filter: null });
  expect(cleared.headers).toEqual({});
});

test("a script deletes nothing without --yes, and a key cannot name another route", async () => {
  const { cli, reknock, subscription } = await startCliScene();
  expect(await cli("tenants delete acme")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--yes"),
  });
  expect((await cli(`subscriptions delete ${subscription.subscription_key} -t acme`)).code).toBe(2);
  expect((await cli("tokens revoke .. -t acme")).code).toBe(1);
  expect(await cli.json("subscriptions list -t acme")).toHaveLength(1);
  expect((await cli("tenants delete acme --yes")).code).toBe(0);
  expect((await reknock.admin.get("/v1/tenants/acme")).status).toBe(404);
});

test("a portal link is as short-lived and as limited as asked, until it is revoked", async () => {
  const { cli, reknock } = await startCliScene();
  const { token, expires_at } = await cli.json("portal link -t acme --expires-in 15m --read-only");
  expect(Date.parse(`${expires_at}Z`) - reknock.clock.at).toBe(900_000);
  expect((await reknock.admin.get("/v1/me", { token })).body.read_only).toBe(true);
  await cli("portal revoke -t acme");
  expect((await reknock.admin.get("/v1/me", { token })).status).toBe(401);
});

test("an endpoint's limits are set and removed, and the list says what is waiting and why", async () => {
  const { cli, tenant, subscription } = await startCliScene({ answer: () => 410 });
  const update = (flags) =>
    cli.json(`subscriptions update ${subscription.subscription_key} -t acme ${flags}`);
  expect(await update("--max-concurrency 3 --no-catch-up")).toMatchObject({
    max_concurrency: 3,
    catch_up: false,
    flow: "paced",
  });
  expect(await update("--no-max-concurrency")).toMatchObject({
    max_concurrency: null,
    catch_up: false,
    flow: "direct",
  });

  await tenant.publish();
  const { webhooks } = await tenant.publish();
  expect((await cli("subscriptions list -t acme")).stdout).toMatch(
    new RegExp(`ERROR +down +${webhooks[0].created_at} .* HTTP 410`),
  );
  expect((await cli("list -t acme")).stdout).toContain("held (endpoint down)");
});
