import { expect } from "vitest";
import { browserTest, refresh, soon } from "../portal/browser.ts";
import { MINUTE, SECOND } from "../support/reknock.ts";
import { confirm, inspect, openConsole, startPlatform } from "./desk.ts";

/** Its endpoint turns down the events in `refused`, with no retry. */
async function startWithTenant(refuse = []) {
  const reknock = await startPlatform();
  const refused = new Set(refuse);
  const receiver = await reknock.receiver(({ id, body }, response) =>
    refused.has(id) ? void response.writeHead(422).end(`Cannot take ${body}`) : 200,
  );
  async function addTenant(key) {
    const tenant = await reknock.tenant(key);
    await tenant.subscribe(receiver, { description: "Production", retry_policy: [] });
    return tenant;
  }
  const delivered = () => receiver.events.filter(({ status }) => status === 200).map(({ id }) => id);
  return { reknock, admin: reknock.admin, refused, delivered, addTenant, acme: await addTenant("acme") };
}

browserTest("a tenant is paused, with or without an end, and resumed", async () => {
  const { reknock, admin, acme, delivered } = await startWithTenant();
  const page = await openConsole(reknock, "/", { tenant: "acme" });
  const stored = async () => (await admin.get("/v1/tenants/acme")).body;
  await page.push("Pause…");
  await confirm(page, "Pause");
  await page.sees("Deliveries are paused");
  expect(await stored()).toMatchObject({ paused: true, paused_until: null });
  await acme.publish({ event_id: "held" });
  await page.push("Resume…");
  expect(delivered()).toEqual([]);
  await confirm(page, "Resume");
  await page.push("Pause…");
  await reknock.advance(5 * SECOND);
  expect(delivered()).toEqual(["held"]);

  await page.enter("Until (optional, GMT-3)", "2020-01-01");
  await page.sees("That time has passed.");
  await page.enter("Until (optional, GMT-3)", "2099-03-04");
  await inspect(page, "pause");
  await confirm(page, "Pause");
  await page.sees("It ends");
  expect(await stored()).toMatchObject({ paused: true, paused_until: "2099-03-05T02:59:59" });
  await inspect(page, "paused");
});

browserTest("a recover shows what was delivered, is waiting and failed again", async () => {
  const { reknock, acme, refused, delivered } = await startWithTenant(["a", "b", "c"]);
  for (const event_id of refused) await acme.publish({ event_id });
  await reknock.advance(MINUTE);
  refused.delete("a");
  refused.delete("b");
  const page = await openConsole(reknock, "/", { tenant: "acme" });
  await page.push("Send 3 failed events");
  await page.sees("Recovering…");
  await reknock.advance(10 * SECOND);
  await page.reload();
  await soon(() => page.locator(".counts li").allTextContents()).toEqual([
    "Delivered: 2",
    "Waiting: 0",
    "Failed again: 1",
  ]);
  await page.sees("1 event is outstanding");
  expect(delivered().sort()).toEqual(["a", "b"]);
  await inspect(page, "tenant");
});

browserTest("a cancellation ends exactly what was counted, and is followed through a reload", async () => {
  const { reknock, admin, acme, addTenant, delivered } = await startWithTenant();
  const globex = await addTenant("globex");
  const wrong = (event_id) => ({ event_id, event_type: "payment.wrong" });
  await acme.publish(wrong("gone"));
  for (const tenant of [acme, globex]) {
    await admin.put(`/v1/tenants/${tenant.key}/pause`, {});
    await tenant.publish(wrong(`${tenant.key}-wrong`));
    await tenant.publish({ event_id: `${tenant.key}-right` });
  }
  await reknock.advance(MINUTE);
  const page = await openConsole(reknock, "/cancel");
  // The browser's clock has no say in where the range ends.
  await page.clock.setFixedTime(0);
  await page.push("Every tenant");
  await page.enter("Event type", " Payment.Wrong ");
  await inspect(page, "cancel");
  await page.push("Count them");
  await page.heading("Cancel 2 webhooks?");
  await inspect(page, "dry-run");

  reknock.clock.at = Date.now();
  await acme.publish(wrong("after-the-count"));
  await reknock.advance(SECOND);
  await confirm(page, "Cancel 2 webhooks");
  await page.sees("Cancelling…");
  await page.reload();
  await page.sees("Cancelling…");
  await reknock.advance(10 * SECOND);
  await soon(() => page.locator(".counts li").allTextContents()).toEqual([
    "Cancelled: 2",
    "Had already gone: 1",
  ]);
  await inspect(page, "cancelled");
  await page.follow("Cancel");
  await page.getByRole("link", { name: "every tenant" }).click();
  await page.sees("Cancellation finished");

  for (const { key } of [acme, globex]) await admin.delete(`/v1/tenants/${key}/pause`);
  await reknock.advance(10 * SECOND);
  expect(delivered().sort()).toEqual(["acme-right", "after-the-count", "globex-right", "gone"]);
  await page.goto(page.url().replace(/[\da-f]{12}$/, "0".repeat(12)));
  await page.heading("Not found");
});

browserTest("ids, a reference and a time select webhooks, and a fault is named at its field", async () => {
  const { reknock, admin, acme } = await startWithTenant();
  await admin.put("/v1/tenants/acme/pause", {});
  for (const event_id of ["a", "b", "a,b"]) await acme.publish({ event_id, references: [`pay_${event_id}`] });
  await reknock.advance(MINUTE);
  const page = await openConsole(reknock, "/", { tenant: "acme", timezoneId: "UTC" });
  await page.follow("Cancel webhooks…");
  async function counts(fields, outcome) {
    for (const [label, text] of Object.entries(fields)) await page.getByLabel(label).first().fill(text);
    await page.push("Count them");
    await page.sees(outcome);
    if (await page.getByRole("dialog").isVisible()) await page.push("Go back");
    await page.locator(".spinner").waitFor({ state: "detached" });
  }
  await counts({}, "Say which webhooks");
  await counts({ "Tenant key": " ", Reference: "pay_b" }, "Enter a tenant's key");
  await counts({ "Tenant key": "Acme" }, "No tenant has this key");
  await counts({ "Tenant key": "acme" }, "Cancel 1 webhook?");
  await counts({ "Event IDs": ", ," }, "There is no ID in this.");
  await counts({ Reference: "", "Event IDs": '["a", "b",\r\n\r\n"a"]' }, "Cancel 2 webhooks?");
  await counts({ "Event IDs": "a\nçà", "Event type": "payment.*" }, "“çà” must be");
  await page.sees("This must be 1-128 of A-Z");
  await inspect(page, "cancel-faults");
  await counts({ "Event IDs": "", "Event type": "", "Created from": "2020-01-01" }, "Cancel 3 webhooks?");
  await counts({ "Created until": "2020-01-02" }, "Nothing to cancel");
  await counts({ "Created from": "2099-01-01" }, "The period ends before it starts.");
  await counts({ "Created until": "" }, "That time has not come yet.");
  expect(await acme.count("outstanding=true")).toBe(3);

  const event = await openConsole(reknock, "/event?id=a,b", { tenant: "acme" });
  await event.follow("Cancel its webhooks…");
  await event.push("Count them");
  await confirm(event, "Cancel 1 webhook");
  await event.heading("Cancellation");
  await reknock.advance(5 * SECOND);
  expect((await acme.list("outstanding=true")).data.map(({ event_id }) => event_id).sort()).toEqual([
    "a",
    "b",
  ]);
});

browserTest("a count that ran out of time is given as a least", async () => {
  const { reknock } = await startWithTenant();
  const page = await openConsole(reknock, "/cancel?tenant=acme&event_id=a");
  await page.route("**/v1/cancellations", (route) =>
    route.fulfill({ json: { matched: 0, complete: false } }),
  );
  await page.push("Count them");
  await page.heading("Cancel at least 0 webhooks?");
  await page.sees("There was no time to count them all.");
});

browserTest("erasing says what goes and what stays, and then the data is nowhere on the page", async () => {
  const { reknock, acme } = await startWithTenant([encodeURIComponent("x/1")]);
  await acme.publish({ event_id: "x/1", references: ["Maria's order"], event_data: { payer: "Maria" } });
  const page = await openConsole(reknock, "/event?id=x/1", { tenant: "acme" });
  await page.sees("Cannot take");
  await page.push("Erase its data…");
  for (const text of ["What goes", "What stays", "Out of reach"]) await page.sees(text);
  await inspect(page, "erase");
  await page.push("Go back");
  await refresh(page);
  expect((await acme.get("/v1/events/-?event_id=x/1")).body.erased_at).toBe(null);

  await page.push("Erase its data…");
  await confirm(page, "Erase");
  await page.sees("Its data has been erased");
  await page.sees("Answered 422");
  expect(await page.text()).not.toMatch(/Maria|Erase its data|Cancel its/);
  expect((await acme.get("/v1/events/-?event_id=x/1")).body).toMatchObject({
    event_data: null,
    references: [],
  });
  await inspect(page, "erased");
});
