import { expect } from "vitest";
import { MINUTE, SECOND, startScene } from "../support/reknock.ts";
import { browserTest, endpointPage, openPortal, refresh, soon, webhookPage } from "./browser.ts";

browserTest(
  "an outage shows its cause, what waits and the next check, and ends with nothing pressed",
  async () => {
    const { reknock, tenant, receiver, subscription, publishOne } = await startScene({ answer: () => 500 });
    await tenant.publishMany(25);
    await reknock.advance(90 * SECOND);
    const held = await publishOne();
    await reknock.advance(MINUTE);
    const endpoint = (await tenant.get(subscription.path)).body;
    const { totals } = (await tenant.get("/v1/stats")).body;

    const page = await openPortal(reknock);
    await page.locator(".endpoint").getByText("Answered 500. Nothing is getting through").waitFor();
    await page.locator("a.covering").click();
    await page.sees("Down since");
    await page.sees("Last error: Answered 500. Your server failed while handling the request");
    await page.sees(`Waiting to be sent: ${totals.on_queue}, the oldest created`);
    const times = await page
      .locator(".figures time")
      .evaluateAll((all) => all.map(({ dateTime }) => dateTime));
    expect(times).toEqual([`${endpoint.waiting_since}Z`, `${endpoint.next_check_at}Z`]);
    await page.sees("You need not resend it");
    await page.evaluate(`location.hash = "${webhookPage(held)}"`);
    await page.sees("Held because the endpoint is down");

    receiver.answerWith(200);
    await reknock.advance(MINUTE);
    await refresh(page);
    await page.sees("Your server accepted this webhook");
    const triggers = { probe: "Check for recovery", catch_up: "Retry after an outage" };
    const { data } = await tenant.list();
    const attempts = await Promise.all(data.map(tenant.attempts));
    for (const [trigger, words] of Object.entries(triggers)) {
      const index = attempts.findIndex((some) => some.some((attempt) => attempt.trigger === trigger));
      await page.evaluate(`location.hash = "${webhookPage(data[index])}"`);
      await page.sees(words);
      await page.sees("An extra attempt, which uses up no retry");
    }
    await page.locator(".back").click();
    await page.locator(".page-head").getByText("Active").waitFor();
    await soon(() => page.locator(".notice").allInnerTexts()).toEqual(["Everything has been delivered"]);
  },
);

browserTest("limits are set in the form, and a backlog under them is not called a failure", async () => {
  const { reknock, tenant, subscription } = await startScene();
  const page = await openPortal(reknock, `${endpointPage(subscription)}/settings`);
  await page.enter("Requests per second", "1");
  await page.enter("Requests at the same time", "2");
  await page.getByLabel("retry what failed at once").uncheck();
  await page.push("Save changes");
  await page.sees("Changes saved");
  expect((await tenant.get(subscription.path)).body).toMatchObject({
    rate_limit: 1,
    max_concurrency: 2,
    catch_up: false,
  });

  await tenant.publishMany(5);
  await page.locator("main .tabs").getByText("Deliveries").click();
  await page.reload();
  await page.sees("Requests are kept within the limits in this endpoint's settings");
  await page.sees(/Waiting to be sent: [45]/);
  await soon(() => page.locator("td.nextAttempt").first().textContent()).toBe("Waiting its turn");
  expect(await page.text()).not.toMatch(/Once your server works|Held/);
});

browserTest("a test event has a repaired endpoint checked at once, as its notice says", async () => {
  const { reknock, tenant, receiver, subscription } = await startScene({ answer: () => 500 });
  await tenant.publishMany(20);
  await reknock.advance(10 * MINUTE);
  receiver.answerWith(200);
  const page = await openPortal(reknock, endpointPage(subscription));
  await page.sees("To have it checked now, send a test event");
  await page.push("Send test event");
  await page.sees("Test event delivered");
  await reknock.advance(5 * SECOND);
  expect(await tenant.count("status=sent&event_type=payment.settled")).toBe(20);
});

browserTest("a pause that the server asked for is said to be that", async () => {
  const { reknock, subscription, publishOne } = await startScene({
    answer: (_request, response) => void response.writeHead(429, { "retry-after": "60" }).end(),
  });
  await publishOne();
  await publishOne();
  const page = await openPortal(reknock, endpointPage(subscription), { locale: "pt-BR" });
  await page.sees("Seu servidor pediu uma pausa com Retry-After");
  await page.sees("Aguardando envio: 1");
  await page.sees("Aguardando retentativa: 1");
});
