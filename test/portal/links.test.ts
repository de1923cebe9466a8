import { createServer } from "node:http";
import { expect, onTestFinished } from "vitest";
import { listen } from "../../local/listen.ts";
import { HOUR, startReknock, startScene } from "../support/reknock.ts";
import {
  accessibilityViolations,
  browserTest,
  endpointPage,
  linkFor,
  openPortal,
  shorthands,
  soon,
  visit,
  webhookPage,
} from "./browser.ts";

browserTest(
  "the token leaves the address and the history, and a reload or a new tab still works",
  async () => {
    const { reknock, subscription } = await startScene({ subscription: { description: "Orders" } });
    const { url, token } = await linkFor(reknock);
    const page = await visit(url);
    await page.follow("Orders");
    await page.heading("Orders");
    await page.reload();
    await page.heading("Orders");
    expect(await page.evaluate("navigation.entries().map((entry) => new URL(entry.url).hash)")).toEqual([
      "#/",
      `#${endpointPage(subscription)}`,
    ]);

    const tab = await page.context().newPage();
    await tab.goto(page.url());
    await shorthands(tab).heading("Orders");
    expect(await page.evaluate("JSON.stringify([localStorage, document.cookie])")).not.toContain(token);
    expect(JSON.stringify(reknock.logs)).not.toContain(token);
  },
);

browserTest("an expired link says so, and a new link in the same tab shows only its own tenant", async () => {
  const { reknock } = await startScene({ subscription: { description: "Orders" } });
  const page = await visit(`${reknock.url}/portal`);
  await page.heading("Open the portal from your link");
  await page.goto((await linkFor(reknock)).url);
  await page.sees("Orders");

  await reknock.advance(HOUR);
  await page.follow("Deliveries");
  await page.heading("This link has expired");
  expect(await page.evaluate("JSON.stringify(sessionStorage)")).not.toContain("rk_portal");

  await page.goto((await linkFor(reknock)).url);
  await page.sees("Orders");
  await reknock.tenant("other");
  await page.goto((await linkFor(reknock, {}, "other")).url);
  await page.sees("No endpoints yet");
  expect(await page.getByText("Orders").count()).toBe(0);
});

browserTest("a read-only link offers nothing that changes or reveals", async () => {
  const { reknock, subscription, publishOne } = await startScene({ answer: () => 500 });
  const page = await openPortal(reknock, webhookPage(await publishOne()), { link: { read_only: true } });
  const offered = () =>
    page.locator("main :is(button, a.button, input):enabled, main a.button").allInnerTexts();
  await page.sees("This link is read-only");
  await page.push("Copy as curl");
  expect(await page.getByRole("group", { name: "Command" }).textContent()).not.toContain("webhook-signature");
  await page.keyboard.press("Escape");
  expect((await offered()).join()).not.toMatch(/Resend|Replay/);

  await page.follow(subscription.url);
  await page.follow("Signing");
  await page.heading("Verify the signature");
  expect(await offered()).toEqual(["Node.js", "Python", "Java", "Copy"]);
  await page.follow("Settings");
  await page.sees("Retry schedule");
  expect(await offered()).toEqual([]);
  expect(page.sent.filter((request) => request.method() !== "GET" || /secret/.test(request.url()))).toEqual(
    [],
  );
});

browserTest("it works in a frame on a named origin, and no other origin can frame it", async () => {
  let link = "";
  const attributes =
    'width="900" height="700" allow="clipboard-write" sandbox="allow-scripts allow-same-origin allow-forms"';
  const host = createServer((_request, response) => {
    response.setHeader("content-type", "text/html").end(`<iframe src="${link}" ${attributes}></iframe>`);
  });
  const { url: unnamed, close } = await listen(host);
  onTestFinished(close);
  const named = unnamed.replace("127.0.0.1", "localhost");
  const { reknock } = await startScene({ settings: { portal: { embedOrigins: [named] } } });
  link = (await linkFor(reknock)).url;

  const page = await visit(named);
  const frame = shorthands(page.frameLocator("iframe"));
  await frame.follow("Deliveries");
  await frame.sees("Nothing has been sent yet");
  expect(page.frames()[1].url()).toMatch(/\/portal\?link=\w+#\/deliveries$/);
  await frame.enter("Event ID", "none");
  await frame.push("Search");
  await frame.sees("No webhooks match");
  const renewed = `${(await linkFor(reknock, { read_only: true })).url}&page=/deliveries`;
  await page.locator("iframe").evaluate((element, src) => element.setAttribute("src", src), renewed);
  await frame.sees("This link is read-only");
  expect(page.frames()[1].url()).toMatch(/\/portal\?link=\w+#\/deliveries$/);

  await page.goto(unnamed);
  await soon(() => page.complaints.join()).toContain("frame-ancestors");
  page.complaints.length = 0;
});

browserTest("it works when the browser refuses it storage", async () => {
  const reknock = await startReknock();
  await reknock.tenant();
  const page = await visit("about:blank");
  await page.addInitScript(`for (const name of ["localStorage", "sessionStorage", "BroadcastChannel"])
    Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });`);
  await page.goto((await linkFor(reknock)).url);
  await page.push("Português");
  await page.sees("Nenhum endpoint ainda");
});

browserTest("the platform's name, logo and colour show, and stay readable in both themes", async () => {
  const logo = `data:image/svg+xml,${encodeURIComponent('<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"/>')}`;
  const name = `Pay "&" </title><b>Co`;
  const { reknock, publishOne } = await startScene({
    settings: { portal: { name, logo, color: "#ffe600" } },
  });
  const page = await openPortal(reknock, webhookPage(await publishOne()));
  await page.sees("Your server accepted");
  expect(await page.title()).toBe(`payment.settled · ${name}`);
  expect(await page.locator(".brand img").evaluate((image) => image.naturalWidth)).toBe(40);
  expect(await page.locator(".primary").evaluate((button) => getComputedStyle(button).backgroundColor)).toBe(
    "rgb(255, 230, 0)",
  );
  expect(await accessibilityViolations(page)).toEqual([]);
  await page.push("Use the dark theme");
  expect(await accessibilityViolations(page)).toEqual([]);
});

browserTest(
  "a link can choose the language and theme, and the reader's choice of UTC is remembered",
  async () => {
    const { reknock, publishOne } = await startScene();
    const webhook = await publishOne();
    const page = await visit(
      `${(await linkFor(reknock)).url}&lang=PT-br&theme=dark&page=${webhookPage(webhook)}`,
    );
    await page.sees("Seu servidor aceitou");
    expect(
      await page.evaluate("[document.documentElement.lang, document.documentElement.style.colorScheme]"),
    ).toEqual(["pt-BR", "dark"]);

    const created = page.locator(".facts time").first();
    const inSaoPaulo = new Date(Date.parse(`${webhook.created_at}Z`) - 3 * HOUR).toISOString().slice(11, 19);
    expect(await created.textContent()).toContain(inSaoPaulo);
    await page.push("GMT-3: mostrar horários em UTC");
    await page.reload();
    await page.sees("Seu servidor aceitou");
    expect(await created.textContent()).toContain(webhook.created_at.slice(11));
  },
);
