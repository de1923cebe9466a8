import { createServer } from "node:http";
import { expect, onTestFinished } from "vitest";
import { listen } from "../../local/listen.ts";
import { MINUTE, startReknock } from "../support/reknock.ts";
import { browserTest, linkFor, refresh, shorthands, soon, visit } from "./browser.ts";

async function startTwoTenants(settings = {}) {
  const reknock = await startReknock({ settings });
  const [acme, globex] = [await reknock.tenant("acme"), await reknock.tenant("globex")];
  const link = async (tenant, fields = {}) => (await linkFor(reknock, fields, tenant.key)).url;
  return { reknock, acme, globex, link };
}

async function newTab(page, url) {
  const tab = await page.context().newPage();
  await tab.goto(url);
  return Object.assign(tab, shorthands(tab));
}

const tenantOn = (page) => page.locator(".brand small").textContent();

browserTest(
  "with two tenants' links in one browser, a new tab belongs to the link that opened it",
  async () => {
    const { reknock, acme, globex, link } = await startTwoTenants();
    const first = await visit(await link(acme));
    const second = await newTab(first, await link(globex));
    const receiver = await reknock.receiver();
    for (const [page, tenant] of [
      [second, globex],
      [first, acme],
    ]) {
      const opening = page.context().waitForEvent("page");
      await page.getByRole("link", { name: "Add endpoint" }).click({ button: "middle" });
      const tab = await opening;
      expect(await tenantOn(tab)).toBe(tenant.key);
      await shorthands(tab).enter("URL", `${receiver.url}/${tenant.key}`);
      await shorthands(tab).push("Add endpoint");
      await shorthands(tab).heading("Signing secret");
      const { data } = (await tenant.get("/v1/webhook-subscriptions")).body;
      expect(data.map(({ url }) => url)).toEqual([`${receiver.url}/${tenant.key}`]);
    }
    await (await newTab(first, `${reknock.url}/portal#/`)).heading("Open the portal from your link");
  },
);

browserTest("an expired tab stays expired, whoever else is signed in", async () => {
  const { reknock, acme, globex, link } = await startTwoTenants();
  const page = await visit(await link(acme, { expires_in: 60 }));
  await page.sees("No endpoints yet");
  await (await newTab(page, await link(globex))).sees("No endpoints yet");
  await reknock.advance(2 * MINUTE);
  for (let reloads = 0; reloads < 2; reloads++) {
    await page.reload();
    await page.heading("This link has expired");
  }
  await (await newTab(page, page.url())).heading("Open the portal from your link");
});

browserTest("Back to an earlier link's page does not use the later link", async () => {
  const { acme, globex, link } = await startTwoTenants();
  const page = await visit(`${await link(acme)}&page=/endpoints/new`);
  await page.enter("Description", "Acme's own");
  await page.goto(`${await link(globex)}&page=/endpoints/new`);
  await soon(() => tenantOn(page)).toBe("globex");
  expect(await page.typed("Description")).toBe("");
  await page.goBack();
  await page.heading("Open the portal from your link");
});

browserTest("two frames on one page keep their own tenants through a reload", async () => {
  let links = [];
  const host = await listen(
    createServer((_request, response) => {
      response
        .setHeader("content-type", "text/html")
        .end(links.map((src) => `<iframe src="${src}"></iframe>`).join(""));
    }),
  );
  onTestFinished(host.close);
  const { acme, globex, link } = await startTwoTenants({ portal: { embedOrigins: [host.url] } });
  links = [await link(acme), await link(globex)];
  const page = await visit(host.url);
  const frames = page.frames().slice(1);
  expect(await Promise.all(frames.map(tenantOn))).toEqual(["acme", "globex"]);
  for (const frame of frames)
    await Promise.all([frame.waitForNavigation(), frame.evaluate("location.reload()")]);
  expect(await Promise.all(frames.map(tenantOn))).toEqual(["acme", "globex"]);
});

browserTest("a revoked link and a broken one are not called expired", async () => {
  const { reknock, acme, link } = await startTwoTenants();
  const [opened, unopened] = [await link(acme), await link(acme)];
  const page = await visit(opened);
  await page.sees("No endpoints yet");
  await reknock.admin.delete("/v1/tenants/acme/portal-links");
  await refresh(page);
  await page.heading("This link was revoked");
  await page.goto((await link(acme)).slice(0, -5));
  await page.heading("This link does not work");
  await page.goto(unopened);
  await page.heading("This link was revoked");
});
