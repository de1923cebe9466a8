import { expect } from "vitest";
import { MINUTE, startScene } from "../support/reknock.ts";
import { browserTest, endpointPage, openPortal, soon, stopPolling, webhookPage } from "./browser.ts";

browserTest(
  "Resend now warns before it uses the last attempt, even if the page has not seen that yet",
  async () => {
    const { reknock, tenant, receiver, publishOne } = await startScene({
      answer: () => 500,
      subscription: { retry_policy: [10, 3600] },
    });
    const webhook = await publishOne();
    const page = await openPortal(reknock, webhookPage(webhook));
    await stopPolling(page);
    await page.sees("Each is made only if the one before it fails");
    await reknock.advance(11_000);
    await page.push("Resend now");
    await page.sees("This is its last attempt. If it fails, the webhook is dead-lettered");
    await page.push("Cancel");
    await page.sees("This is the last.");
    expect(receiver.events).toHaveLength(2);
    await page.push("Resend now");
    await page.push("Resend now", page.getByRole("dialog"));
    await page.sees("Every attempt failed");
    expect((await tenant.webhook(webhook)).status).toBe("failed");
  },
);

browserTest("a dead letter's page follows its replay by itself, and warns before a second", async () => {
  const { reknock, tenant, receiver, subscription, publishOne } = await startScene({
    answer: () => 500,
    subscription: { retry_policy: [] },
  });
  const dead = await publishOne();
  await tenant.patch(subscription.path, { status: "ACTIVE", retry_policy: [60] });
  await tenant.post(`/v1/webhooks/${dead.webhook_key}/replay`);
  const page = await openPortal(reknock, webhookPage(dead));
  await page.sees("A replay is under way");
  await page.push("Replay");
  await page.sees("your server may get it twice");
  await page.push("Cancel");
  receiver.answerWith(200);
  await reknock.advance(2 * MINUTE);
  await page.sees("A replay has since been delivered");
  expect(await page.text()).not.toMatch(/Retrying|Replay it once/);
});

browserTest("no retry is promised for a disabled endpoint's webhook", async () => {
  const { reknock, tenant, subscription, publishOne } = await startScene({ answer: () => 500 });
  const webhook = await publishOne();
  await tenant.patch(subscription.path, { status: "DISABLED" });
  const page = await openPortal(reknock, endpointPage(subscription));
  await soon(() => page.locator("td.nextAttempt").textContent()).toBe("Held: endpoint disabled");
  await page.follow(webhook.event_type);
  await page.sees("Held because the endpoint is disabled");
  expect(await page.text()).not.toMatch(/Retrying|Retries still to come/);
});

browserTest("a read-only link is given no step that it cannot take", async () => {
  const { reknock, tenant, receiver, subscription, publishOne } = await startScene({
    answer: () => 500,
    subscription: { retry_policy: [] },
  });
  const dead = await publishOne();
  const pending = await tenant.subscribe(
    { url: `${receiver.url}/Zq81xLw0aPn47TTe?sig=s3cret` },
    { verify: true },
  );
  const page = await openPortal(reknock, "/nowhere", { link: { read_only: true } });
  for (const path of [webhookPage(dead), endpointPage(subscription), `${endpointPage(pending)}/settings`]) {
    await page.evaluate(`location.hash = "${path}"`);
    await page.reload();
    await page.sees("Pass this on to someone who can");
    expect(await page.text()).not.toMatch(/send a test|replay it|recover|leave |Zq81|s3cret/i);
  }
});
