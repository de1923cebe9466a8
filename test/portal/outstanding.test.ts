import { expect } from "vitest";
import { startDesk } from "../desk/scene.ts";
import { DAY, HOUR, MINUTE, SECOND, startScene } from "../support/reknock.ts";
import { browserTest, endpointPage, openPortal, refresh, soon, stopPolling, webhookPage } from "./browser.ts";
import { inspect } from "./inspect.ts";

const idsOn = async (page) => (await page.locator("td.event .whole").allTextContents()).sort();
const totalsOn = (page) => page.locator(".totals > div").allTextContents();
const counts = (page) => page.locator(".counts li").allTextContents();
const buttonsOn = (page) => page.locator("main button").allInnerTexts();

browserTest(
  "after an outage and a partly failed recover, a customer sees exactly which events are missing",
  { timeout: 300_000 },
  async () => {
    const { reknock, tenant, receiver, subscription } = await startScene({
      answer: () => 503,
      subscription: { description: "Orders", retry_policy: [] },
    });
    const ids = Array.from({ length: 12 }, (_, index) => `pay-${10 + index}`);
    await tenant.publishMany(ids.length, (index) => ({ event_id: ids[index] }));
    await reknock.advance(SECOND);
    const page = await openPortal(reknock, "/");
    await page.sees("12 events are outstanding");
    await page.sees("What you send to an endpoint that is down waits until it works.");
    await inspect(page, "outage");

    const unreadable = ["pay-13", "pay-17", "pay-20"];
    receiver.answer = ({ id }) => (unreadable.includes(id) ? 422 : 200);
    await tenant.post(`${subscription.path}/test`);
    await page.getByRole("button", { name: "Send 12 failed events" }).press("Enter");
    await page.getByRole("progressbar").waitFor();
    expect(await page.evaluate("document.activeElement.matches('.overview')")).toBe(true);
    expect((await buttonsOn(page)).join()).not.toContain("Send");
    await page.sees("12 failed, and are being recovered.");
    await inspect(page, "recovering");

    await page.follow("Deliveries");
    await page.reload();
    await page.sees("Recovering…");
    await reknock.advance(10 * SECOND);
    await page.sees("Recovery finished, but some failed again");
    expect(await counts(page)).toEqual(["Delivered: 9", "Waiting: 0", "Failed again: 3"]);
    await page.sees("3 events are outstanding");
    await page.getByRole("link", { name: "See which" }).press("Enter");
    await soon(() => idsOn(page)).toEqual(unreadable);
    expect(await page.locator("td.lastError").allTextContents()).toEqual(Array(3).fill("Answered 422"));
    await inspect(page, "missing");

    await page.follow("Orders (3)");
    await page.heading("Orders");
    await soon(() => idsOn(page)).toEqual(unreadable);
    await soon(() =>
      page
        .locator("tbody tr")
        .first()
        .evaluate((row) => row.getBoundingClientRect().top < innerHeight),
    ).toBe(true);
    expect(await totalsOn(page)).toEqual(expect.arrayContaining(["Recovered9", "Failed6"]));

    receiver.answerWith(200);
    await tenant.post(`${subscription.path}/test`);
    await page.push("Send 3 failed events");
    await page.sees("Recovering…");
    await reknock.advance(10 * SECOND);
    await page.sees("Everything has been delivered");
    await page.sees("Nothing is outstanding");
    await soon(() => counts(page)).toEqual(["Delivered: 3", "Waiting: 0", "Failed again: 0"]);
    await soon(() => totalsOn(page)).toEqual(expect.arrayContaining(["Recovered15", "Failed0"]));
    const accepted = receiver.events.filter(({ status }) => status === 200).map(({ id }) => id);
    expect(accepted.sort()).toEqual(ids);

    await page.getByLabel("Status").selectOption("Failed");
    await soon(() => page.locator("td.deadLettered").allTextContents()).toEqual(Array(15).fill("Recovered"));
    await inspect(page, "recovered");
    await page.push("Close");
    await page.reload();
    await page.sees("Everything has been delivered");
    await page.locator(".log").waitFor();
    expect(await counts(page)).toEqual([]);
  },
);

browserTest("one action sends to every endpoint, however old the failures are", async () => {
  const { reknock, tenant, receiver, refused, publishEach, delivered } = await startDesk({ refuse: ["old"] });
  await tenant.subscribe({ url: `${receiver.url}/second` }, { retry_policy: [] });
  await publishEach(["old"]);
  await reknock.advance(9 * DAY);
  refused.clear();
  const page = await openPortal(reknock, "/nowhere");
  await page.clock.setFixedTime(reknock.clock.at);
  await page.follow("Go to endpoints");
  await page.sees("No webhooks in this period");
  await page.getByRole("button", { name: "Send 2 failed events" }).dblclick();
  await soon(() => page.getByRole("progressbar").count()).toBe(2);
  await reknock.advance(10 * MINUTE);
  await page.sees("Everything has been delivered");
  expect(delivered()).toEqual(["old", "old"]);
});

browserTest("what only waits offers nothing to send, and says what it waits for", async () => {
  const { reknock, tenant, subscription, publishOne } = await startScene({ answer: () => 500 });
  const webhook = await publishOne();
  const page = await openPortal(reknock, "/");
  await page.sees("1 event is outstanding");
  await page.sees("1 is waiting. What waits goes out by itself.");
  expect((await buttonsOn(page)).join()).not.toContain("Send");

  await tenant.patch(subscription.path, { status: "DISABLED" });
  await refresh(page);
  await page.sees("goes out only once it is enabled");

  await tenant.patch(subscription.path, { status: "ACTIVE" });
  await reknock.admin.put("/v1/tenants/acme/pause", {
    until: new Date(reknock.clock.at + HOUR).toISOString(),
  });
  await refresh(page);
  await page.sees("Nothing goes out until our pause ends.");
  await page.sees(/Only we can end the pause. It ends \w+ \d+, \d\d:\d\d\./);
  await inspect(page, "paused");
  await page.evaluate(`location.hash = "${endpointPage(subscription)}"`);
  await soon(() => page.locator("td.nextAttempt").textContent()).toBe("Held: paused by us");
  await page.sees("We have paused your deliveries");
  expect((await buttonsOn(page)).join()).not.toContain("Send test event");
  await page.follow(webhook.event_type);
  await page.sees("Deliveries are paused on our side");
  expect(await buttonsOn(page)).not.toContain("Resend now");
});

browserTest(
  "a recover to a disabled endpoint is shown as waiting, to a colleague too, until it ends",
  async () => {
    const { reknock, tenant, subscription, refused, publishEach } = await startDesk({ refuse: ["a", "b"] });
    await publishEach(["a", "b"]);
    await tenant.patch(subscription.path, { status: "DISABLED" });
    const page = await openPortal(reknock, endpointPage(subscription));
    await page.sees("What you send to a disabled endpoint waits until it is enabled.");
    await page.push("Send 2 failed events");
    await page.getByRole("progressbar").waitFor();
    await reknock.advance(10 * SECOND);
    const colleague = await openPortal(reknock, "/");
    await soon(() => counts(colleague)).toEqual(["Delivered: 0", "Waiting: 2", "Failed again: 0"]);
    await colleague.sees("2 are waiting. An endpoint is disabled.");
    await inspect(colleague, "recover-waiting");
    refused.clear();
    await page.push("Enable");
    await soon(() => tenant.statusOf(subscription)).toBe("ACTIVE");
    await reknock.advance(10 * SECOND);
    await colleague.sees("Everything has been delivered");
    await soon(() => counts(colleague)).toEqual(["Delivered: 2", "Waiting: 0", "Failed again: 0"]);
  },
);

browserTest("a webhook that has outlived its payload says so", async () => {
  const { reknock, publishOne } = await startScene({ settings: { payloadRetentionDays: 1 } });
  const webhook = await publishOne();
  await reknock.advance(3 * DAY);
  const page = await openPortal(reknock, webhookPage(webhook));
  await page.sees("This event's data is no longer kept");
  expect((await buttonsOn(page)).join()).not.toMatch(/Replay|curl/);
});

browserTest("a read-only link sees what is missing, and cannot send it", async () => {
  const { reknock, publishEach } = await startDesk({ refuse: ["b"] });
  await publishEach(["a", "b"]);
  const page = await openPortal(reknock, "/", { link: { read_only: true }, locale: "pt-BR" });
  await page.sees("1 evento está pendente");
  await page.sees("Este link não envia nada");
  await page.follow("Ver quais");
  await soon(() => idsOn(page)).toEqual(["b"]);
  expect((await buttonsOn(page)).join()).not.toContain("Enviar");
  await inspect(page, "missing-read-only");
});

browserTest("a portal that staff opened can send again, but not edit, test or reveal", async () => {
  const { reknock, admin, subscription, publishEach } = await startDesk({ refuse: ["a"] });
  await publishEach(["a"]);
  const { token } = (await admin.post("/v1/console-links", {})).body;
  const { url } = (await admin.post("/v1/tenants/acme/portal-links", {}, { token })).body;
  const page = await openPortal(reknock, "/nowhere");
  await page.goto(`${url}&page=${endpointPage(subscription)}`);
  await page.sees("This is a staff link");
  await page.push("Send 1 failed event");
  await page.sees("Recovering…");
  for (const [tab, landmark] of [
    ["Signing", "How requests are signed"],
    ["Settings", "Retry schedule"],
  ]) {
    await page.follow(tab);
    await page.sees(landmark);
    expect((await buttonsOn(page)).join()).not.toMatch(/Send test|Reveal|Rotate|Save|Delete/);
  }
});

browserTest(
  "a dead letter that was recovered, cancelled or erased says so, and invites no replay",
  async () => {
    const { reknock, admin, tenant, subscription, refused, publishEach, recover, cancel, event } =
      await startDesk({
        refuse: ["mended", "stopped", "private"],
      });
    await publishEach(["mended", "stopped", "private"], { references: ["pay_42"] });
    await reknock.advance(SECOND);
    await cancel({ tenant_key: "acme", event_ids: ["stopped"] });
    await admin.delete("/v1/events/private/data?tenant_key=acme");
    const page = await openPortal(reknock, webhookPage((await event("mended")).webhooks[0]));
    await stopPolling(page);
    await page.sees("Replay it once the cause is fixed");
    refused.clear();
    await recover();

    // The page has not heard of the recover yet.
    await page.push("Replay");
    await page.sees("A replay has since been delivered");
    expect(await buttonsOn(page)).not.toContain("Replay");
    expect((await tenant.get("/v1/events/mended")).body.webhooks).toHaveLength(2);
    await page.sees("pay_42");
    await inspect(page, "webhook-recovered");
    await page.follow("See the delivery that got through");
    await page.sees("Your server accepted this webhook");

    for (const [id, words] of [
      ["stopped", "We cancelled it"],
      ["private", "We erased this event's data"],
    ]) {
      await page.evaluate(`location.hash = "${webhookPage((await event(id)).webhooks[0])}"`);
      await page.sees(id);
      await page.sees(words);
      expect(await buttonsOn(page)).not.toContain("Replay");
      await inspect(page, `webhook-${id}`);
    }
    expect(await buttonsOn(page)).not.toContain("Copy as curl");

    await page.evaluate(`location.hash = "${endpointPage(subscription)}"`);
    await page.sees("Everything has been delivered");
    expect(await totalsOn(page)).toEqual(expect.arrayContaining(["Recovered1", "Failed0", "Cancelled2"]));
    await page.sees("apart from the events that we cancelled");
    await inspect(page, "settled");
    await page.enter("Event ID", "private");
    await page.keyboard.press("Enter");
    await soon(() => page.locator("tbody .chip").allTextContents()).toEqual(["Erased"]);
  },
);

browserTest("the search box takes any event id, a webhook key or a reference, as it was pasted", async () => {
  const { reknock, tenant, receiver, publishOne } = await startScene();
  const odd = ["a/../b?c=1&d#e+f", '"quoted",', "50%25", ".."];
  for (const event_id of odd) await tenant.publish({ event_id, event_type: "orders/create" });
  const paid = await publishOne({ event_id: 42, references: ["Pedido nº 7, loja 2"] });
  await tenant.publishMany(51, (index) => ({ event_id: `r${index}`, references: ["batch-9"] }));
  const page = await openPortal(reknock, "/deliveries");
  async function finds(typed, ids) {
    await page.enter("Event ID", typed);
    await page.keyboard.press("Enter");
    await soon(() => idsOn(page)).toEqual(ids);
  }
  for (const id of odd) await finds(id, [id]);
  await finds(" pedido nº 7, loja 2 ", ["42"]);
  await finds(`webhook-id: ${receiver.events[0].id}`, [odd[0]]);
  await page.reload();
  await page.follow("orders/create");
  await page.sees("Your server accepted");
  await page.goBack();
  await finds(`"webhook_key": "${paid.webhook_key}",`, ["42"]);
  await finds("x".repeat(5000), []);
  await page.sees("No webhooks match");
  await finds('"event_id":42,', ["42"]);

  await page.enter("Event ID", "batch-9");
  await page.keyboard.press("Enter");
  await page.sees("Showing 50");
  await page.follow("Older");
  await soon(() => idsOn(page)).toHaveLength(1);
  await page.follow("Clear filters");
  await page.enter("Event type", "orders/create");
  await page.keyboard.press("Enter");
  await soon(() => idsOn(page)).toEqual(odd.toSorted());
});

browserTest(
  "a page asks for its figures once, seldom under a backlog, and never vouches for stale ones",
  async () => {
    const { reknock, tenant, subscription } = await startScene();
    const page = await openPortal(reknock, "/nowhere");
    await page.clock.install();
    await page.reload();
    let answer = (route) => route.fallback();
    await page.route("**/v1/stats*", (route) => answer(route));
    const asked = () => page.sent.filter((request) => request.url().includes("/v1/stats")).length;
    await page.evaluate(`location.hash = "${endpointPage(subscription)}"`);
    await page.sees("Everything has been delivered");

    answer = (route) => route.fulfill({ status: 502 });
    await refresh(page);
    await page.sees("We cannot tell right now whether anything is missing.");
    expect(await page.text()).not.toContain("Everything has been delivered");

    const { subscription_key } = subscription;
    const json = {
      ...(await tenant.get("/v1/stats")).body,
      outstanding: 20_000,
      outstanding_by_subscription: [{ subscription_key, waiting: 20_000, failed: 0 }],
    };
    answer = (route) => route.fulfill({ json });
    await refresh(page);
    await page.sees("20,000 events are outstanding");
    const before = asked();
    await page.push("30 days");
    await page.clock.fastForward(100 * SECOND);
    await page.push("7 days");
    expect(asked()).toBe(before);
    await page.clock.fastForward(101 * SECOND);
    await soon(asked).toBe(before + 1);
  },
);
