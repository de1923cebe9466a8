import { expect, test } from "vitest";
import { Dice } from "../simulation/world/dice.ts";
import { MINUTE, startScene } from "../support/reknock.ts";

function refusal(statusCode, type) {
  const body = Buffer.from(JSON.stringify({ __type: type, message: "no" }));
  return { response: { statusCode, headers: { "x-amzn-errortype": type }, body } };
}

const isPut = ({ operation }) => operation === "PutItem";

test.for([
  [400, "ValidationException", 500],
  [400, "AccessDeniedException", 500],
  [400, "ResourceNotFoundException", 500],
  [413, "Unknown", 500],
  [400, "ProvisionedThroughputExceededException", 503],
  [400, "ThrottlingException", 503],
  [500, "InternalServerError", 503],
  [503, "Unknown", 503],
])("DynamoDB's %d %s is a %d, for one event and for a whole batch", async ([status, type, expected]) => {
  const { reknock, tenant } = await startScene();
  reknock.aws.intercept = (call, send) => (isPut(call) ? refusal(status, type) : send());
  const answers = await Promise.all([
    reknock.admin.post("/v1/events", tenant.eventOf()),
    reknock.admin.post("/v1/events/batch", { events: [tenant.eventOf()] }),
  ]);
  expect(answers.map((answer) => answer.status)).toEqual([expected, expected]);
  expect(reknock.logs.find(({ log }) => log === "fault").error).toContain(`PutItem failed: ${type}`);
});

test("a secret that may not be read, or that has no key, is a 500", async () => {
  const { reknock, tenant, receiver } = await startScene();
  const create = async () => (await tenant.post("/v1/webhook-subscriptions", { url: receiver.url })).status;
  await reknock.advance(61 * MINUTE);
  reknock.aws.intercept = (call, send) =>
    call.service === "secretsmanager" ? refusal(400, "AccessDeniedException") : send();
  expect(await create()).toBe(500);
  reknock.aws.intercept = (_call, send) => send();
  reknock.standIns.secrets.put(reknock.env.REKNOCK_ENCRYPTION_KEY_SECRET, " ");
  expect(await create()).toBe(500);
});

const batchOf = (tenant) => ({
  events: Array.from({ length: 50 }, (_, index) => tenant.eventOf({ event_id: `e${index}` })),
});

test("a repeated batch writes only what is missing, so it gets through a table that takes few writes", async () => {
  const { reknock, tenant, receiver } = await startScene();
  const writesByTry = [];
  for (let status = 503; status === 503 && writesByTry.length < 10; ) {
    const items = new Set();
    reknock.aws.intercept = (call, send) => {
      if (!isPut(call) || call.input.Item.status?.S === "sent") return send();
      const name = `${call.input.Item.pk.S} ${call.input.Item.sk.S}`;
      return [...items.add(name)].indexOf(name) < 30 ? send() : refusal(500, "InternalServerError");
    };
    ({ status } = await reknock.admin.post("/v1/events/batch", batchOf(tenant)));
    writesByTry.push(items.size);
  }
  expect(writesByTry).toHaveLength(4);
  expect(writesByTry).toEqual([...new Set(writesByTry)].sort((a, b) => b - a));
  expect(receiver.events).toHaveLength(50);

  await reknock.advance(2 * MINUTE);
  reknock.aws.intercept = (_call, send) => send();
  reknock.aws.reset();
  await tenant.publish({ event_id: "later" });
  expect(JSON.stringify(reknock.aws.calls.filter((call) => !isPut(call)))).not.toContain("later");
});

test("with 10% of calls throttled and 10% of answers lost, a batch of 50 gets through in a few repeats", async () => {
  const { reknock, tenant, receiver } = await startScene();
  const dice = new Dice(1);
  reknock.aws.intercept = async (call, send) => {
    if (call.service !== "dynamodb") return send();
    if (dice.chance(0.1)) return refusal(400, "ThrottlingException");
    const answer = await send();
    if (!dice.chance(0.1)) return answer;
    answer.response.body.resume();
    throw Object.assign(new Error("socket hang up"), { code: "ECONNRESET" });
  };
  const statuses = [];
  while (statuses.at(-1) !== 200 && statuses.length < 10)
    statuses.push((await reknock.admin.post("/v1/events/batch", batchOf(tenant))).status);
  expect(statuses.at(-1)).toBe(200);

  reknock.aws.intercept = (_call, send) => send();
  await reknock.advance(5 * MINUTE);
  await reknock.sweep();
  expect(new Set(receiver.events.map(({ id }) => id)).size).toBe(50);
});
