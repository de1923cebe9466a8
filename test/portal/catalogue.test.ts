import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, onTestFinished } from "vitest";
import { ISOLATED } from "../cli/support.ts";
import { CLI, temporaryFolder } from "../support/dev-server.ts";
import { startScene } from "../support/reknock.ts";
import { browserTest, endpointPage, openPortal, refresh, soon } from "./browser.ts";
import { inspect } from "./inspect.ts";

const MARKUP = "<img src=x onerror=alert(1)>";
const EXAMPLE = '{"id":9007199254740993,"amount":1.10,"currency":"BRL"}';
const SCHEMA = {
  type: "object",
  required: ["id"],
  properties: {
    id: { type: "integer", description: `The payment's. ${MARKUP}` },
    currency: { type: "string", enum: ["BRL", "USD"] },
    payer: { $ref: "#/$defs/party" },
  },
  $defs: {
    party: {
      type: "object",
      properties: { tax_id: { type: "string", maxLength: 14 }, parent: { $ref: "#/$defs/party" } },
    },
  },
};

async function sceneWithCatalogue(options = {}) {
  const scene = await startScene(options);
  const types = {
    "payment.settled": `{"description":"Money has arrived. ${MARKUP}","schema":${JSON.stringify(SCHEMA)},"example":${EXAMPLE}}`,
    "payment.created": { description: "Uma cobrança foi criada", example: { currency: "USD" } },
    "orders/paid": { description: "Use payment.settled", deprecated: true },
  };
  for (const [type, body] of Object.entries(types))
    expect((await scene.reknock.admin.put(`/v1/event-types/-?event_type=${type}`, body)).status).toBe(201);
  return scene;
}

const listed = (page) => page.locator(".types a").allInnerTexts();

browserTest("with an empty catalogue, nothing of it shows, and a test is one click", async () => {
  const { reknock, subscription } = await startScene();
  const page = await openPortal(reknock, `${endpointPage(subscription)}/settings`);
  await page.enter("Payload filter", '{"a": [1]}');
  await page.push("Send test event");
  await page.sees("Test event delivered");
  expect(await page.text()).not.toMatch(/Choose from the list|example|Try the filter/);
  expect(await page.locator(".top .tabs a").allInnerTexts()).toEqual(["Endpoints", "Deliveries"]);
  await page.evaluate('location.hash = "/event-types"');
  await page.sees("No event types are listed");
});

browserTest(
  "a read-only link finds a type, opens its fields by keyboard, and downloads the catalogue",
  async () => {
    const { reknock } = await sceneWithCatalogue();
    const page = await openPortal(reknock, "/", { link: { read_only: true } });
    await page.follow("Event types");
    await page.locator(".types li", { hasText: "orders/paid" }).getByText("Deprecated").waitFor();
    await inspect(page, "catalogue");
    for (const [typed, found] of [
      [" COBRANCA ", ["payment.created"]],
      ["*.created", ["payment.created"]],
      ["nothing", []],
      ['"payment.settled"', ["payment.settled", "orders/paid"]],
    ]) {
      await page.enter("Search event types", typed);
      await soon(() => listed(page)).toEqual(found);
    }

    await page.follow("payment.settled");
    await page.sees(`The payment's. ${MARKUP}`);
    expect(await page.text()).toContain('"id": 9007199254740993,\n  "amount": 1.10');
    expect(await page.text()).not.toMatch(/tax_id|Try a filter|localhost/);
    await page.getByRole("button", { name: "payer" }).focus();
    for (let depth = 0; depth < 12; depth++) {
      await page.keyboard.press("Enter");
      await page.getByText("tax_id").nth(depth).waitFor();
      await page.keyboard.press("Tab");
    }
    await inspect(page, "catalogue-type");

    await page.locator(".back").click();
    await page.follow("orders/paid");
    await page.sees("We may stop sending this type");
    await page.sees("This type has no example");
    await inspect(page, "catalogue-bare-type");

    await page.goBack();
    for (const [typed, button, count] of [
      ["", "Download as OpenAPI", 3],
      ["payment.*", "Download these as OpenAPI", 2],
    ]) {
      await page.enter("Search event types", typed);
      const [download] = await Promise.all([page.waitForEvent("download"), page.push(button)]);
      expect(Object.keys(JSON.parse(readFileSync(await download.path(), "utf8")).webhooks)).toHaveLength(
        count,
      );
      await page.locator(".spinner").waitFor({ state: "detached" });
    }
  },
);

browserTest(
  "thousands of types, and GitHub's largest kind of schema, are drawn a part at a time",
  async () => {
    const { reknock } = await startScene();
    const { components } = JSON.parse(
      readFileSync("node_modules/@octokit/openapi-webhooks/generated/api.github.com.json", "utf8"),
    );
    const rows = Array.from({ length: 3000 }, (_, index) => ({
      event_type: `area${index % 30}.thing${index}`,
      description: "",
    }));
    const page = await openPortal(reknock);
    await page.route("**/v1/event-types{,?*}", (route) => {
      const from = Number(new URL(route.request().url()).searchParams.get("cursor"));
      const next_cursor = from < 2000 ? String(from + 1000) : null;
      return route.fulfill({ json: { data: rows.slice(from, from + 1000), pagination: { next_cursor } } });
    });
    const schema = { $ref: "#/components/schemas/webhook-pull-request-review-submitted", components };
    await page.route("**/v1/event-types/-?*", (route) =>
      route.fulfill({
        json: { event_type: "review", description: "", has_schema: true, schema, example: null },
      }),
    );
    await page.evaluate('location.hash = "/event-types"');
    await page.sees("3,000 of 3,000");
    expect(await listed(page)).toHaveLength(100);
    await page.push("Show more (2,900 left)");
    await soon(() => page.evaluate("document.activeElement.innerText.trim()")).toBe("area10.thing100");
    await page.follow("area0.thing150");
    await page.heading("review");
    expect(await page.locator(".members > li").count()).toBeLessThan(10);
    for (const name of ["pull_request", "head", "repo"]) await page.push(name);
    await page.sees("stargazers_count");
    await page.goBack();
    await soon(() => page.evaluate("document.activeElement.innerText")).toBe("area0.thing150");
  },
);

browserTest("the picker works beside typed patterns, and a filter is tried on an example", async () => {
  const { reknock, tenant, subscription } = await sceneWithCatalogue();
  const page = await openPortal(reknock, `${endpointPage(subscription)}/settings`);
  await page.getByText("Choose from the list").click();
  await page.sees("With none chosen, this endpoint gets all events");
  await page.enter("Event types", "*.created; Payment.Settled");
  await page.sees("Included by *.created");
  expect(await page.getByLabel("payment.created").isDisabled()).toBe(true);
  await page.getByLabel("orders/paid (deprecated)").check();
  await page.getByLabel("payment.settled").uncheck();
  expect(await page.typed("Event types")).toBe("*.created, orders/paid");
  await page.sees("gets 2 of the 3 listed");
  await page.getByLabel("Search event types").fill("money");
  await page.keyboard.press("Enter");
  await page.getByLabel("payment.settled").check();
  expect(page.sent.filter((request) => request.method() === "PATCH")).toEqual([]);
  await page.enter("Search event types", "");

  await page.enter("Payload filter", '{"currency": [{"numeric": 1}]}');
  await page.push("Try the filter");
  await page.sees("For “currency”, write a comparison");
  await page.enter("Payload filter", '{"currency": ["BRL"], "amount": [1.1]}');
  await page.push("Try the filter");
  await page.sees("currency: the example's value is not one that the filter allows");
  await page.sees("amount: the example has nothing there");
  await inspect(page, "catalogue-form");
  await page.getByLabel("Try it on the example of").selectOption("payment.settled");
  await page.getByText("would not be sent").waitFor({ state: "detached" });
  await page.push("Try the filter");
  await page.sees("This example would be sent");
  await page.push("Save changes");
  await page.sees("Changes saved");
  expect((await tenant.get(subscription.path)).body.event_types).toEqual([
    "*.created",
    "orders/paid",
    "payment.settled",
  ]);
});

browserTest(
  "a misspelt type is saved with the nearest on offer, or refused if the catalogue is complete",
  async () => {
    const { reknock, tenant, receiver } = await sceneWithCatalogue();
    const page = await openPortal(reknock, "/endpoints/new");
    await page.enter("URL", `${receiver.url}/other`);
    await page.enter("Event types", "payment.setled, zzzzzzzzzz");
    await page.push("Add endpoint");
    await page.sees("“payment.setled” matches no type that we list");
    await page.reload();
    await page.sees("“zzzzzzzzzz” matches no type");
    await inspect(page, "catalogue-warnings");
    await page.push("Use payment.settled");
    await page.getByText("payment.setled").waitFor({ state: "detached" });
    const { data } = (await tenant.get("/v1/webhook-subscriptions")).body;
    expect(data.map(({ event_types }) => event_types)).toContainEqual(["payment.settled", "zzzzzzzzzz"]);
    await page.push("Close");
    await page.getByText("Saved, but").waitFor({ state: "detached" });

    await reknock.admin.put("/v1/catalogue", { complete: true });
    await page.follow("Settings");
    await page.enter("Event types", "payment.craeted");
    await page.push("Save changes");
    await page.sees("“payment.craeted” matches none of our event types");
    await page.sees("Did you mean payment.created?");
  },
);

browserTest("an example is sent only once the endpoint has been allowed to get them", async () => {
  const { reknock, tenant, receiver, subscription } = await sceneWithCatalogue({
    subscription: { event_types: ["*.settled"] },
  });
  const page = await openPortal(reknock, endpointPage(subscription));
  await page.getByRole("link", { name: "Event types" }).waitFor();
  await page.push("Send test event");
  await page.push("Send");
  await page.sees("Test event delivered");
  await page.locator("dialog").waitFor({ state: "detached" });
  await page.push("Close");

  await page.push("Send test event");
  await page.getByLabel("The example of an event type").check();
  await page.push("Send");
  await page.sees("Choose an example to send");
  await soon(() => page.locator(".scrolling label").allInnerTexts()).toEqual([
    "payment.settled",
    "payment.created",
  ]);
  await page.getByLabel("payment.settled").check();
  await page.push("Send");
  await page.sees("Tick the box");
  await page.sees("your system could book it as one");
  await inspect(page, "catalogue-test");
  expect((await tenant.get(subscription.path)).body.accepts_examples).toBe(false);
  await page.getByLabel("Accept examples as test events").check();
  await page.push("Send");
  await page.sees("Test event delivered");
  expect(receiver.requests.at(-1).body).toContain(EXAMPLE);
  expect(receiver.requests.at(-1).headers["webhook-id"]).toMatch(/^test_/);

  await page.locator(".log .chip").getByText("Example").waitFor();

  await page.follow("Settings");
  await page.getByLabel("Accept examples as test events").uncheck();
  await page.push("Save changes");
  await page.sees("Changes saved");
  expect((await tenant.get(subscription.path)).body.accepts_examples).toBe(false);
  await page.follow("See details");
  await page.sees("not a real event");
  expect(await page.text()).not.toContain("Replay");
});

browserTest("a type is found, and its example arrives on localhost by the pasted command", async () => {
  const { reknock } = await sceneWithCatalogue();
  const laptop = await reknock.receiver();
  const page = await openPortal(reknock, "/event-types?type=payment.settled");
  await page.enter("Payload filter", '{"currency": ["BRL"]}');
  await page.push("Try the filter");
  await page.sees("This example would be sent");
  await inspect(page, "catalogue-type-owner");
  await page.push("Receive on localhost");
  await page.enter("Forward to", laptop.url);
  const command = await page.getByRole("group", { name: "Command" }).innerText();
  const listening = spawn("bash", ["-c", `npx() { shift 2; exec "$NODE" "$CLI" "$@"; }\n${command}`], {
    env: { ...process.env, ...ISOLATED, NODE: process.execPath, CLI, XDG_CONFIG_HOME: temporaryFolder() },
  });
  onTestFinished(() => void listening.kill("SIGKILL"));
  let said = "";
  listening.stderr.on("data", (chunk) => {
    said += chunk;
  });
  await soon(() => said).toContain("Ready.");

  await page.keyboard.press("Escape");
  await page.follow("Endpoints");
  await page.locator(".endpoint", { hasText: "payment.settled" }).getByRole("link").click();
  await page.sees("Temporary: it is deleted");
  await page.push("Send test event");
  await page.getByLabel("payment.settled").check();
  expect(await page.locator("dialog").innerText()).not.toMatch(/A ping|Accept examples/);
  await page.push("Send");
  await soon(() => laptop.requests[0]?.body).toContain(EXAMPLE);
  await refresh(page);
  await page.sees("Your program acknowledged it");
  await page.follow("See details");
  await page.sees("not a real event");
});
