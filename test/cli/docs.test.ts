import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startDesk } from "../desk/scene.ts";
import { ADMIN_TOKEN } from "../support/api.ts";
import { CLI, startDevServer } from "../support/dev-server.ts";
import { blocksOf, blockUnder, projectFolder, ROOT, runBlock } from "../support/docs.ts";
import { startReceiver } from "../support/receiver.ts";
import { startReknock } from "../support/reknock.ts";
import { startAccount } from "./aws-mock.ts";
import { cliWith, whileTimePasses } from "./support.ts";

test("the commands of docs/cli.md run, in order, against a local run and a stack", async () => {
  const cwd = projectFolder([]);
  await startDevServer({ data: join(cwd, ".reknock") });
  const receiver = await startReceiver();
  const { cli } = await startAccount(await startReknock());
  const replace = { "https://example.com/hooks": receiver.url };
  const { stdout } = await runBlock(blocksOf("docs/cli.md", "sh"), { cwd, env: cli.env, replace });
  expect(receiver.events.map(({ id }) => id).sort()).toEqual(
    [1042, 1043, 2001, 2002].map((n) => `payment-${n}`),
  );
  expect(readFileSync(join(cwd, "webhooks.jsonl"), "utf8")).toContain('{"price": 1.10}');
  expect(stdout).toMatch(/^(ok|warn) +SQS timer/m);
});

test("the README's commands send the body that it shows", async () => {
  const cwd = projectFolder([]);
  await startDevServer({ data: join(cwd, ".reknock") });
  const receiver = await startReceiver();
  const replace = { "https://example.com/hooks": receiver.url, "dist/cli/reknock.js": CLI };
  await runBlock(blockUnder("README.md", "Send a webhook", "sh"), { cwd, replace });
  const timeless = (body) => body.trim().replace(/\d{4}-.*?Z/, "");
  expect(receiver.events.map(({ body }) => timeless(body))).toEqual([
    timeless(blockUnder("README.md", "Send a webhook", "text").code),
  ]);
});

test("docs/cli.md names every command", async () => {
  const commands = [...(await cliWith()("--help")).stdout.matchAll(/^ {2}([a-z]+) /gm)].map(
    ([, name]) => name,
  );
  const page = readFileSync(join(ROOT, "docs/cli.md"), "utf8");
  expect(commands).toContain("redrive");
  expect(commands.filter((name) => name !== "help" && !page.includes(`\`${name}`))).toEqual([]);
});

test("the commands of docs/support.md answer its questions", async () => {
  const { reknock, admin, tenant, subscription, receiver, refused, publishEach, delivered } = await startDesk(
    {
      refuse: ["missed"],
      subscription: { event_types: ["payment.*", "invoice.*"] },
    },
  );
  const { env } = cliWith({
    REKNOCK_URL: reknock.url,
    REKNOCK_TOKEN: ADMIN_TOKEN,
    SUBSCRIPTION: subscription.subscription_key,
  });
  const unasked = new Map(blocksOf("docs/support.md", "sh").map((block) => [block.heading, block]));
  async function ask(heading) {
    const block = unasked.get(heading);
    unasked.delete(heading);
    return (await whileTimePasses(reknock, runBlock(block, { env }))).stdout;
  }
  await publishEach(["missed"]);
  await tenant.publish({ event_id: "stray", event_type: "other" });
  const globex = await reknock.tenant("globex");
  await globex.subscribe(await reknock.receiver(() => 503));
  await globex.publish();

  expect((await ask("Give the desk access")).match(/\/console#token=/g)).toHaveLength(2);
  expect(await ask("Is anything missing?")).toMatch(/1 event outstanding.* missed /s);
  expect((await ask("Where is this payment?")).match(/acme +evt-1042 .* sent /g)).toHaveLength(2);
  expect(await ask("Which events went nowhere?")).toContain("stray");
  expect(await ask("Who is failing now?")).toMatch(/globex .*HTTP 503/);
  refused.clear();
  expect(await ask("Send what is missing")).toMatch(/done +1 +0 +0\n/);
  expect(await ask("Pause a tenant")).toContain("Paused acme until");
  await publishEach(["i1", "i2", "i3"], { event_type: "invoice.issued" });
  await publishEach(["evt-2001", "evt-2002", "right"]);
  expect(await ask("Stop events")).toMatch(/Would cancel 3 .*Cancelled 3 .*Cancelled 2 /s);
  await ask("Erase an event");
  expect((await admin.get("/v1/events/evt-1042?tenant_key=acme")).body.event_data).toBeNull();
  expect(await ask("Where did an attempt go?")).toContain(receiver.url);
  expect(delivered()).toEqual(["evt-1042", "missed", "right"]);
  expect([...unasked.keys()]).toEqual([]);
});
