import { expect, test } from "vitest";
import { eventually } from "../support/dev-server.ts";
import { HOUR, MINUTE, SECOND, startScene } from "../support/reknock.ts";

const resend = (tenant, { webhook_key }) => tenant.put(`/v1/webhooks/${webhook_key}/resend`);

test("a resend counts like an automatic attempt and replaces the scheduled one", async () => {
  const { reknock, tenant, receiver, publishOne } = await startScene({ answer: () => 500 });
  const webhook = await publishOne();
  await reknock.advance(10 * SECOND);
  expect(await resend(tenant, webhook)).toMatchObject({ status: 202, text: "" });
  expect(await tenant.webhook(webhook)).toMatchObject({ status: "pending_shipment", number_of_attempts: 2 });
  await reknock.advance(5 * MINUTE - 1);
  expect(receiver.events).toHaveLength(2);
  await reknock.advance(1);
  expect((await tenant.attempts(webhook)).map(({ trigger }) => trigger)).toEqual([
    "publish",
    "resend",
    "retry",
  ]);
});

test("twenty resends at once, racing a timer and a sweep, make one request", async () => {
  const { reknock, tenant, receiver, publishOne } = await startScene({ answer: () => 500 });
  const webhook = await publishOne();
  let answer;
  receiver.answer = ({ isPing }) => (isPing ? 500 : new Promise((resolve) => (answer = resolve)));
  reknock.clock.at += MINUTE;

  const refusals = [];
  const resends = Array.from({ length: 20 }, () =>
    resend(tenant, webhook).then((result) => result.status === 202 || refusals.push(result)),
  );
  const background = [reknock.advance(), reknock.sweep()];
  await eventually(() => answer && refusals.length >= 19);
  // If the timer won, the twentieth is refused too, and must be before the attempt ends.
  await Promise.race([Promise.all(resends), Promise.all(background)]);
  answer(200);
  await Promise.all([...resends, ...background]);
  await reknock.advance(HOUR);

  expect(receiver.events).toHaveLength(2);
  for (const { status, body } of refusals) {
    expect([status, body]).toEqual([
      409,
      {
        code: "OWB0000008",
        title: "Conflict",
        description: "Webhook is already being sent by another process.",
        translation: "O webhook já está sendo enviado por outro processo.",
      },
    ]);
  }
});

test.each([
  ["sent", 200],
  ["failed", 500],
])("a %s webhook cannot be resent", async (status, answer) => {
  const { tenant, publishOne } = await startScene({
    answer: () => answer,
    subscription: { retry_policy: [] },
  });
  expect(await resend(tenant, await publishOne())).toMatchObject({
    status: 409,
    body: {
      code: "OWB0000007",
      description: `Webhook is ${status} and cannot be sent again.`,
      translation: `O webhook está ${status} e não pode ser reenviado.`,
    },
  });
});

test("a resend overrides a hold and a rate limit, but not DISABLED", async () => {
  const { tenant, receiver, subscription, publishOne } = await startScene({
    subscription: { rate_limit: 1 },
  });
  await publishOne();
  const limited = await publishOne();
  await tenant.patch(subscription.path, { status: "DISABLED" });
  const held = await publishOne();
  expect((await resend(tenant, held)).status).toBe(409);

  receiver.answer = ({ isPing }) => (isPing ? 500 : 200);
  await tenant.patch(subscription.path, { status: "ACTIVE" });
  await tenant.patch(subscription.path, { url: `${receiver.url}/moved` });
  for (const webhook of [limited, held]) {
    expect((await resend(tenant, webhook)).status).toBe(202);
    expect((await tenant.webhook(webhook)).status).toBe("sent");
  }
  expect(await tenant.statusOf(subscription)).toBe("PENDING");
});
