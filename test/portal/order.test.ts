import { expect } from "vitest";
import { startScene } from "../support/reknock.ts";
import { browserTest, endpointPage, openPortal, refresh, webhookPage } from "./browser.ts";
import { inspect } from "./inspect.ts";

browserTest(
  "order is turned on in the form, and a webhook that waits leads to the one ahead of it",
  async () => {
    const { reknock, tenant, receiver, subscription, publishOne } = await startScene({ answer: () => 500 });
    const page = await openPortal(reknock, `${endpointPage(subscription)}/settings`);
    await page.getByLabel("Deliver related events in order").check();
    await page.push("Save changes");
    await page.locator(".page-head").getByText("one at a time, in order").waitFor();
    expect((await tenant.get(subscription.path)).body.ordered).toBe(true);

    const ordering_key = "<b>pay 7</b>";
    const created = await publishOne({ event_type: "payment.created", ordering_key });
    const settled = await publishOne({ ordering_key });
    await page.evaluate(`location.hash = "${webhookPage(settled)}"`);
    await page.sees("It goes once the earlier events with its ordering key");
    await page.sees(ordering_key);
    expect(await page.text()).toContain(created.webhook_key);
    expect(await page.text()).not.toMatch(/Resend now|Held/);
    await inspect(page, "order-waiting");

    await page.follow("See the webhook that it is waiting for");
    await page.heading("payment.created");
    receiver.answerWith(200);
    await page.push("Resend now");
    await page.sees("Your server accepted this webhook");
    await reknock.advance(1000);
    await page.goBack();
    await page.heading("payment.settled");
    await refresh(page);
    await page.sees("Your server accepted this webhook");
    expect(await page.text()).not.toContain("Waiting for");
  },
);
