import { expect } from "vitest";
import { browserTest, soon } from "../portal/browser.ts";
import { MINUTE } from "../support/reknock.ts";
import { inspect, openConsole, rowsOf, search, startPlatform } from "./desk.ts";

const column = async (page, table, index) => (await rowsOf(page, table)).map((row) => row[index]);

browserTest("the first page says who is failing, since when, why and with how much waiting", async () => {
  const reknock = await startPlatform({ settings: { portal: { name: "Lumen Pay" } } });
  const page = await openConsole(reknock, "/", { locale: "pt-BR", timezoneId: "UTC" });
  await page.sees("No endpoint is failing");
  await inspect(page, "none-failing");

  const began = {};
  for (const [key, status, events] of [
    ["unverified", 404, 0],
    ["flaky", 503, 3],
    ["gone", 410, 2],
    ["healthy", 200, 1],
  ]) {
    const tenant = await reknock.tenant(key);
    began[key] = new Date(reknock.clock.at).toISOString().slice(11, 16);
    const fields = { description: "Production", verify: events === 0 };
    await tenant.subscribe(await reknock.receiver(() => status), fields);
    for (let index = 0; index < events; index++) await tenant.publish();
    await reknock.advance(2 * MINUTE);
  }
  await page.reload();
  const since = (key) => expect.stringContaining(began[key]);
  await soon(() => rowsOf(page, "Failing endpoints")).toEqual([
    ["gone Production", "Down", since("gone"), "Answered 410", "2"],
    ["flaky Production", "Failing", since("flaky"), "Answered 503", "3"],
    ["unverified Production", "Not verified", since("unverified"), "Answered 404", "0"],
  ]);
  await inspect(page, "failing");

  await page.follow("flaky");
  await page.sees("3 events are outstanding");
  expect((await rowsOf(page, "Endpoints"))[0].slice(1)).toEqual([
    "Failing",
    since("flaky"),
    "Answered 503",
    "3",
    "0",
  ]);
  await page.follow("Production");
  await page.heading("Delivery log");
  await inspect(page, "endpoint");
});

browserTest("failing endpoints and tenants come in pages, and tenants are found by prefix", async () => {
  const reknock = await startPlatform();
  const broken = await reknock.receiver(() => 404);
  const keys = Array.from({ length: 27 }, (_, index) => `shop+${10 + index}@x.example`);
  for (const key of keys) {
    await (await reknock.tenant(key)).subscribe(broken, { verify: true });
    reknock.clock.at += 1000;
  }
  await reknock.admin.put("/v1/tenants/Other", { name: "Other & Sons" });
  const page = await openConsole(reknock);
  const failing = async () => (await column(page, "Failing endpoints", 0)).map((cell) => cell.split(" ")[0]);
  await soon(failing).toEqual(keys.slice(0, 25));
  await page.follow("Next");
  await page.reload();
  await soon(failing).toEqual(keys.slice(25));
  await page.follow("Previous");
  await soon(failing).toEqual(keys.slice(0, 25));

  await page.follow("Tenants");
  const tenants = () => column(page, "Tenants", 0);
  await soon(tenants).toEqual(["Other", ...keys.slice(0, 24)]);
  await search(page, "Key starts with", "Other & Sons");
  await page.sees("No tenant's key starts so");
  await search(page, "Key starts with", ' "SHOP+" ');
  await soon(tenants).toEqual(keys.slice(0, 25));
  await page.follow("Next");
  await soon(tenants).toEqual(keys.slice(25));
  await inspect(page, "tenants");
  await page.follow(keys[26]);
  await page.heading(keys[26]);
  await reknock.admin.delete(`/v1/tenants/${keys[26]}`);
  await page.reload();
  await page.heading("No such tenant");
});

browserTest("a reference leads to every tenant's events, and to where each attempt went", async () => {
  const reknock = await startPlatform();
  const [acme, globex] = [await reknock.tenant("acme"), await reknock.tenant("globex")];
  const [old, moved] = [await reknock.receiver(() => 500), await reknock.receiver()];
  const { path } = await acme.subscribe(old, { description: "Ledger", retry_policy: [30] });
  const id = "a/../b?c#d%2F";
  await reknock.admin.post(
    "/v1/events",
    `{"tenant_key":"acme","event_type":"payment.settled","event_id":"${id}","references":["pay_1",",\\"event_data\\":"],"event_data":{"event_data":9007199254740993}}`,
  );
  await acme.patch(path, { url: moved.url, verify: false });
  await reknock.advance(MINUTE);
  await globex.publish({ event_id: "lost", event_type: "refund.issued", references: ["pay_1"] });

  const page = await openConsole(reknock, "/references");
  for (const absent of ["pay_2", "x".repeat(20_000)]) {
    await search(page, "Reference", absent);
    await page.sees("No event has that reference");
  }
  await search(page, "Reference", '"PAY_1",');
  await soon(async () => (await rowsOf(page, "Events")).map((row) => [row[0], row[1], row[4]])).toEqual([
    ["refund.issued lost", "globex", "Matched no endpoint"],
    [`payment.settled ${id}`, "acme", "Delivered"],
  ]);
  await inspect(page, "references");

  await page.follow("payment.settled");
  await soon(() => page.locator(".attempt .clamped code").allTextContents()).toEqual([moved.url, old.url]);
  expect(await page.locator(".payload").innerText()).toBe('{\n  "event_data": 9007199254740993\n}');
  await inspect(page, "event");
  await page.follow("Ledger");
  await page.sees("Copy as curl");
  await inspect(page, "webhook");
  await page.push("See its event");
  await page.sees("Erase its data…");
});

browserTest(
  "within a tenant, events are found by id or reference, and unmatched ones are listed",
  async () => {
    const reknock = await startPlatform();
    const [acme, globex] = [await reknock.tenant("acme"), await reknock.tenant("globex")];
    await acme.subscribe(await reknock.receiver(), { event_types: ["payment.*"] });
    await acme.publish({ event_id: "sent", references: ["order 7"] });
    await acme.publish({ event_id: "lost", event_type: "refund.issued" });
    await globex.publish({ event_id: "theirs", references: ["order 7"] });
    const page = await openConsole(reknock, "/events", { tenant: "acme" });
    const found = () => column(page, "Events", 0);
    await soon(found).toEqual(["refund.issued lost"]);
    await inspect(page, "events");
    await search(page, "Event ID or reference", "order 7");
    await soon(found).toEqual(["payment.settled sent"]);
    await search(page, "Event ID or reference", "late");
    await page.sees("No event has that ID or reference");
    await acme.publish({ event_id: "late", event_type: "refund.issued" });
    await page.push("Search");
    await page.follow("refund.issued");
    await page.sees("It matched no endpoint");
  },
);

browserTest("what tenants and their servers write stays text", async () => {
  const markup = (name) => `<img src=x onerror=alert(1)><b>${name}</b>`;
  const reknock = await startPlatform();
  const tenant = await reknock.tenant();
  await reknock.admin.put("/v1/tenants/acme", { name: markup("name") });
  const rude = await reknock.receiver(
    (_request, response) => void response.writeHead(500).end(markup("body")),
  );
  await tenant.subscribe(rude, { description: markup("description") });
  await tenant.publish({ event_id: "<b>id</b>", references: [markup("reference")] });
  await reknock.advance(2 * MINUTE);
  const page = await openConsole(reknock);
  async function shows(...texts) {
    for (const text of texts) await page.sees(text);
    expect(await page.locator("main :is(img, b)").count()).toBe(0);
  }
  await shows(markup("description"));
  await page.follow("Tenants");
  await shows(markup("name"));
  await page.follow("acme");
  await shows(markup("description"), markup("name"));
  await page.follow("References");
  await search(page, "Reference", markup("reference"));
  await shows("<b>id</b>", markup("reference"));
  await page.follow("payment.settled");
  await shows(markup("body"), markup("description"), markup("reference"), "<b>id</b>");
});
