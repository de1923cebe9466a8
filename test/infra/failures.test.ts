import { expect, test } from "vitest";
import { STACK } from "../../bench/cost/fixed.ts";
import { MINUTE, startScene } from "../support/reknock.ts";
import { alarmsAfter, metricId } from "./support/cloudwatch.ts";
import { synth } from "./support/synth.ts";

// For each way to fail, the alarm that fires within 15 minutes. AWS's metrics are written out as its
// documentation describes them; Reknock's own come from running the handlers.

const stack = synth();
const own = (name) => metricId("Reknock", name, { Instance: stack.functions.api.env.REKNOCK_INSTANCE });
const lambda = (name, metric) => metricId("AWS/Lambda", metric, { FunctionName: stack.functions[name].Ref });
const queue = (name, metric) =>
  metricId("AWS/SQS", metric, { QueueName: stack.one("SQS::Queue", `${name}[0-9A-F]{8}$`).QueueName });
const API_5XX = metricId("AWS/ApiGateway", "5xx", { ApiId: stack.one("ApiGatewayV2::Api").Ref });
const OVERDUE = own("OldestOverdueSeconds");
const DEPTH = "ApproximateNumberOfMessagesVisible";
const AGE = "ApproximateAgeOfOldestMessage";
const HEALTHY = { [OVERDUE]: 0 };

test.for([
  ["nothing is wrong", {}, []],
  ["the API crashes or times out", { [lambda("api", "Errors")]: 5, [API_5XX]: 5 }, ["api-5xx"]],
  ["API Gateway may not invoke the API", { [API_5XX]: 5 }, ["api-5xx"]],
  ["the API is throttled", { [lambda("api", "Throttles")]: 1, [API_5XX]: 1 }, ["throttles"]],
  [
    "the worker crashes or times out",
    { [lambda("worker", "Errors")]: 5, [queue("TimerDeadLetters", DEPTH)]: 1 },
    ["timer-dead-letters"],
  ],
  ["the worker is throttled", { [lambda("worker", "Throttles")]: 1 }, ["throttles"]],
  // A message that has been received three times is left out of the queue's age.
  [
    "ingest crashes or times out",
    { [lambda("ingest", "Errors")]: 1, [queue("Ingest", AGE)]: 0 },
    ["ingest-crashes"],
  ],
  ["ingest is throttled", { [lambda("ingest", "Throttles")]: 1, [queue("Ingest", AGE)]: 0 }, ["throttles"]],
  ["the ingest queue is not read, or too slowly", { [queue("Ingest", AGE)]: 900 }, ["ingest-stalled"]],
  [
    "a message is refused, or a rule cannot send it",
    { [queue("IngestDeadLetters", DEPTH)]: 1 },
    ["ingest-dead-letters"],
  ],
  [
    "the sweeper crashes, is throttled or is not invoked, or no log arrives",
    { [OVERDUE]: undefined },
    ["sweeper-stopped"],
  ],
])("%s", ([, datapoints, expected]) => {
  expect(alarmsAfter(stack, Array(3).fill({ ...HEALTHY, ...datapoints }))).toEqual(expected);
});

test("one crash, throttle, fault or lost timer wakes nobody", () => {
  const blip = {
    [lambda("ingest", "Errors")]: 1,
    [lambda("api", "Throttles")]: 1,
    [own("Faults")]: 1,
    [OVERDUE]: 299,
  };
  expect(alarmsAfter(stack, [HEALTHY, HEALTHY, blip])).toEqual([]);
});

/** Three periods, each with one event through the ingest queue, whose first attempt fails, and one sweep. */
async function alarmsWhen(harm) {
  const { reknock, tenant } = await startScene({
    answer: ({ attempt }) => (attempt === 1 ? 500 : 200),
    subscription: { retry_policy: [10] },
  });
  const periods = [];
  harm(reknock);
  for (let period = 0; period < 3; period++) {
    reknock.logs.length = 0;
    reknock.standIns.queues.ingest.send(JSON.stringify(tenant.eventOf()));
    await reknock.advance(5 * MINUTE);
    await reknock.sweep().catch(() => undefined);
    const datapoints = {};
    for (const line of reknock.logs) {
      for (const { Name } of line._aws?.CloudWatchMetrics[0].Metrics ?? [])
        datapoints[own(Name)] = (datapoints[own(Name)] ?? 0) + line[Name];
    }
    periods.push(datapoints);
  }
  return alarmsAfter(stack, periods);
}

const breaking = (matches) => (reknock) => reknock.aws.breakWhen(matches);
const isTimer = ({ input }) => input.Entries !== undefined;

/** The SDK's second try always succeeds. */
function throttlingOnce({ aws }) {
  const tried = new Set();
  const body = Buffer.from('{"__type":"ThrottlingException"}');
  aws.intercept = (call, send) => {
    const name = JSON.stringify(call.input);
    if (call.operation !== "PutItem" || tried.has(name)) return send();
    tried.add(name);
    return { response: { statusCode: 400, headers: {}, body } };
  };
}

function losingTimers({ standIns }) {
  for (const name of ["timers", "bulk"]) standIns.queues[name].send = () => ({ id: "lost" });
}

test.for([
  ["nothing fails", () => undefined, []],
  [
    "the table is unreachable",
    breaking(({ service }) => service === "dynamodb"),
    ["sweeper-stopped", "faults"],
  ],
  ["the table takes no writes", breaking(({ operation }) => operation === "PutItem"), ["faults"]],
  ["the table throttles, and no caller notices", throttlingOnce, ["faults"]],
  ["no secret can be read", breaking(({ service }) => service === "secretsmanager"), ["faults"]],
  ["no timer can be sent", breaking(isTimer), ["faults"]],
  ["timers are sent, and never reach the worker", losingTimers, ["overdue-webhooks"]],
])("with the handlers running: %s", async ([, harm, expected]) => {
  const fired = await alarmsWhen(harm);
  expect(fired).toEqual(expect.arrayContaining(expected));
  expect(fired.length > 0).toBe(expected.length > 0);
});

test("the alarms are billed for as many metrics as the fixed costs allow for", () => {
  const billed = stack
    .all("CloudWatch::Alarm")
    .flatMap(({ Properties }) => Properties.Metrics?.filter(({ MetricStat }) => MetricStat) ?? Properties);
  expect(billed).toHaveLength(STACK.alarmMetrics);
});
