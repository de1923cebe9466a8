import { expect, test } from "vitest";
import { ServiceError } from "../../local/stand-ins/service-error.ts";
import { apiAt } from "../support/api.ts";
import { HOUR, SECOND } from "../support/reknock.ts";
import { BUS, QUEUE, startDestination } from "./support.ts";

test("each of SQS's errors is explained, and its throttling is not hidden by retries", async () => {
  const { reknock, tenant, subscribe } = await startDestination("sqs");
  const { path } = await subscribe();
  for (const [name, code] of [
    ["AccessDenied", "target_denied"],
    ["QueueDoesNotExist", "target_missing"],
    ["KmsAccessDenied", "target_key"],
    ["KMS.DisabledException", "target_key"],
    ["KmsThrottled", "target_throttled"],
    ["RequestThrottled", "target_throttled"],
    ["InvalidMessageContents", "event_refused"],
    ["UnsupportedOperation", "target_unavailable"],
  ]) {
    reknock.standIns.customers.errors.set(QUEUE, new ServiceError(name, "Why"));
    reknock.aws.reset();
    const attempts = await tenant.attempts((await tenant.post(`${path}/test`)).body);
    expect(attempts).toMatchObject([{ error_code: code, response_body: expect.stringMatching(/: Why$/) }]);
    expect(reknock.aws.calls.filter(({ service }) => service === "target")).toHaveLength(1);
  }
});

test.for(["sqs", "eventbridge"])(
  "an event too large for %s fails once, and the endpoint stays healthy",
  async (type) => {
    const { reknock, tenant, subscribe, publishOne, events } = await startDestination(type);
    await reknock.admin.put("/v1/formats/big", { body: `[${Array(2).fill("{{data}}")}]` });
    const { path } = await subscribe({ format: "big", ordered: true });
    const tooLong = "One or more parameters are invalid. Reason: Message must be shorter than 1024 bytes.";
    reknock.standIns.customers.errors.set(QUEUE, new ServiceError("InvalidParameterValue", tooLong));
    const big = await publishOne({ event_data: '"'.repeat(130_000), ordering_key: "k" });
    reknock.standIns.customers.errors.clear();
    expect((await tenant.get(path)).body).toMatchObject({
      status: "ACTIVE",
      failing_since: null,
      last_error: null,
    });
    await publishOne({ event_id: "next", ordering_key: "k" });
    await reknock.advance(HOUR);
    expect((await tenant.webhook(big)).status).toBe("failed");
    expect(await tenant.attempts(big)).toMatchObject([{ error_code: "too_large" }]);
    expect(events().at(-1).headers["webhook-id"]).toBe("next");
  },
);

test("a bus that does not exist is a failure, although PutEvents would answer 200", async () => {
  const { reknock, tenant, subscribe, publishOne } = await startDestination("eventbridge");
  const missing = await subscribe({ target_arn: BUS.replace("webhooks", "missing"), event_types: ["none"] });
  expect(missing).toMatchObject({ status: "PENDING", last_error_code: "target_missing" });
  await subscribe();
  await publishOne({ event_data: { cents: 5 } });
  expect((await apiAt(reknock.standInsUrl).get("/arrivals")).body.data.at(-1)).toMatchObject({
    target_arn: BUS,
    source: "reknock",
    "detail-type": "payment.settled",
    detail: { json: { event_data: { cents: 5 } } },
  });
  reknock.standIns.customers.deleted.add(BUS);
  await reknock.advance(30 * SECOND);
  expect(await tenant.attempts(await publishOne())).toMatchObject([{ error_code: "target_missing" }]);
});

test("a FIFO queue groups by ordering key, drops a repeated attempt, and takes a replay", async () => {
  const { reknock, tenant, subscribe, publishOne, events } = await startDestination("sqs", `${QUEUE}.fifo`);
  await subscribe({ retry_policy: [1] });
  reknock.aws.intercept = async ({ service }, send) => {
    const answer = await send();
    if (service === "target") throw new Error("The answer was lost");
    return answer;
  };
  const first = await publishOne({ ordering_key: "pay_81" });
  reknock.aws.intercept = (_call, send) => send();
  await reknock.advance(2 * SECOND);
  expect([(await tenant.attempts(first)).length, events().length]).toEqual([2, 1]);

  await tenant.post(`/v1/webhooks/${first.webhook_key}/replay`);
  await publishOne({ ordering_key: "conta do João" });
  const unkeyed = await publishOne();
  expect(events().map(({ group }) => group)).toEqual([
    "pay_81",
    "pay_81",
    expect.stringMatching(/^[0-9a-f]{64}$/),
    unkeyed.webhook_key,
  ]);
});

test("a target that does not answer fails at the subscription's timeout", async () => {
  const { reknock, tenant, subscribe, publishOne } = await startDestination("sqs");
  await subscribe({ timeout_seconds: 1, verify: false });
  reknock.aws.intercept = ({ service }, send) =>
    service === "target" ? new Promise(() => undefined) : send();
  expect(await tenant.attempts(await publishOne())).toMatchObject([{ error_code: "target_unavailable" }]);
});

test("a new target must prove itself, and the log keeps where each attempt went, for a read-only link too", async () => {
  const { reknock, tenant, subscribe, publishOne } = await startDestination("sqs");
  const { path } = await subscribe();
  const { webhook_key } = await publishOne();
  const { body } = await tenant.patch(path, { target_arn: ` ${QUEUE.replace("webhooks", "denied")}\n` });
  expect(body).toMatchObject({ status: "PENDING", last_error_code: "target_denied" });
  const { token } = (await reknock.admin.post("/v1/support-tokens")).body;
  const attempts = await reknock.admin.get(`/v1/webhooks/${webhook_key}/attempts?tenant_key=acme`, { token });
  expect(attempts.body.data).toMatchObject([{ url: QUEUE }]);
});
