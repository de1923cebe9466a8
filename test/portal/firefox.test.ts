import { Webhook } from "standardwebhooks";
import { expect } from "vitest";
import { startReknock } from "../support/reknock.ts";
import { linkFor, PATIENCE_MS, soon, testWith, WIDE } from "./browser.ts";
import { firefoxPath, launchFirefox } from "./firefox.ts";

testWith(firefoxPath)(
  "in Firefox, a developer adds an endpoint, copies its secret, finds a failure and resends it",
  { timeout: 240_000 },
  async () => {
    const reknock = await startReknock();
    const tenant = await reknock.tenant();
    const receiver = await reknock.receiver(({ isPing }) => (isPing ? 200 : 500));
    const page = await (await launchFirefox()).newPage();
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.setDefaultTimeout(PATIENCE_MS);
    await page.setViewport(WIDE);
    const click = (selector, text) => page.locator(`${selector}::-p-text(${text})`).click();
    const box = (label) => `::-p-xpath(//input[@id=//label[.="${label}"]/@for])`;
    const enter = (label, text) => page.locator(box(label)).fill(text);
    const typed = async (label) => (await page.waitForSelector(box(label))).evaluate(({ value }) => value);
    const sees = (text) => soon(() => page.evaluate("document.body.innerText")).toContain(text);

    await page.goto(`${(await linkFor(reknock)).url}&lang=en`);
    await click("a", "Add endpoint");
    await enter("URL", receiver.url);
    await enter("Event types", "payment*");
    await click("button", "Add endpoint");
    await sees("“payment*” is not an event type");
    await page.reload();
    expect(await typed("URL")).toBe(receiver.url);
    await enter("Event types", "payment.*");
    await click("button", "Add endpoint");
    await click("button", "Copy");
    await sees("Copied");
    const secret = await page.evaluate("navigator.clipboard.readText()");

    await tenant.publish({ event_id: "pay-1" });
    await tenant.publish({ event_id: "pay-2" });
    await click("header a", "Deliveries");
    await enter("Event ID", "pay-1");
    await page.keyboard.press("Enter");
    await sees("Showing 1");
    await click("a", "payment.settled");
    await sees("Your server failed while handling the request");
    receiver.answerWith(200);
    await click("button", "Resend now");
    await sees("Your server accepted this webhook");
    const { id, body, headers } = receiver.events.at(-1);
    expect([id, new Webhook(secret).verify(body, headers).event_data]).toEqual(["pay-1", { n: 1 }]);

    await page.evaluate("history.back()");
    expect(await typed("Event ID")).toBe("pay-1");
    expect(await page.evaluate("location.href")).not.toContain("rk_portal");
    expect(errors).toEqual([]);
  },
);
