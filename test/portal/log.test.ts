import { expect } from "vitest";
import { DAY, HOUR, startScene } from "../support/reknock.ts";
import { browserTest, endpointPage, openPortal, PHONE, soon, WIDE } from "./browser.ts";

const idsOn = async (page) =>
  (await page.locator("td.event small").allTextContents()).map((line) => line.split(" · ")[1]);

browserTest(
  "the log opens on the last 50, pages back, filters and finds an id, and Back undoes each",
  async () => {
    const { reknock, tenant, subscription } = await startScene({
      answer: ({ id }) => (id === "e7" ? 500 : 200),
    });
    const newestFirst = [];
    for (let index = 0; index < 53; index++) {
      await tenant.publish({
        event_id: `e${index}`,
        event_type: index === 9 ? "refund.issued" : "payment.settled",
      });
      newestFirst.unshift(`e${index}`);
    }
    const page = await openPortal(reknock, endpointPage(subscription));
    const shows = (ids) => soon(() => idsOn(page)).toEqual(ids);
    await shows(newestFirst.slice(0, 50));
    await page.sees("Showing 50 of 53");
    expect(await page.getByRole("columnheader").allTextContents()).toEqual([
      "Event type",
      "Attempts",
      "Delivered at",
      "Dead-lettered",
      "Last error",
      "Next attempt",
    ]);

    await page.follow("Older");
    await shows(["e2", "e1", "e0"]);
    await page.getByLabel("Status").selectOption("Retrying");
    await shows(["e7"]);
    await page.goBack();
    await shows(["e2", "e1", "e0"]);
    await page.follow("Newer");
    await shows(newestFirst.slice(0, 50));

    await page.enter("Event type", " refund.issued ");
    await page.keyboard.press("Enter");
    await shows(["e9"]);
    await page.reload();
    await shows(["e9"]);
    await page.enter("Event ID", " e1 ");
    await page.keyboard.press("Enter");
    await shows(["e1"]);
    await page.enter("Event ID", "../me");
    await page.keyboard.press("Enter");
    await page.sees("No webhooks match");
    await page.follow("Clear filters");
    await shows(newestFirst.slice(0, 50));
  },
);

browserTest("the chart and the date filter follow the reader's own days and hours", async () => {
  const { reknock, tenant, subscription } = await startScene({
    answer: ({ id }) => (id === "late" ? 500 : 200),
    subscription: { retry_policy: [] },
  });
  // 23:30 in São Paulo, then 00:30 the next day. In UTC both are on one day.
  const first = Math.ceil(reknock.clock.at / DAY) * DAY + 2.5 * HOUR;
  reknock.clock.at = first;
  await tenant.publish({ event_id: "early" });
  reknock.clock.at += HOUR;
  await tenant.publish({ event_id: "late" });
  const page = await openPortal(reknock, "/nowhere");
  await page.clock.setFixedTime(reknock.clock.at);
  await page.goto(`${reknock.url}/portal#${endpointPage(subscription)}`);

  const bars = async () => (await page.locator(".chart").getAttribute("aria-label")).split(". ").slice(1);
  await soon(bars).toEqual([
    "23:00: Delivered 1, Failed 0, Retrying 0, Queued 0",
    "00:00: Delivered 0, Failed 1, Retrying 0, Queued 0",
  ]);
  await page.locator(".bar").last().hover();
  expect(await page.locator(".tip:visible").textContent()).toBe("00:00Delivered0Failed1Retrying0Queued0");
  await page.push("7 days");
  await soon(bars).toEqual([
    expect.stringMatching(/^\w+ \d+: Delivered 1, Failed 0/),
    expect.stringMatching(/Delivered 0, Failed 1/),
  ]);

  await page.enter("To", new Date(first - 3 * HOUR).toISOString().slice(0, 10));
  await page.enter("To: time (optional)", "23:30");
  await soon(() => idsOn(page)).toEqual(["early"]);
});

browserTest("when the API cannot be reached, the rows stay, marked as stale, until it is back", async () => {
  const { reknock, tenant, subscription } = await startScene();
  await tenant.publish({ event_id: "first" });
  const page = await openPortal(reknock, endpointPage(subscription));
  await soon(() => idsOn(page)).toEqual(["first"]);
  await page.route("**/v1/webhooks?*", (route) =>
    route.fulfill({ status: 502, body: "<h1>Bad Gateway</h1>" }),
  );
  await page.push("Send test event");
  await page.sees("Something went wrong on our side. What you see may be out of date.");
  expect(await idsOn(page)).toEqual(["first"]);
  await page.unrouteAll();
  await page.evaluate("document.querySelector('.problem button')?.click()");
  await soon(() => idsOn(page)).toHaveLength(2);
  expect(await page.getByRole("alert").count()).toBe(0);
});

browserTest(
  "the place in the log is kept through a reload, Newer, new events and a visit to a row",
  async () => {
    const { reknock, tenant, subscription } = await startScene();
    await tenant.publishMany(160);
    const page = await openPortal(reknock, `${endpointPage(subscription)}?status=sent`);
    await page.follow("Older");
    await page.sees("Page 2 · Showing 50 of 160");
    const second = await idsOn(page);
    await page.follow("Older");
    await page.sees("Page 3");
    await reknock.advance(1000);
    await tenant.publishMany(7);
    await page.reload();
    await page.follow("Newer");
    await page.sees("Page 2 · Showing 50 of 167");
    expect(await idsOn(page)).toEqual(second);

    const row = page.locator("a.covering").nth(35);
    await row.scrollIntoViewIfNeeded();
    const { y } = await row.boundingBox();
    for (const comeBack of [() => page.goBack(), () => page.locator(".back").click()]) {
      await row.click();
      await page.heading("Payload");
      await comeBack();
      await soon(() => row.evaluate((link) => link === document.activeElement)).toBe(true);
      expect(Math.abs((await row.boundingBox()).y - y)).toBeLessThan(20);
      expect(await idsOn(page)).toEqual(second);
    }
  },
);

browserTest("the filters that are shown are the filters that are used", async () => {
  const { reknock, tenant, subscription, publishOne } = await startScene();
  // Noon in São Paulo, on two days.
  reknock.clock.at = Math.ceil(reknock.clock.at / DAY) * DAY + 15 * HOUR;
  const old = await publishOne({ event_id: "old" });
  reknock.clock.at += DAY;
  await tenant.publish({ event_id: "new" });
  const today = new Date(reknock.clock.at).toISOString().slice(0, 10);
  const page = await openPortal(reknock, endpointPage(subscription));
  const shows = (ids) => soon(() => idsOn(page)).toEqual(ids);

  await page.getByLabel("From", { exact: true }).pressSequentially("01");
  await page.sees("Enter a whole date");
  await page.enter("From", today);
  await shows(["new"]);
  await page.follow("Clear filters");
  await shows(["new", "old"]);

  await page.enter("Event ID", `"${old.webhook_key.toUpperCase()}"`);
  await page.keyboard.press("Enter");
  await shows(["old"]);
  await page.keyboard.press("Escape");
  await shows(["new", "old"]);

  await page.enter("Event type", "refund.issued");
  await page.keyboard.press("Tab");
  await page.sees("No webhooks match");
  await page.evaluate(`location.hash = "/deliveries?status=SENT&created_after=${today}T13:00:00Z"`);
  await page.heading("Deliveries");
  await soon(() => page.locator("tbody tr").count()).toBe(1);
  const shown = ["Status", "From", "From: time (optional)"].map(page.typed);
  expect(await Promise.all(shown)).toEqual(["sent", today, "10:00"]);
});

browserTest("on a phone, in Portuguese, words and ids are whole and Tab reaches the filters", async () => {
  const { reknock, tenant } = await startScene();
  await tenant.publishMany(101);
  const page = await openPortal(reknock, "/deliveries", { viewport: PHONE, locale: "pt-BR" });
  await page.follow("Mais antigos");
  await page.sees("Mais recentes");
  expect((await page.getByText("Mostrando 50").boundingBox()).height).toBeLessThan(30);

  await page.getByRole("button", { name: "Filtros" }).press("Enter");
  await page.keyboard.press("Tab");
  expect(await page.evaluate("document.activeElement.labels?.[0]?.textContent")).toBe("Situação");

  for (const viewport of [PHONE, WIDE]) {
    await page.setViewportSize(viewport);
    const cut = (lines) => lines.filter((line) => line.scrollWidth > line.clientWidth).length;
    expect(await page.locator("td.event small").evaluateAll(cut)).toBe(0);
  }
});

browserTest("the log's own refreshes bring new rows, and do not ask for a total again so soon", async () => {
  const { reknock, tenant, subscription, publishOne } = await startScene();
  await tenant.publishMany(60);
  const page = await openPortal(reknock, endpointPage(subscription));
  await page.sees("Showing 50 of 60");
  const refresh = page.waitForRequest((request) => request.url().includes("/v1/webhooks?"));
  await publishOne({ event_id: "newest" });
  expect(new URL((await refresh).url()).searchParams.get("include_totals")).toBe("false");
  await soon(async () => (await idsOn(page))[0]).toBe("newest");
  await page.sees("Showing 50 of 60");
});
