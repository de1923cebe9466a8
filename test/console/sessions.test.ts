import { expect } from "vitest";
import { browserTest, linkFor, refresh, shorthands, visit } from "../portal/browser.ts";
import { MINUTE } from "../support/reknock.ts";
import { consoleLink, inspect, openConsole, startPlatform } from "./desk.ts";

const READERS = {
  "a support token": async ({ admin }) => (await admin.post("/v1/support-tokens")).body.token,
  "a read-only link": async (reknock) => (await consoleLink(reknock, { read_only: true })).token,
};

browserTest.for(Object.keys(READERS))("%s is offered nothing that would be refused", async (reader) => {
  const reknock = await startPlatform();
  const tenant = await reknock.tenant();
  await tenant.subscribe(await reknock.receiver(() => 422), { description: "Ledger", retry_policy: [] });
  await tenant.publish({ event_id: "dead" });
  await reknock.advance(MINUTE);
  const token = await READERS[reader](reknock);
  const page = await openConsole(reknock, "/cancel", { token });
  const refusals = [];
  page.on("response", (response) => response.status() >= 400 && refusals.push(response.url()));
  async function offersNothingBeside(text) {
    await page.sees(text);
    const offers = await page.locator("a, button").allInnerTexts();
    expect(offers.filter((offer) => /cancel|pause|resume|erase|send|replay|recover/i.test(offer))).toEqual(
      [],
    );
  }
  await offersNothingBeside("This link is read-only");
  await page.follow("Tenants");
  await page.follow("acme");
  await offersNothingBeside("1 event is outstanding");
  await page.follow("Ledger");
  await offersNothingBeside("payment.settled");
  await page.follow("payment.settled");
  await offersNothingBeside("Copy as curl");
  await page.push("See its event");
  await offersNothingBeside("Published");
  await page.follow("Overview");
  await page.push("Open its portal");
  await page.waitForURL(/\/portal/);
  await offersNothingBeside("This link is read-only");
  expect(refusals).toEqual([]);
});

browserTest("expired, revoked and wrong links say so", async () => {
  const reknock = await startPlatform();
  await reknock.tenant();
  const page = await visit((await consoleLink(reknock, { expires_in: 60 })).url);
  await page.sees("No endpoint is failing");
  await reknock.advance(2 * MINUTE);
  await refresh(page);
  await page.heading("This link has expired");
  await inspect(page, "expired");

  await page.goto((await consoleLink(reknock)).url);
  await page.sees("No endpoint is failing");
  await reknock.admin.delete("/v1/console-links");
  await refresh(page);
  await page.heading("This link was revoked");

  await page.goto((await linkFor(reknock)).url.replace("/portal", "/console"));
  await page.heading("This is not a console link");
});

browserTest("no tab takes the session of another link, or of the other page", async () => {
  const reknock = await startPlatform();
  await reknock.tenant();
  const { url, token } = await consoleLink(reknock);
  const page = await visit(url);
  await page.sees("No endpoint is failing");
  const consoleUrl = page.url();
  const tab = await page.context().newPage();
  async function at(target, address, heading) {
    await target.goto(address);
    await shorthands(target).heading(heading);
  }
  const [noConsole, noPortal] = ["Open the console from your link", "Open the portal from your link"];
  await at(tab, consoleUrl.replace("/console", "/portal"), noPortal);
  await at(tab, `${reknock.url}/console`, noConsole);
  await at(tab, (await linkFor(reknock)).url, "Endpoints");
  const portalUrl = tab.url();
  await at(page, `${reknock.url}/portal`, noPortal);
  await at(page, portalUrl.replace("/portal", "/console"), noConsole);
  await at(tab, `${reknock.url}/console`, noConsole);

  await at(page, consoleUrl, "Failing endpoints");
  await at(tab, (await consoleLink(reknock, { read_only: true })).url, "Failing endpoints");
  for (const one of [page, tab]) await one.reload();
  expect(await page.locator(".brand small").textContent()).toBe("Console");
  expect(await tab.locator(".brand small").textContent()).toBe("Console, read-only");
  for (const request of page.sent) expect(request.url().split("#")[0]).not.toContain(token);
});

browserTest("a tenant's portal opens with a link of its own, and Back returns to the console", async () => {
  const reknock = await startPlatform();
  await reknock.tenant("a+b@c");
  const page = await openConsole(reknock, "/", { tenant: "a+b@c" });
  await page.push("Open its portal");
  await page.sees("This is a staff link.");
  expect(page.url()).toContain("/portal?link=");
  expect(await page.locator(".brand small").textContent()).toBe("a+b@c");
  await page.goBack();
  await page.sees("Pause…");
});
