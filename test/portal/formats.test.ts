import { execFile } from "node:child_process";
import { createHmac } from "node:crypto";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import Stripe from "stripe";
import { expect } from "vitest";
import { startReknock } from "../support/reknock.ts";
import { browserTest, endpointPage, linkFor, openPortal, soon, visit, webhookPage } from "./browser.ts";
import { inspect } from "./inspect.ts";

const example = (name) => JSON.parse(readFileSync(`examples/formats/${name}.json`, "utf8"));

async function startWith(formats) {
  const reknock = await startReknock();
  for (const [key, format] of Object.entries(formats)) await reknock.admin.put(`/v1/formats/${key}`, format);
  const [tenant, receiver] = [await reknock.tenant(), await reknock.receiver()];
  const stored = async () => (await tenant.get("/v1/webhook-subscriptions")).body.data[0];
  return { reknock, tenant, receiver, stored };
}

const fact = (page, name) =>
  page
    .locator(".facts > div", { has: page.getByText(name, { exact: true }) })
    .locator("dd")
    .innerText();
const choose = (page, label, option) => page.getByLabel(label, { exact: true }).selectOption(option);

async function runCopiedCommand(page) {
  await page.push("Copy as curl");
  await page.push("Copy", page.getByRole("dialog"));
  await page.sees("Copied");
  await promisify(execFile)("sh", ["-c", await page.clipboard()], { env: { PATH: process.env.PATH } });
}

browserTest(
  "an endpoint brings its secret and picks a format, which its signing page and curl follow",
  async () => {
    const { reknock, tenant, receiver, stored } = await startWith({ payments: example("stripe") });
    const page = await openPortal(reknock, "/endpoints/new");
    await page.enter("URL", receiver.url);
    await page.locator("summary", { hasText: "Format and signing" }).press("Enter");
    await choose(page, "Format", "payments");
    await page.sees("This format has no test events.");
    expect(await page.getByLabel("Hold events until a new URL passes a test").count()).toBe(0);
    await page.enter("Your own signing secret", "hunter2 ");
    await page.push("Add endpoint");
    await page.sees("It has a space at one end");
    await inspect(page, "new-format");
    await page.enter("Your own signing secret", "hunter2");
    await page.push("Add endpoint");

    expect(await fact(page, "Signature header")).toBe("Stripe-Signature: t={{timestamp}},v1={{signature}}");
    expect(await fact(page, "Signed text")).toBe("{{timestamp}}.{{body}}");
    expect(await fact(page, "Algorithm")).toBe("HMAC-SHA256, written in hex");
    expect(await page.getByRole("group", { name: "Verify the signature" }).innerText()).toContain(
      '"stripe-signature"',
    );
    expect(await page.text()).not.toMatch(/whsec_|Send test event/);
    await page.push("Reveal");
    await page.sees("hunter2");
    await inspect(page, "signing-format");
    expect(await stored()).toMatchObject({ format: "payments", secret_kind: "plain", status: "ACTIVE" });
    expect(receiver.requests).toEqual([]);

    const [webhook] = (await tenant.publish({ event_id: "ch/1'" })).webhooks;
    await page.evaluate(`location.hash = "${webhookPage(webhook)}"`);
    await runCopiedCommand(page);
    const [original, copy] = receiver.requests;
    expect(copy).toMatchObject({ body: original.body, id: original.id });
    expect(Stripe.webhooks.constructEvent(copy.body, copy.headers["stripe-signature"], "hunter2").id).toBe(
      "ch/1'",
    );
  },
);

browserTest("with pings off, nothing suggests a test event", async () => {
  const { reknock, tenant, receiver } = await startWith({ quiet: { body: "{{data}}", pings: false } });
  receiver.answerWith(500);
  const subscription = await tenant.subscribe(receiver, { format: "quiet", retry_policy: [3600] });
  const [webhook] = (await tenant.publish()).webhooks;
  const page = await openPortal(reknock, endpointPage(subscription));
  await page.sees("Failing since");
  await soon(() => page.sent.some((request) => request.url().endsWith("/formats/quiet"))).toBe(true);
  await page.sees("1 event is outstanding");
  expect(await page.text()).not.toMatch(/test event/i);
  await page.follow(webhook.event_type);
  await page.push("Resend now");
  await page.sees("This is its last attempt");
  expect(await page.getByRole("dialog").innerText()).not.toMatch(/test event/);
});

browserTest(
  "an Ed25519 endpoint shows its public key, to a read-only link too, and never the private one",
  async () => {
    const { reknock, receiver, stored } = await startWith({ github: example("github") });
    const page = await openPortal(reknock, "/endpoints/new");
    await page.enter("URL", receiver.url);
    await page.getByText("Format and signing").click();
    await choose(page, "Format", "github");
    await choose(page, "Signature", "Public key (Ed25519)");
    await page.push("Add endpoint");
    await page.sees("it needs a shared secret and not Ed25519");
    await choose(page, "Format", "Standard Webhooks");
    await page.enter("Your own private key", "hunter2");
    await page.push("Add endpoint");
    await page.sees("Ed25519 needs a whole private key");
    await page.enter("Your own private key", "");
    await page.push("Add endpoint");
    await page.heading("Public key");
    const first = await stored();
    await page.sees(first.public_key);
    expect(await fact(page, "Signature header")).toBe("webhook-signature: v1a,{{signature}}");
    await inspect(page, "signing-ed25519");

    await page.push("Rotate");
    await page.push("Rotate", page.getByRole("dialog"));
    await page.sees("Give your server the new public key");
    const { public_key } = await stored();
    expect(public_key).not.toBe(first.public_key);
    await page.sees(public_key);

    const reader = await openPortal(reknock, `${endpointPage(first)}/signing`, { link: { read_only: true } });
    await reader.push("Copy");
    await soon(reader.clipboard).toBe(public_key);
    expect(await reader.getByRole("button", { name: "Rotate" }).count()).toBe(0);
    expect([...page.sent, ...reader.sent].filter((request) => request.url().endsWith("/secret"))).toEqual([]);
  },
);

browserTest(
  "a rotation takes a secret of the reader's own, and says when one signature is all there is",
  async () => {
    const { reknock, tenant, receiver } = await startWith({ github: example("github") });
    const subscription = await tenant.subscribe(receiver, { format: "github" });
    const page = await openPortal(reknock, `${endpointPage(subscription)}/signing`);
    await page.push("Rotate");
    await page.sees("This format has room for one signature");
    await choose(page, "Keep signing with the old secret", "No, it has leaked: stop now");
    await page.enter("Your own signing secret", "whsec_short");
    await page.keyboard.press("Enter");
    await page.sees("part of this may be missing");
    await inspect(page, "rotate");
    await page.getByLabel("Use it as plain text, exactly as typed").check();
    await page.sees("a whsec_ secret is decoded and a plain one is not");
    await page.push("Rotate", page.getByRole("dialog"));
    await page.sees("The secret was rotated");
    await tenant.publish();
    const { body, headers } = receiver.requests.at(-1);
    expect(headers["x-hub-signature-256"]).toBe(
      `sha256=${createHmac("sha256", "whsec_short").update(body).digest("hex")}`,
    );
  },
);

browserTest(
  "a body of any shape is shown as it was sent, and a read-only link's command sends it",
  async () => {
    const { reknock, tenant, receiver } = await startWith({
      bare: { body: "{{data.value}}" },
      form: { body: "id={{event_id}}&v={{data.value}}", content_type: "application/x-www-form-urlencoded" },
    });
    await tenant.subscribe(receiver, { format: "bare", event_types: ["bare"] });
    await tenant.subscribe(receiver, { format: "form", event_types: ["form"] });
    const page = await openPortal(reknock, "/nowhere", { link: { read_only: true } });
    for (const [event_type, value] of [
      ["bare", null],
      ["bare", "text"],
      ["bare", 0],
      ["form", 'a "b"'],
    ]) {
      const { event_id, webhooks } = await tenant.publish({ event_type, event_data: { value } });
      await page.evaluate(`location.hash = "${webhookPage(webhooks[0])}"`);
      await page.locator(".facts").getByText(event_id).waitFor();
      expect(await page.locator(".payload pre").textContent()).toBe(receiver.requests.at(-1).body);
    }
    await runCopiedCommand(page);
    const [original, copy] = receiver.requests.slice(-2);
    expect([copy.body, copy.headers["content-type"]]).toEqual([
      original.body,
      original.headers["content-type"],
    ]);
    expect(copy.headers["webhook-signature"]).toBeUndefined();
  },
);

browserTest("a tenant whose key has @ | + and dots uses types with slashes", async () => {
  const reknock = await startReknock();
  const key = "auth0|ana+1@shop.example";
  await reknock.admin.put(`/v1/tenants/${encodeURIComponent(key)}`, {});
  const receiver = await reknock.receiver();
  const page = await visit((await linkFor(reknock, {}, encodeURIComponent(key))).url);
  await page.sees(key);
  await page.follow("Add endpoint");
  await page.enter("URL", receiver.url);
  await page.enter("Event types", "orders/* refunds/create");
  await page.push("Add endpoint");
  await page.heading("Signing secret");
  await reknock.admin.post("/v1/events", { tenant_key: key, event_type: "orders/paid", event_data: {} });
  await page.follow("Deliveries");
  await page.follow("orders/paid");
  await page.sees("Your server accepted");
});
