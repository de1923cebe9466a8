import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { expect, onTestFinished } from "vitest";
import { listen } from "../../local/listen.ts";
import { temporaryFolder } from "../support/dev-server.ts";
import { startReknock, startScene } from "../support/reknock.ts";
import { browserTest, endpointPage, openPortal, PHONE, testWith, webhookPage } from "./browser.ts";
import { executablePath, findProgram } from "./chromium.ts";

async function add(page, url) {
  await page.evaluate("location.hash = '/endpoints/new'");
  await page.enter("URL", url);
  await page.push("Add endpoint");
}

/** The URLs of two servers: one signs its own certificate, and the other's is signed by the first. */
async function startUntrustedServers() {
  const cwd = temporaryFolder();
  const urls = [];
  for (const [name, issuer] of [
    ["self", ""],
    ["leaf", " -CA self.pem -CAkey self.key"],
  ]) {
    const command = `req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=${name} -keyout ${name}.key -out ${name}.pem${issuer}`;
    execFileSync("openssl", command.split(" "), { cwd, stdio: "pipe" });
    const [key, cert] = ["key", "pem"].map((end) => readFileSync(`${cwd}/${name}.${end}`));
    const server = await listen(createServer({ key, cert }));
    onTestFinished(server.close);
    urls.push(server.url.replace("http:", "https:"));
  }
  return urls;
}

browserTest("a new endpoint that fails its first test says what happened and what to fix", async () => {
  const reknock = await startReknock();
  await reknock.tenant();
  const receiver = await reknock.receiver(({ path }) => Number(path.slice(-3)));
  const closed = await reknock.receiver();
  await closed.close();
  const page = await openPortal(reknock);
  for (const [url, words] of [
    [closed.url, "The connection was refused. Nothing is listening on that host and port"],
    [`${receiver.url}/404`, "Answered 404. Your server has no such route"],
    ["nowhere.invalid/hooks", "The host name could not be resolved. Check the URL's spelling"],
    [`${receiver.url}/401`, "Check that it has the current signing secret"],
  ]) {
    await add(page, url);
    await page.sees(words);
    expect((await page.locator(".notice").innerText()).includes("signing secret")).toBe(url.endsWith("401"));
  }
  await page.follow("Endpoints");
  await page.locator(".endpoint", { hasText: closed.url }).getByText("The connection was refused").waitFor();
});

testWith(executablePath && findProgram("openssl"))(
  "failures of DNS and TLS are explained, and in Portuguese nothing is left in English",
  async () => {
    const reknock = await startReknock();
    const tenant = await reknock.tenant();
    const plain = (await reknock.receiver()).url.replace("http:", "https:");
    for (const url of ["https://nowhere.invalid/", ...(await startUntrustedServers()), plain])
      await tenant.subscribe({ url });
    const { webhooks } = await tenant.publish();
    const expected = [
      ["a record in public DNS", "O nome do host não foi resolvido"],
      ["Use one from a public certificate authority", "O certificado não é confiável"],
      ["Serve the intermediate certificates too", "A cadeia do certificado está incompleta"],
      ["Check that the port serves HTTPS", "A negociação TLS falhou"],
    ];
    const page = await openPortal(reknock);
    for (const [index, [english, portuguese]] of expected.entries()) {
      await page.evaluate(`location.hash = "${webhookPage(webhooks[index])}"`);
      await page.sees(english);
      await page.sees(webhooks[index].last_error);
      await page.push("Português");
      await page.sees(portuguese);
      expect(await page.text()).not.toMatch(/\b(the|failed|is|does)\b/i);
      await page.push("English");
    }
  },
);

browserTest("where only public https URLs are allowed, each refusal says why", async () => {
  const reknock = await startReknock({ settings: { publicOnly: true } });
  await reknock.tenant();
  const receiver = await reknock.receiver();
  const at = (origin) => receiver.url.replace("http://127.0.0.1", origin);
  const page = await openPortal(reknock);
  await add(page, at("https://localhost"));
  await page.sees("That address is private or local");
  await add(page, at("http://app.loopback.test"));
  await page.sees("We do not send events over plain http");
  await add(page, at("https://127.1"));
  await page.sees("use a tunnel");
  await add(page, at("https://app.loopback.test"));
  await page.sees("The address is not allowed. The URL leads to a private or reserved address");
  expect(receiver.requests).toEqual([]);
});

browserTest("the API's refusals are put in the portal's words", async () => {
  const { reknock, tenant, subscription, publishOne } = await startScene({ answer: () => 500 });
  const page = await openPortal(reknock, webhookPage(await publishOne()));
  await page.route("**/resend", async (route) => {
    await tenant.patch(subscription.path, { status: "DISABLED" });
    await route.continue();
  });
  await page.push("Resend now");
  await page.sees("This endpoint is disabled. Enable it first.");
  expect(await page.text()).not.toMatch(/subscription|tenant|reknock/i);
});

browserTest(
  "a long description, a cut response and a URL used twice are each shown for what they are",
  async () => {
    const { reknock, receiver, subscription } = await startScene({
      answer: (_request, response) => void response.writeHead(500).end("é".repeat(600)),
      subscription: { description: "Pedidos da loja. ".repeat(36) },
    });
    const page = await openPortal(reknock, endpointPage(subscription), { viewport: PHONE });
    expect((await page.locator("h1").boundingBox()).height).toBeLessThan(PHONE.height / 6);
    await page.push("Send test event");
    await page.sees("Only the first 1 KiB of a response is kept");

    await page.evaluate("location.hash = '/endpoints/new'");
    await page.enter("URL", `${receiver.url}/`);
    await page.sees("Another endpoint has this URL: Pedidos da loja");
    await page.push("Add endpoint");
    await page.heading("Signing secret");
    await page.sees("An event that matches both arrives twice");
  },
);

browserTest(
  "an attempt says where a redirect led, and where it went if the URL has changed since",
  async () => {
    const { reknock, tenant, receiver, subscription, publishOne } = await startScene({
      answer: (_request, response) => void response.writeHead(308, { location: "/hooks/" }).end(),
    });
    const webhook = await publishOne();
    await tenant.patch(subscription.path, { url: `${receiver.url}/`, verify: false });
    const page = await openPortal(reknock, webhookPage(webhook));
    await page.sees(`It redirects to ${receiver.url}/`);
    await page.sees(`Sent to ${receiver.url}`);
  },
);
