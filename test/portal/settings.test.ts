import { expect } from "vitest";
import { HOUR, startScene } from "../support/reknock.ts";
import {
  browserTest,
  delayAnswers,
  endpointPage,
  failNextPost,
  linkFor,
  openPortal,
  refresh,
  soon,
  stopPolling,
} from "./browser.ts";

async function openSettings(options = {}) {
  const scene = await startScene(options);
  const page = await openPortal(scene.reknock, `${endpointPage(scene.subscription)}/settings`);
  const stored = async () => (await scene.tenant.get(scene.subscription.path)).body;
  async function save() {
    await page.push("Save changes");
    await page.sees("Changes saved");
  }
  async function addHeader(name, value) {
    await page.push("Add header");
    await page.getByLabel("Header name").last().fill(name);
    await page.getByLabel("Header value").last().fill(value);
  }
  return { ...scene, page, stored, save, addHeader };
}

/** Each control that is marked as wrong: what it holds, and what is said beside it. */
const faultsOn = (page) =>
  page
    .locator("[aria-invalid=true]")
    .evaluateAll((inputs) =>
      inputs.map((input) => [
        input.value,
        document.getElementById(input.getAttribute("aria-describedby")).textContent,
      ]),
    );

browserTest("a header that a colleague added is shown as a conflict, and kept beside mine", async () => {
  const { page, tenant, subscription, receiver, publishOne, stored, save, addHeader } = await openSettings({
    subscription: { headers: { "X-Key": "kept", "X-Old": "removed by them" } },
  });
  await stopPolling(page);
  await addHeader("X-Mine", "mine");
  await tenant.patch(subscription.path, { headers: { "X-Key": "********", "X-Theirs": "theirs" } });
  await page.push("Save changes");
  await page.sees("Someone else changed this endpoint while you were editing");
  await page.sees("Custom headers: X-Key, X-Theirs");
  expect(Object.keys((await stored()).headers)).toEqual(["X-Key", "X-Theirs"]);
  await save();
  await publishOne();
  const sent = Object.entries(receiver.events[0].headers).filter(([name]) => name.startsWith("x-"));
  expect(Object.fromEntries(sent)).toEqual({ "x-key": "kept", "x-mine": "mine", "x-theirs": "theirs" });
});

browserTest("when a colleague and I change the same field, nothing is saved until I choose", async () => {
  const { page, tenant, subscription, receiver, stored, save } = await openSettings();
  await stopPolling(page);
  await page.sees("Retry schedule");
  await tenant.patch(subscription.path, { url: `${receiver.url}/theirs` });
  await page.push("Save changes");
  await page.sees("nothing was saved");
  expect(await page.typed("URL")).toBe(`${receiver.url}/theirs`);

  for (const [choice, winner] of [
    ["Use theirs", "Theirs 1"],
    ["Keep mine", "Mine"],
  ]) {
    await page.enter("Description", "Mine");
    await tenant.patch(subscription.path, { description: `Theirs ${choice === "Use theirs" ? 1 : 2}` });
    await refresh(page);
    await page.sees("That conflicts with what you typed (Description)");
    await page.push("Save changes");
    expect((await stored()).description).toMatch(/^Theirs/);
    await page.push(choice);
    await save();
    expect(await stored()).toMatchObject({ description: winner, url: `${receiver.url}/theirs` });
  }
});

browserTest(
  "a hidden header value is replaced by typing, and a password is asked for again on a new port",
  async () => {
    const { reknock, page, tenant, subscription, receiver, publishOne, save } = await openSettings({
      subscription: { headers: { "X-Key": "old" } },
    });
    await tenant.patch(subscription.path, {
      url: receiver.url.replace("//", "//ana:secret@"),
      verify: false,
    });
    await page.reload();
    await page.getByLabel("Header value").click();
    await page.keyboard.type("newkey");
    await save();
    await publishOne();
    expect(receiver.events[0].headers).toMatchObject({
      "x-key": "newkey",
      authorization: `Basic ${btoa("ana:secret")}`,
    });

    const moved = await reknock.receiver();
    await page.enter("URL", moved.url.replace("//", "//ana@"));
    await page.push("Save changes");
    await soon(() => faultsOn(page)).toEqual([
      ["", expect.stringContaining("Type the password again")],
      ["", expect.stringContaining("Type the value again")],
    ]);
    await page.enter("Password", "s#cret");
    await page.enter("Header value", "third");
    await save();
    expect(moved.pings[0].headers).toMatchObject({
      "x-key": "third",
      authorization: `Basic ${btoa("ana:s#cret")}`,
    });
  },
);

browserTest("all faults show at once, each at its own row and in the reader's language", async () => {
  const { page, receiver, stored, save, addHeader } = await openSettings();
  const before = await stored();
  await page.enter("URL", `${receiver.url}/my hooks`);
  await page.enter("Event types", "a.b, c.d, pagamento.não");
  await page.getByLabel("Retry schedule").selectOption("Custom");
  await page.enter("Waits between attempts", "1,5h");
  await page.enter("Timeout in seconds", "99");
  await addHeader("X-Fine", "1");
  await addHeader("Reknock-Tenant", "1");
  await page.enter("Payload filter", '{"a": [1],}');
  await page.push("Save changes");
  await soon(() => faultsOn(page)).toEqual([
    [`${receiver.url}/my hooks`, expect.stringContaining("The URL has a space in it")],
    ["a.b, c.d, pagamento.não", expect.stringContaining("“pagamento.não” is not an event type")],
    ["1,5h", expect.stringContaining("“1,5h” can be read in two ways")],
    ["99", expect.stringContaining("from 1 to 25")],
    ["Reknock-Tenant", "We set Reknock-Tenant ourselves. Use another name. "],
    ['{"a": [1],}', expect.stringContaining("The JSON goes wrong near: [1],}")],
  ]);
  await soon(() => page.evaluate("document.activeElement.value")).toContain("my hooks");
  await page.push("Português");
  await page.sees("Nós mesmos definimos Reknock-Tenant");
  expect(JSON.stringify(await faultsOn(page))).not.toMatch(/\b(is|must|the)\b/i);
  await page.push("English");
  expect(await stored()).toEqual(before);

  await page.push("Discard");
  await page.enter("Event types", "payment. *");
  await page.getByLabel("Retry schedule").selectOption("Custom");
  await page.enter("Waits between attempts", "");
  await page.push("Save changes");
  await page.sees("Enter at least one wait");
  expect(await stored()).toEqual(before);
  await page.enter("Waits between attempts", "5 minutes, 1.5h");
  await page.sees("Read as: 5 min; 1.5 h.");
  await page.enter("Requests per second", "1,000");
  await page.enter("Payload filter", "{“currency”: [“BRL”]}");
  await save();
  expect(await stored()).toMatchObject({
    event_types: ["payment.*"],
    retry_policy: [300, 5400],
    rate_limit: 1000,
    filter: { currency: ["BRL"] },
  });
  await page.getByLabel("Retry schedule").selectOption("No retries: 1 attempt");
  await save();
  expect((await stored()).retry_policy).toEqual([]);
});

browserTest(
  "what is typed outlasts another tab, a reload, a save under way and the link itself",
  async () => {
    const { reknock, page, subscription, stored } = await openSettings();
    await page.enter("Description", "Orders");
    await page.follow("Signing");
    await page.follow("Settings (not saved)");
    await page.reload();
    expect(await page.typed("Description")).toBe("Orders");

    const release = await delayAnswers(page, "PATCH");
    await page.push("Save changes");
    await soon(async () => (await stored()).description).toBe("Orders");
    await refresh(page);
    await page.enter("Timeout in seconds", "7");
    release();
    await page.sees("Not saved yet");
    expect(await page.getByRole("alert").count()).toBe(0);

    await reknock.advance(HOUR);
    await refresh(page);
    await page.heading("This link has expired");
    await page.goto(`${(await linkFor(reknock)).url}&page=${endpointPage(subscription)}/settings`);
    await page.push("Save changes");
    await page.sees("Changes saved");
    expect(await stored()).toMatchObject({ description: "Orders", timeout_seconds: 7 });
  },
);

browserTest("a creation that ends after I have left takes me nowhere, and loses nothing", async () => {
  const { page, receiver } = await openSettings();
  await page.follow("Endpoints");
  await page.follow("Add endpoint");
  await page.enter("URL", `${receiver.url}/second`);
  await failNextPost(page, (route) => route.abort());
  await page.push("Add endpoint");
  await page.follow("Endpoints");
  await page.sees("The endpoint that you began has not been added");
  await page.follow("Continue");
  expect(await page.typed("URL")).toBe(`${receiver.url}/second`);

  const release = await delayAnswers(page, "POST");
  await page.push("Add endpoint");
  await page.enter("Description", "Typed while waiting");
  await page.follow("Endpoints");
  await page.sees("is being added");
  release();
  await page.getByText("is being added").waitFor({ state: "detached" });
  await page.locator(".endpoint", { hasText: "/second" }).getByRole("link").click();
  await page.follow("Settings (not saved)");
  expect(await page.typed("Description")).toBe("Typed while waiting");
});

browserTest("a new URL is tested when it is saved, and its result replaces the old URL's", async () => {
  const { page, receiver, save } = await openSettings({
    answer: ({ path }) => (path === "/hooks" ? 200 : 404),
  });
  await page.push("Send test event");
  await page.sees("Test event delivered");
  await page.enter("URL", `${receiver.url}/new`);
  await save();
  const result = page.locator(".notice", { hasText: "Test event failed" });
  await result.getByText("Your server has no such route").waitFor();
  expect((await result.boundingBox()).y).toBeGreaterThan(0);
  expect(await page.text()).not.toContain("Test event delivered");
  expect(receiver.pings.map(({ path }) => path)).toEqual(["/hooks", "/hooks/new"]);
});

browserTest("a URL that was changed while disabled gets no event until it passes a test", async () => {
  const { reknock, page, tenant, subscription, receiver, publishOne, save } = await openSettings({
    answer: () => 404,
  });
  await tenant.patch(subscription.path, { status: "DISABLED" });
  await publishOne();
  await page.reload();
  await page.enter("URL", `${receiver.url}/new`);
  await save();
  await page.push("Enable");
  await page.sees("Not verified since");
  await page.sees("Answered 404");
  await reknock.advance(60_000);
  expect([await tenant.statusOf(subscription), receiver.events]).toEqual(["PENDING", []]);
});
