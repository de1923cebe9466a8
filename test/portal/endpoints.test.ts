import { expect } from "vitest";
import { SECOND, startScene } from "../support/reknock.ts";
import { browserTest, endpointPage, failNextPost, openPortal, soon } from "./browser.ts";

browserTest("an endpoint is disabled, enabled and deleted, by keyboard and after being asked", async () => {
  const { reknock, tenant, subscription } = await startScene();
  const page = await openPortal(reknock, `${endpointPage(subscription)}/settings`);
  const focused = () => page.evaluate("document.activeElement.textContent");
  const press = (name) => page.getByRole("button", { name, exact: true }).press("Enter");
  async function confirm() {
    await soon(focused).toBe("Cancel");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
  }
  await press("Disable");
  await confirm();
  await page.sees("Nothing is being sent");
  expect(await tenant.statusOf(subscription)).toBe("DISABLED");
  await press("Enable");
  await soon(() => tenant.statusOf(subscription)).toBe("ACTIVE");

  await press("Delete");
  await soon(focused).toBe("Cancel");
  await page.keyboard.press("Enter");
  await soon(focused).toBe("Delete");
  expect(await tenant.statusOf(subscription)).toBe("ACTIVE");
  await press("Delete");
  await confirm();
  await page.sees("No endpoints yet");
  expect(await focused()).toBe("Endpoints");
});

browserTest("the secret is fetched only on request, can be rotated, and is copied as it is now", async () => {
  const { reknock, tenant, receiver, subscription, publishOne } = await startScene();
  const page = await openPortal(reknock, `${endpointPage(subscription)}/signing`);
  await page.heading("Signing secret");
  expect(page.sent.filter((request) => request.url().endsWith("/secret"))).toEqual([]);
  await page.push("Copy");
  await soon(page.clipboard).toBe(subscription.secret);
  expect(await page.content()).not.toContain(subscription.secret);

  await page.push("Rotate");
  await page.push("Rotate", page.getByRole("dialog"));
  await page.sees("The secret was rotated");
  const { secret } = (await tenant.get(`${subscription.path}/secret`)).body;
  expect(secret).not.toBe(subscription.secret);
  await page.sees(secret);
  await publishOne();
  expect(receiver.events[0].headers["webhook-signature"].split(" ")).toHaveLength(2);

  const colleagues = (await tenant.post(`${subscription.path}/secret/rotate`)).body.secret;
  await page.locator(".secret ~ .button", { hasText: /Cop/ }).click();
  await soon(page.clipboard).toBe(colleagues);
  await page.sees(colleagues);
});

browserTest("adding an endpoint again after its answer was lost makes only one", async () => {
  const { reknock, tenant, receiver } = await startScene();
  const page = await openPortal(reknock, "/endpoints/new");
  await page.enter("URL", `${receiver.url}/second`);
  await failNextPost(page, (route) => route.fetch().then(() => route.abort()));
  await page.push("Add endpoint");
  await page.sees("The server did not answer");
  await page.push("Add endpoint");
  await page.heading("Signing secret");
  expect((await tenant.get("/v1/webhook-subscriptions")).body.data).toHaveLength(2);
});

browserTest(
  "an endpoint that is down says why, comes back with a test, and recovers its dead letters",
  async () => {
    const { reknock, tenant, receiver, subscription } = await startScene({
      answer: () => 404,
      subscription: { retry_policy: [1] },
    });
    await tenant.publishMany(3);
    await reknock.advance(2 * SECOND);
    const page = await openPortal(reknock, endpointPage(subscription));
    await page.sees("Down since");
    await page.sees("Last error: Answered 404. Your server has no such route");
    await page.push("Send test event");
    await page.sees("Test event failed");

    receiver.answerWith(200);
    await page.push("Send test event");
    await page.getByText("Down since").waitFor({ state: "detached" });
    await page.push("Recover failed since…");
    await page.push("1 hour");
    await page.push("Recover");
    await page.getByRole("progressbar").waitFor();
    await page.reload();
    await page.getByRole("progressbar").waitFor();
    await reknock.advance(10 * SECOND);
    await page.sees("Recovery finished");
    await page.sees("Delivered: 3");
    expect(receiver.events.filter(({ status }) => status === 200)).toHaveLength(3);
    await soon(() => page.locator("tbody .chip").count()).toBe(3);
  },
);
