import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { eventually, temporaryFolder } from "../support/dev-server.ts";
import { blocksOf, blockUnder, ROOT, runBlock, runProgram } from "../support/docs.ts";
import { MINUTE, startScene } from "../support/reknock.ts";

const PAGE = "docs/receiving.md";

test.for(["Verify", "Without a library"])(
  "the snippet under %s takes a real request, under either secret of a rotation, and nothing else",
  async (heading) => {
    const { reknock, tenant, receiver, subscription } = await startScene();
    const { secret } = (await tenant.post(`${subscription.path}/secret/rotate`)).body;
    await tenant.publish({ event_data: "é" });
    reknock.clock.at -= 10 * MINUTE;
    await tenant.publish();
    const [{ headers, body }, stale] = receiver.events;
    const cases = [
      [secret, headers, body],
      [subscription.secret, headers, body],
      [secret, headers, body.replace("é", "e")],
      [secret, { ...headers, "webhook-id": "other" }, body],
      [secret, { ...headers, "webhook-signature": undefined }, body],
      [secret, stale.headers, stale.body],
      [`whsec_${"A".repeat(32)}`, headers, body],
    ];
    const code = `for (const one of ${JSON.stringify(cases)}) try { verify(...one); console.log("y") } catch { console.log("n") }`;
    const { stdout } = await runBlock([blockUnder(PAGE, heading), { code }]);
    expect(stdout.replaceAll("\n", "")).toBe("yynnnnn");
  },
);

test("the guide's commands list a failed webhook and recover it", async () => {
  const { reknock, tenant, receiver, subscription, publishOne } = await startScene({
    answer: () => 500,
    subscription: { retry_policy: [] },
  });
  const { event_id } = await publishOne();
  receiver.answerWith(200);
  const env = {
    WEBHOOKS_URL: reknock.url,
    WEBHOOKS_TOKEN: tenant.token,
    SUBSCRIPTION_KEY: subscription.subscription_key,
  };
  expect((await runBlock(blocksOf(PAGE, "sh"), { env })).stdout).toContain(event_id);
  await reknock.advance(30 * MINUTE);
  expect(receiver.events.filter(({ status }) => status === 200)).toMatchObject([{ id: event_id }]);
});

test("the example receiver handles each event once, refuses a forgery, and gets back what it lost", async () => {
  const { reknock, tenant, subscription } = await startScene();
  const cwd = join(ROOT, "examples/receiver");
  const env = { INBOX: temporaryFolder(), PORT: "0", WEBHOOK_SECRET: subscription.secret };
  const child = spawn(process.execPath, ["server.js"], { cwd, env: { ...process.env, ...env } });
  const exited = once(child, "exit");
  onTestFinished(() => child.kill() && exited);
  let output = "";
  child.stdout.on("data", (chunk) => {
    output += chunk;
  });
  const url = await eventually(() => /listening at (\S+)\n/.exec(output)?.[1]);
  const handled = () => [...output.matchAll(/handled (\w+)/g)].map(([, id]) => id);
  const isIdle = () => readdirSync(join(env.INBOX, "waiting")).length === 0;
  await tenant.patch(subscription.path, { url });
  await tenant.post(`${subscription.path}/test`);
  expect(await tenant.statusOf(subscription)).toBe("ACTIVE");

  await tenant.publish({ event_id: "first" });
  await Promise.all([1, 2, 3].map(() => tenant.post("/v1/events/first/replay")));
  const forged = await fetch(url, { method: "POST", body: "{}", headers: { "webhook-id": "forged" } });
  expect(forged.status).toBe(401);
  await eventually(isIdle);
  const [lost] = readdirSync(join(env.INBOX, "handled"));
  await tenant.publish({ event_id: "second.2" });
  await eventually(() => handled().includes("second"));
  expect(handled()).toEqual(["first", "second"]);

  rmSync(join(env.INBOX, "handled", lost));
  const { stdout } = await runProgram(
    process.execPath,
    ["reconcile.js", subscription.subscription_key, "2020-01-01"],
    {
      cwd,
      env: { ...env, WEBHOOKS_URL: reknock.url, WEBHOOKS_TOKEN: tenant.token },
    },
  );
  expect(stdout).toBe("asked again for first\n");
  await eventually(() => handled().length === 3);
});
