import { X509Certificate } from "node:crypto";
import { expect } from "vitest";
import { certify } from "../outbound/certify.ts";
import { HOST, pki, startServer, startTokenServer, tlsOf } from "../outbound/servers.ts";
import { DAY, startReknock } from "../support/reknock.ts";
import { browserTest, endpointPage, openPortal, refresh, soon, webhookPage } from "./browser.ts";
import { inspect } from "./inspect.ts";

const KEY = "Certificate's private key";
const DEMANDING = { requestCert: true, rejectUnauthorized: true };

async function startBank(fields = undefined) {
  const reknock = await startReknock();
  const tenant = await reknock.tenant();
  const bank = await startServer(undefined, DEMANDING);
  const subscription = fields && (await tenant.subscribe(bank, fields));
  const stored = async () => (await tenant.get("/v1/webhook-subscriptions")).body.data[0];
  const openSettings = (options) => openPortal(reknock, `${endpointPage(subscription)}/settings`, options);
  return { reknock, tenant, bank, subscription, stored, openSettings };
}

async function pick(page, label, name, content) {
  const chosen = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: `Choose a file: ${label}` }).press("Enter");
  await (await chosen).setFiles({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
}

const oauth2At = ({ url }) => ({ token_url: url, client_id: "pay", client_secret: "Zq81xLw0aPn4" });
const everywhere = (page) =>
  page.evaluate(`document.body.innerHTML + JSON.stringify(sessionStorage) +
  [...document.querySelectorAll("input, textarea")].map(({ value }) => value)`);

browserTest(
  "each refusal on the way to mTLS says what to do next, and the key is never shown again",
  async () => {
    const { reknock, bank, stored } = await startBank();
    const { ca, acme, stranger, expired } = pki();
    const page = await openPortal(reknock, "/endpoints/new");
    async function save(words) {
      await page.push("Save changes");
      await page.sees(words);
    }
    await page.enter("URL", bank.url);
    await page.push("Add endpoint");
    await page.sees(/add (yours|that) as the private CA in this endpoint's settings/);

    await page.follow("Settings");
    await page.locator("summary", { hasText: "mTLS" }).press("Enter");
    await pick(page, "Private CA", "ca.cer", new X509Certificate(ca.cert).raw);
    await soon(() => page.typed("Private CA")).toContain("BEGIN CERTIFICATE");
    await save("A client certificate is required");

    await page.enter("Client certificate", stranger.cert);
    await save("Add this certificate's private key");
    await page.enter(KEY, acme.key);
    await save("The key does not match the certificate");
    await page.enter("Client certificate", expired.cert);
    await page.enter(KEY, expired.key);
    await save(/This certificate expired on \d{4}-/);
    await pick(page, KEY, "client.pfx", [0x30, 0x82, 1, 0, 2, 1, 3]);
    await page.sees("That is a PFX file");
    await inspect(page, "tls-faults");
    await page.reload();
    expect(await page.typed(KEY)).toBe(expired.key.replaceAll("\r", ""));

    await page.enter("Client certificate", stranger.cert);
    await page.enter(KEY, stranger.key);
    await save("Your server refused the client certificate");
    await inspect(page, "certificate-refused");

    await pick(
      page,
      "Client certificate",
      "both.pem",
      Buffer.from(`\ufeff${acme.key}${acme.cert}`, "utf16le"),
    );
    await soon(() => page.typed("Client certificate")).toContain("PRIVATE KEY");
    await save("Test event delivered");
    expect(bank.requests.at(-1).client).toBe("acme");
    expect(await stored()).toMatchObject({ status: "ACTIVE", tls: { has_ca: true, subject: "CN=acme" } });
    await page.sees("CN=acme");
    expect(await page.typed("Private CA")).toContain("BEGIN CERTIFICATE");
    expect(await everywhere(page)).not.toMatch(/PRIVATE KEY-----\s*(\\n)?MII/);
  },
);

browserTest("a copied command names the PEM files, and leaves the token to be filled in", async () => {
  const { reknock, tenant } = await startBank({
    tls: tlsOf(pki().acme),
    oauth2: oauth2At(await startTokenServer()),
  });
  const page = await openPortal(reknock, webhookPage((await tenant.publish()).webhooks[0]));
  await page.push("Copy as curl");
  const command = await page.getByRole("group", { name: "Command" }).innerText();
  for (const part of ["authorization: Bearer REPLACE_ME", "--cacert ca.pem", "--cert cert.pem --key key.pem"])
    expect(command).toContain(part);
  await inspect(page, "curl-tls");
});

browserTest("a certificate's expiry is told 30 days ahead, in the list and on its page", async () => {
  const client = certify({ name: "pay", host: "client.invalid", issuer: pki().ca, endsInDays: 40 });
  const { openSettings } = await startBank({ description: "Bank", tls: tlsOf(client) });
  const page = await openSettings();
  await page.sees(/CN=pay · valid until \w+ \d+, \d{4}/);
  expect(await page.text()).not.toContain("expires");
  await page.clock.setFixedTime(Date.now() + 20 * DAY);
  await refresh(page);
  await page.sees("The client certificate expires in 20 days");
  await inspect(page, "expiring");

  const reader = await openSettings({ link: { read_only: true } });
  await reader.clock.setFixedTime(Date.now() + 41 * DAY);
  await refresh(reader);
  await reader.sees("The client certificate has expired");
  await reader.sees("Tell someone who can change this endpoint");
  expect(await reader.locator("main :is(button, input, textarea):enabled").count()).toBe(0);
  await inspect(reader, "expired-read-only");
  await reader.follow("Endpoints");
  await reader.locator(".endpoint").getByText("The client certificate has expired").waitFor();
});

browserTest(
  "OAuth2 is set up, a refused client is told from a refused token, and the secret stays",
  async () => {
    const [issuer, endpoint] = [await startTokenServer(), await startServer()];
    const { reknock, stored } = await startBank();
    const page = await openPortal(reknock, "/endpoints/new");
    await page.enter("URL", endpoint.url);
    await page.getByText("Access token (OAuth2)").click();
    const switchOn = page.getByLabel("Get an access token");
    await switchOn.press("Space");
    await page.enter("Token URL", "https://auth.invalid/to ken");
    await page.push("Add endpoint");
    await soon(() => page.locator(".field-error").allInnerTexts()).toEqual([
      expect.stringContaining("has a space"),
      expect.stringContaining("Fill this in"),
      expect.stringContaining("Fill this in"),
    ]);
    await inspect(page, "oauth2-faults");
    await page.enter("Token URL", issuer.url);
    await page.enter("Client ID", " pay ");
    await page.enter("Client secret", "Zq81xLw0aPn4");
    await switchOn.uncheck();
    await switchOn.check();
    const refuse = (response) =>
      Object.assign(response, { statusCode: 401, body: { error: "invalid_client" } });
    issuer.service.on("beforeResponse", refuse);
    await page.push("Add endpoint");
    await page.sees("Your token server refused the OAuth2 client");
    expect(endpoint.requests).toEqual([]);

    issuer.service.off("beforeResponse", refuse);
    endpoint.answer = () => 401;
    await page.follow("Settings");
    await page.enter("Scope", "hooks");
    await page.push("Save changes");
    await page.sees("Your server refused a new access token");
    expect(issuer.requests.at(-1).headers.authorization).toBe(`Basic ${btoa("pay:Zq81xLw0aPn4")}`);
    expect(await everywhere(page)).not.toContain("Zq81xLw0aPn4");

    await switchOn.uncheck();
    await page.push("Save changes");
    await soon(async () => (await stored()).oauth2).toBeNull();
  },
);

browserTest("a new host is not saved until what it would drop is entered again, or removed", async () => {
  const issuer = await startTokenServer();
  const { acme } = pki();
  const { bank, stored, openSettings } = await startBank({ tls: tlsOf(acme), oauth2: oauth2At(issuer) });
  const other = await startServer(undefined, DEMANDING);
  const page = await openSettings();
  await page.enter("URL", `${bank.url}/v2`);
  await page.push("Save changes");
  await page.sees("Test event delivered");

  await page.enter("URL", other.url);
  await page.sees("A new host drops the client certificate's saved key");
  await page.sees("A new host drops the saved OAuth2 client secret");
  await page.push("Save changes");
  await page.sees("Enter the key again");
  await page.sees("Type the client secret again");
  await inspect(page, "moved");
  expect((await stored()).url).toBe(`${bank.url}/v2`);
  await page.enter(KEY, acme.key);
  await page.enter("Client secret", "again");
  await page.push("Save changes");
  await page.sees("Changes saved");
  expect(other.requests).toMatchObject([
    { client: "acme", headers: { authorization: expect.stringMatching(/^Bearer /) } },
  ]);

  await page.enter("Token URL", issuer.url.replace(HOST, "localhost"));
  await page.sees("A new host drops the client certificate's saved key");
  await page.push("Remove");
  await page.enter("Client secret", "again");
  await page.push("Save changes");
  await page.sees("Changes saved");
  expect((await stored()).tls).toMatchObject({ has_ca: true, subject: null });
});

browserTest("the platform's own certificate is named, and is given up only on purpose", async () => {
  const { reknock, tenant, subscription, stored, openSettings } = await startBank({
    tls: tlsOf(),
    verify: false,
  });
  const { cert, key } = pki().globex;
  await reknock.admin.put("/v1/client-certificates/ours", { cert, key });
  await reknock.admin.patch(`${subscription.path}?tenant_key=${tenant.key}`, {
    tls: { certificate_key: "ours" },
  });
  const page = await openSettings();
  await page.sees("We present our own client certificate");
  await page.sees("This one is ours to renew");
  await page.enter("Private CA", `${pki().ca.cert}${pki().otherCa.cert}`);
  await page.push("Save changes");
  await page.sees("Changes saved");
  await page.enter("URL", (await startServer(undefined, DEMANDING)).url);
  await page.push("Save changes");
  await page.sees("Remove it to go on, or ask us to change the URL");
  await inspect(page, "shared-certificate");
  expect((await stored()).tls.certificate_key).toBe("ours");
  await page.push("Remove");
  await page.sees("Only we can attach it again");
  await page.push("Save changes");
  await page.sees("Changes saved");
  expect((await stored()).tls.certificate_key).toBeNull();
});

browserTest(
  "a colleague's change keeps a pasted key, and a typed secret never goes to their new token URL",
  async () => {
    const issuer = await startTokenServer();
    const { acme, globex } = pki();
    const { tenant, subscription, stored, openSettings } = await startBank({
      tls: tlsOf(acme),
      oauth2: oauth2At(issuer),
    });
    const page = await openSettings();
    await page.enter("Client certificate", globex.cert);
    await page.enter(KEY, globex.key);
    await tenant.patch(subscription.path, { oauth2: { scope: "theirs" } });
    await page.push("Save changes");
    await page.sees("Someone else changed this endpoint");
    await page.push("Save changes");
    await page.sees("Changes saved");
    expect(await stored()).toMatchObject({ tls: { subject: "CN=globex" }, oauth2: { scope: "theirs" } });

    await page.enter("Client secret", "mine");
    await tenant.patch(subscription.path, { oauth2: { token_url: `${issuer.url}?v=2` } });
    await refresh(page);
    await page.sees("That conflicts with what you typed (Token URL)");
    await page.push("Use theirs");
    expect(await page.typed("Client secret")).toBe("");
  },
);
