import { execFile, execFileSync } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { listenCommand } from "../../portal/setup/commands.ts";
import { BUS, QUEUE, ROLE, startDestination } from "../destinations/support.ts";
import { SECOND, startReknock, startScene } from "../support/reknock.ts";
import {
  browserTest,
  endpointPage,
  linkFor,
  openPortal,
  refresh,
  soon,
  visit,
  webhookPage,
} from "./browser.ts";
import { inspect } from "./inspect.ts";

const SUBSCRIPTIONS = "/v1/webhook-subscriptions";
const OF_A_SERVER = /your server|this URL|Copy as curl|Answered/i;

const snippet = (page, name) => page.getByRole("group", { name, exact: true }).innerText();
const shell = async (command, env = {}) =>
  (await promisify(execFile)("sh", ["-c", command], { env: { PATH: process.env.PATH, ...env } })).stdout;

/** The token and the arguments that `npx` would be given. */
const dryRun = (command) =>
  execFileSync("bash", ["-c", `npx() { printf '%s\\n' "$REKNOCK_TOKEN" "$@"; }\n${command}`], {
    encoding: "utf8",
  })
    .trim()
    .split("\n");

test("what is typed into the listen command stays one argument", () => {
  const forwardTo = "http://localhost/a'$(false)`false`&b\\";
  const command = listenCommand({
    apiUrl: "http://127.0.0.1",
    token: "t",
    forwardTo,
    eventTypes: ["*.a", "-b"],
  });
  expect(dryRun(command)).toEqual([
    "t",
    "--no-install",
    "reknock",
    "listen",
    forwardTo,
    "--url",
    "http://127.0.0.1",
    "--event-types=*.a,-b",
  ]);
});

browserTest(
  "the listen command is ready to paste, says what it holds, and is not for a read-only link",
  async () => {
    const { reknock } = await startScene();
    const { url, token } = await linkFor(reknock);
    const page = await visit(url);
    await page.push("Receive on localhost");
    await page.sees("The command holds this link's token");
    await page.locator("dialog .notice time").waitFor();
    await inspect(page, "listen");
    await page.enter("Forward to", "not a URL");
    await page.sees("Enter your server's URL");
    await page.enter("Forward to", " 8080/in ");
    await page.enter("Event types", "payment. *");
    await page.push("Copy");
    await page.sees("Copied");
    expect(dryRun(await page.clipboard())).toEqual([
      token,
      "--no-install",
      "reknock",
      "listen",
      "http://localhost:8080/in",
      "--url",
      reknock.url,
      "--event-types=payment.*",
    ]);

    const reader = await openPortal(reknock, "/", { link: { read_only: true } });
    await reader.locator(".endpoint").waitFor();
    expect(await reader.text()).not.toContain("localhost");
  },
);

browserTest("a polling endpoint is added, its commands work, and no page speaks of a server", async () => {
  const reknock = await startReknock();
  const tenant = await reknock.tenant();
  const page = await openPortal(reknock, "/endpoints/new");
  await page.enter("URL", "not a URL");
  await page.getByLabel("HTTP request").press("ArrowDown");
  await page.getByLabel("URL", { exact: true }).waitFor({ state: "detached" });
  expect(await page.text()).not.toMatch(/SQS|OAuth2|Retries/);
  await inspect(page, "poll-form");
  await page.push("Add endpoint");
  await page.heading("Poll and acknowledge");
  expect(await page.text()).not.toMatch(/Send test event|rk_portal/);
  const poll = await snippet(page, "1. Ask for events");
  await page.getByLabel("Use this link's token").check();
  await page.sees("The command holds this link's token");
  const ack = await snippet(page, "2. Acknowledge them");
  await inspect(page, "poll-setup");

  const [webhook] = (await tenant.publish()).webhooks;
  await page.follow("Endpoints");
  await page.sees("stays until your program polls");
  await page.evaluate(`location.hash = "${webhookPage(webhook)}"`);
  await page.sees("It waits for your program to poll");
  expect(await page.text()).not.toContain("Resend");
  await shell(poll, { REKNOCK_TOKEN: tenant.token });
  await refresh(page);
  await page.sees("Your program has it");
  await reknock.advance(90 * SECOND);
  const { data } = JSON.parse(await shell(poll, { REKNOCK_TOKEN: tenant.token }));
  await refresh(page);
  await page.sees("ask for a longer lease_seconds");
  await shell(ack.replace("WEBHOOK_KEY", data[0].webhook_key));
  await refresh(page);
  await page.sees("Your program acknowledged this webhook");
  expect(await page.locator(".attempt strong").allInnerTexts()).toEqual([
    "Acknowledged",
    "Not acknowledged in time",
  ]);
  expect(await page.text()).not.toMatch(OF_A_SERVER);
  await inspect(page, "poll-webhook");

  const reader = await openPortal(reknock, `${endpointPage(webhook)}/setup`, { link: { read_only: true } });
  await reader.heading("Poll and acknowledge");
  expect(await reader.text()).not.toContain("link's token");

  await page.evaluate(`location.hash = "${endpointPage(webhook)}/settings"`);
  await page.enter("Description", "Ledger");
  await page.push("Save changes");
  await page.heading("Ledger");
  await tenant.delete(`${SUBSCRIPTIONS}/${webhook.subscription_key}`);
  await page.evaluate(`location.hash = "${webhookPage(webhook)}"`);
  await page.sees("Deleted endpoint");
  await page.sees("Your program acknowledged this webhook");
});

browserTest(
  "a queue's policies come before saving, and a refusal is explained until it is mended",
  async () => {
    const { reknock, tenant, behave, publishOne } = await startDestination("sqs");
    const offer = (await tenant.get(`/v1/destinations?target_arn=${QUEUE}`)).body;
    const page = await openPortal(reknock, "/endpoints/new");
    await page.getByLabel("SQS queue").check();
    expect(JSON.parse(await snippet(page, "Trust policy"))).toEqual(offer.trust_policy);
    await page.enter("Target ARN", BUS);
    await page.enter("Role ARN", "webhooks");
    await page.push("Add endpoint");
    await page.sees("Enter the queue's ARN");
    await page.sees("Enter the role's ARN");
    await page.sees("It has a placeholder");
    await inspect(page, "sqs-form");
    await page.enter("Target ARN", "https://sqs.eu-west-1.amazonaws.com/123456789012/webhooks");
    await soon(async () => JSON.parse(await snippet(page, "Permission policy"))).toEqual(
      offer.permission_policies.sqs,
    );
    await page.enter("Role ARN", ROLE.replace("webhooks", "open"));
    await page.push("Add endpoint");
    await page.sees("This role can be assumed without your external ID");
    await page.enter("Role ARN", ` "${ROLE}" `);
    behave("broken");
    await page.push("Add endpoint");
    await page.sees("Your AWS role may not send to the target");
    await page.heading("webhooks");
    await page.sees(offer.aws_external_id);
    expect(await page.text()).not.toMatch(OF_A_SERVER);
    await inspect(page, "sqs-refused");

    behave("well");
    await page.push("Send test event");
    await page.sees("AWS accepted it in");
    await page.follow("Signing");
    await page.sees("The webhook- headers are message attributes");
    await page.evaluate(`location.hash = "${webhookPage(await publishOne())}"`);
    await page.sees("Accepted by AWS");
    await page.sees(QUEUE);
    expect(await page.text()).not.toMatch(OF_A_SERVER);
    expect(await page.text()).not.toContain("Sent to");
  },
);

browserTest(
  "a bus is moved in its settings and tested there, and is listed beside the other types",
  async () => {
    const { reknock, tenant, subscribe } = await startDestination("eventbridge");
    const bus = await subscribe();
    await tenant.post(SUBSCRIPTIONS, { type: "poll", idle_timeout_seconds: 120 });
    await tenant.subscribe(await reknock.receiver());
    const page = await openPortal(reknock, `${endpointPage(bus)}/settings`);
    await page.enter("Target ARN", `${BUS}-2`);
    await page.push("Save changes");
    await page.sees("Test event delivered");
    expect((await tenant.get(bus.path)).body.target_arn).toBe(`${BUS}-2`);
    expect(await page.text()).not.toMatch(/my server|Custom headers|OAuth2/);
    await inspect(page, "bus-settings");

    const reader = await openPortal(reknock, "/", { link: { read_only: true } });
    await reader.sees("No URL: your program polls for events");
    await inspect(reader, "all-types");
    await reader.follow("webhooks-2");
    await reader.follow("Setup");
    await soon(() => snippet(reader, "Permission policy")).toContain(`${BUS}-2`);
  },
);
