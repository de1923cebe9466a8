import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PutItemCommand, ScanCommand } from "@aws-sdk/client-dynamodb";
import { expect, test } from "vitest";
import { TABLE_SCHEMA } from "../../functions/store/schema.ts";
import { ensureTable } from "../../local/table.ts";
import { ADMIN_TOKEN, apiAt } from "../support/api.ts";
import { temporaryFolder } from "../support/dev-server.ts";
import { blocksOf, blockUnder, ROOT, runBlock } from "../support/docs.ts";
import { DAY, HOUR, MINUTE, SECOND, startReknock, startScene } from "../support/reknock.ts";
import { shellFor } from "./support/aws-cli.ts";
import { resolveTemplate } from "./support/resolve.ts";
import { synth } from "./support/synth.ts";

const DEPLOYING = "docs/deploying.md";
const RUNBOOK = "docs/runbook.md";
const outputKeys = Object.keys(synth().template.Outputs);
const read = (path) => readFileSync(join(ROOT, path), "utf8");

test("the page's CDK snippets, as one app on the built package, synthesise without a finding", async () => {
  const outdir = temporaryFolder();
  await runBlock(blocksOf(DEPLOYING, "ts"), {
    env: { CDK_OUTDIR: outdir, CDK_CONTEXT_JSON: '{"@aws-cdk/core:validateAgainstDefaultRules":true}' },
  });
  const stack = resolveTemplate(JSON.parse(readFileSync(join(outdir, "Reknock.template.json"), "utf8")));
  expect(stack.all("DynamoDB::Table")).toHaveLength(3);
  expect(stack.all("EC2::EIP")).toHaveLength(2);
  expect(stack.one("Events::Rule", "Payments").Properties.Targets).toHaveLength(1);
});

test("the table of props lists exactly the construct's props", () => {
  const table = read(DEPLOYING).split("## Props")[1].split("\n## ")[0];
  const declared = read("infra/props.ts").split("interface ReknockProps")[1];
  const names = (text, pattern) => [...text.matchAll(pattern)].map(([, name]) => name).sort();
  expect(names(table, /^\| `(\w+)`/gm)).toEqual(names(declared, /readonly (\w+)/g));
});

test("the message that the page sends to the ingest queue is delivered", async () => {
  const { reknock, receiver } = await startScene();
  const run = await shellFor(reknock, outputKeys);
  await run(blockUnder(DEPLOYING, "Publish from AWS without a token", "sh"));
  await reknock.advance();
  expect(receiver.events.map(({ id }) => id)).toEqual(["pay_81"]);
});

test("a rotated admin token works within seconds; the old one for a day, or a minute if rotated twice", async () => {
  const reknock = await startReknock();
  const run = await shellFor(reknock, outputKeys);
  const statusOf = async (token) => (await apiAt(reknock.url, token).get("/v1/tenants")).status;
  async function rotate() {
    await run(blockUnder(DEPLOYING, "Rotate the admin token"));
    return reknock.standIns.secrets.get({ SecretId: reknock.env.REKNOCK_ADMIN_TOKEN_SECRET }).SecretString;
  }
  expect(await statusOf(ADMIN_TOKEN)).toBe(200);
  const second = await rotate();
  await reknock.advance(5 * SECOND);
  expect([await statusOf(second), await statusOf(ADMIN_TOKEN)]).toEqual([200, 200]);
  await reknock.advance(DAY - MINUTE);
  expect(await statusOf(ADMIN_TOKEN)).toBe(200);
  await reknock.advance(2 * MINUTE);
  expect([await statusOf(second), await statusOf(ADMIN_TOKEN)]).toEqual([200, 401]);
  await rotate();
  const fourth = await rotate();
  await reknock.advance(MINUTE);
  expect([await statusOf(fourth), await statusOf(second)]).toEqual([200, 401]);
});

test("after the encryption key is rotated, new secrets need the new key and old ones still open", async () => {
  const { reknock, tenant, receiver, subscription } = await startScene();
  const run = await shellFor(reknock, outputKeys);
  const SecretId = reknock.env.REKNOCK_ENCRYPTION_KEY_SECRET;
  await run(blockUnder(DEPLOYING, "Rotate the encryption key"));
  await reknock.advance(HOUR);
  const newer = await tenant.subscribe(receiver);

  // Functions that have cached nothing, first with the old key alone.
  const fresh = await startReknock({ sharing: reknock });
  const secretOf = async ({ path }) =>
    (await apiAt(fresh.url, tenant.token).get(`${path}/secret`)).body.secret;
  expect(await secretOf(newer)).toBeUndefined();
  fresh.standIns.secrets.put(SecretId, reknock.standIns.secrets.get({ SecretId }).SecretString);
  await fresh.advance(5 * SECOND);
  expect([await secretOf(subscription), await secretOf(newer)]).toEqual([subscription.secret, newer.secret]);
});

test("rotating the encryption key writes nothing if the old keys could not be read", async () => {
  const reknock = await startReknock();
  const run = await shellFor(reknock, outputKeys, {
    "secretsmanager get-secret-value": () => Promise.reject(new Error("AccessDenied")),
  });
  const current = () => reknock.standIns.secrets.get({ SecretId: reknock.env.REKNOCK_ENCRYPTION_KEY_SECRET });
  const before = current();
  await expect(run(blockUnder(DEPLOYING, "Rotate the encryption key"))).rejects.toThrow(/AccessDenied/);
  expect(current()).toBe(before);
});

test("the runbook's commands bring back a subscription in ERROR, and its failed webhook", async () => {
  const { reknock, tenant, receiver, subscription, publishOne } = await startScene({
    answer: () => 500,
    subscription: { retry_policy: [] },
  });
  const run = await shellFor(reknock, outputKeys);
  const keys = { SUBSCRIPTION_KEY: subscription.subscription_key };
  const failed = await publishOne();
  receiver.answerWith(200);
  expect((await run(blockUnder(RUNBOOK, "Subscription errors"), keys)).stdout).toContain("ERROR");
  expect(await tenant.statusOf(subscription)).toBe("ACTIVE");

  // `recover` follows its job, which runs only as the clock moves.
  let done = false;
  const recovering = run(blockUnder(RUNBOOK, "Failed webhooks"), keys).finally(() => {
    done = true;
  });
  const ticking = expect
    .poll(() => reknock.advance(SECOND).then(() => done), { timeout: 100_000 })
    .toBe(true);
  const [{ stdout }] = await Promise.all([recovering, ticking]);
  await reknock.advance(MINUTE);
  expect(stdout).toContain(failed.webhook_key);
  expect(receiver.events.map(({ id, status }) => [id, status])).toEqual([
    [failed.event_id, 500],
    [failed.event_id, 200],
  ]);
});

test("the runbook's commands find a fault and run a sweep", async () => {
  const { reknock, tenant } = await startScene();
  const run = await shellFor(reknock, outputKeys);
  const mend = reknock.aws.breakWhen(({ operation }) => operation === "PutItem");
  await reknock.admin.post("/v1/events", tenant.eventOf());
  mend();
  expect((await run(blockUnder(RUNBOOK, "Reading the logs", "sh"))).stdout).toContain("PutItem failed");
  expect((await run(blockUnder(RUNBOOK, "Sweeper stopped"))).stdout).toContain('{"armed":');
});

test("the CLI takes the runbook's redrive commands, as far as asking for a stack", async () => {
  const run = await shellFor(await startReknock(), outputKeys);
  const commands = new Set(read(RUNBOOK).match(/reknock redrive[^`\n]*/g));
  expect(commands.size).toBe(4);
  for (const code of commands) await expect(run({ code })).rejects.toThrow(/Only a deployment in AWS/);
});

test("the restore, followed step by step on a copy of the table, sends a waiting retry on time", async () => {
  const { reknock, tenant, receiver, publishOne } = await startScene({
    answer: ({ attempt, isPing }) => (attempt === 1 && !isPing ? 500 : 200),
    subscription: { retry_policy: [7 * 86_400] },
  });
  const webhook = await publishOne({ event_id: "e1" });
  const [restore, arm] = blocksOf(RUNBOOK, "sh").filter(({ heading }) => heading === "Restore from backup");
  const props = JSON.parse(blockUnder(RUNBOOK, "Restore from backup", "json").code);
  const tableName = synth(props).functions.worker.env.REKNOCK_TABLE;
  // DynamoDB Local keeps a table from one test to the next.
  const copy = `${reknock.env.REKNOCK_TABLE}-${tableName}`;

  const settings = [];
  const run = await shellFor(reknock, outputKeys, {
    async "dynamodb restore-table-to-point-in-time"(option) {
      const TableName = option("target-table-name");
      await ensureTable(reknock.dynamodb, TableName);
      const { Items } = await reknock.dynamodb.send(
        new ScanCommand({ TableName: option("source-table-name") }),
      );
      for (const Item of Items) await reknock.dynamodb.send(new PutItemCommand({ TableName, Item }));
    },
    "dynamodb wait": () => "",
    "dynamodb update-time-to-live": (option) => void settings.push(option("time-to-live-specification")),
    "dynamodb update-continuous-backups": () => "",
    "dynamodb update-table": () => "",
  });
  await run(restore, { [tableName]: copy });
  expect(settings).toEqual([`Enabled=true,AttributeName=${TABLE_SCHEMA.timeToLive}`]);

  const storage = { ...reknock.storage, tableName: copy };
  const restored = await startReknock({ sharing: { clock: reknock.clock, storage } });
  await (await shellFor(restored, outputKeys))(arm);
  expect((await restored.admin.post("/v1/events", tenant.eventOf({ event_id: "e1" }))).status).toBe(200);
  await restored.advance(7 * DAY + MINUTE);
  expect(receiver.events).toHaveLength(2);
  const lateMs = receiver.events[1].at - Date.parse(`${webhook.next_attempt_at}Z`);
  expect(lateMs).toBeGreaterThanOrEqual(0);
  expect(lateMs).toBeLessThan(2 * SECOND);
});
