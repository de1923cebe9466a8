import { execFile } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { Webhook } from "standardwebhooks";
import { expect } from "vitest";
import { temporaryFolder } from "../support/dev-server.ts";
import { startScene } from "../support/reknock.ts";
import { browserTest, openPortal, PHONE, soon, webhookPage } from "./browser.ts";

const MARKUP = `</script><img src=x onerror=alert(1)><b>bold</b>`;
const SHELL = "'; touch a; '$(touch b)`touch c`\\'; touch d #%s\\c!!";

async function publishText({ admin }, data) {
  const body = `{"tenant_key":"acme","event_type":"payment.settled","event_data":${data}}`;
  return (await admin.post("/v1/events", body)).body.webhooks[0];
}

/** Copies the command, and runs it in an empty folder. Returns what it left there. */
async function copyAndRun(page, shell) {
  await page.push("Copy as curl");
  await page.push("Copy", page.getByRole("dialog"));
  await page.sees("Copied");
  const cwd = temporaryFolder();
  writeFileSync(`${cwd}/command`, await page.clipboard());
  await promisify(execFile)(shell, ["command"], { cwd, env: { PATH: process.env.PATH, HOME: cwd } });
  await page.push("Close");
  return readdirSync(cwd);
}

browserTest("other people's text stays text, on every page and in the copied command", async () => {
  const { reknock, tenant, receiver, subscription } = await startScene({
    answer: (_request, response) => void response.writeHead(500, { "content-type": "text/html" }).end(MARKUP),
    subscription: { description: MARKUP + "W".repeat(200), headers: { "X-'`$HOME": "value" } },
  });
  await reknock.admin.put("/v1/tenants/acme", { name: MARKUP });
  await tenant.patch(subscription.path, {
    url: `${receiver.url}/'$(id>e)';[1-3]?{a,b}=\`id\`&z=\\`,
    verify: false,
  });
  const data = `{\r\n\t${JSON.stringify(MARKUP)}: ${JSON.stringify(SHELL)}, "big":12345678901234567890123,"price":1.10,"odd":"ã😀\u202e\u007f\\u00e9"}`;
  const page = await openPortal(reknock, webhookPage(await publishText(reknock, data)), { viewport: PHONE });
  async function staysText() {
    await page.locator(".skeleton").first().waitFor({ state: "detached" });
    expect(await page.locator("img, b").count()).toBe(0);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(PHONE.width);
  }

  expect(await page.getByRole("group", { name: "Response body" }).textContent()).toBe(MARKUP);
  const payload = page.locator(".payload pre");
  expect(await payload.textContent()).toContain('"big": 12345678901234567890123,\n    "price": 1.10,');
  await staysText();
  const [original] = receiver.events;
  await page.push("As sent");
  await soon(() => payload.textContent()).toBe(original.body);
  await page.push("Copy: Payload");
  await soon(page.clipboard).toBe(original.body);
  await page.getByText("Copied").waitFor({ state: "detached" });

  for (const shell of ["sh", "bash"]) expect(await copyAndRun(page, shell)).toEqual(["command"]);
  expect(receiver.events).toHaveLength(3);
  for (const copy of receiver.events.slice(1)) {
    expect(copy).toMatchObject({ body: original.body, path: original.path, id: original.id });
    expect(copy.headers["x-'`$home"]).toBe("REPLACE_ME");
    expect(new Webhook(subscription.secret).verify(copy.body, copy.headers)).toBeTruthy();
  }

  await page.locator(".back").click();
  await page.push("Send test event");
  await page.sees("Test event failed");
  await staysText();
  for (const section of ["Endpoints", "Deliveries"]) {
    await page.follow(section);
    await page.heading(section);
    await page.locator("main").getByText(MARKUP).first().waitFor();
    await staysText();
  }
});

browserTest("a payload of 256 KiB is shown whole in few elements, and its command runs", async () => {
  const { reknock, receiver } = await startScene();
  const data = `[${"1,".repeat(131_000)}"${"x".repeat(140)}"]`;
  expect(data).toHaveLength(256 * 1024);
  const page = await openPortal(reknock, webhookPage(await publishText(reknock, data)));
  await page.locator(".payload .block:last-child", { hasText: "xxx" }).waitFor({ state: "attached" });
  const shown = await page.locator(".payload pre").textContent();
  expect(shown.replace(/\s/g, "") === receiver.events[0].body).toBe(true);
  expect(await page.evaluate("document.querySelectorAll('*').length")).toBeLessThan(1500);
  await copyAndRun(page, "sh");
  expect(receiver.events[1].body === receiver.events[0].body).toBe(true);
});

browserTest(
  "a dead letter is replayed at once and links to its replay; a delivered one asks first",
  async () => {
    const { reknock, tenant, receiver, subscription, publishOne } = await startScene({
      answer: () => 500,
      subscription: { retry_policy: [] },
    });
    const dead = await publishOne();
    receiver.answerWith(200);
    await tenant.patch(subscription.path, { status: "ACTIVE" });
    const page = await openPortal(reknock, webhookPage(dead));
    await page.sees("Every attempt failed");
    await page.getByRole("button", { name: "Replay" }).dblclick();
    await page.sees("Your server accepted");
    expect(receiver.events.map(({ id }) => id)).toEqual([dead.event_id, dead.event_id]);

    await page.push("Replay");
    await page.sees("It was already delivered");
    await page.goBack();
    await page.locator(".facts > div", { hasText: "Replayed as" }).getByText("Delivered").waitFor();
    expect(receiver.events).toHaveLength(2);

    await tenant.delete(subscription.path);
    await page.reload();
    await page.sees("Deleted endpoint");
    expect(await page.getByRole("button", { name: "Replay" }).count()).toBe(0);
    await page.goto(`${reknock.url}/portal#/webhooks/${subscription.subscription_key}`);
    await page.heading("Not found");
  },
);

browserTest(
  "a copied command is signed as of the moment it is copied, with both secrets during an overlap",
  async () => {
    const { reknock, tenant, subscription, publishOne } = await startScene();
    const webhook = await publishOne();
    const page = await openPortal(reknock, webhookPage(webhook));
    await page.push("Copy as curl");
    await page.getByRole("group", { name: "Command" }).waitFor();
    const { secret } = (await tenant.post(`${subscription.path}/secret/rotate`)).body;
    const later = new Date(reknock.clock.at + 7 * 60_000);
    reknock.clock.at = later.getTime();
    await page.push("Copy", page.getByRole("dialog"));
    await page.sees("Copied");
    const body = JSON.stringify((await tenant.webhook(webhook)).webhook_data);
    const signatures = [secret, subscription.secret].map((key) =>
      new Webhook(key).sign(webhook.event_id, later, body),
    );
    expect(await page.clipboard()).toContain(`webhook-signature: ${signatures.join(" ")}'`);
  },
);
