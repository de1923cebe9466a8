import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { INFO_OUTPUT_DESCRIPTION } from "../../infra/deployment-info.ts";
import { listen } from "../../local/listen.ts";
import { Queue } from "../../local/stand-ins/queue.ts";
import { answerSqs } from "../../local/stand-ins/sqs.ts";
import { cliWith } from "./support.ts";

const json = (value, status = 200, headers = {}) => ({ status, headers, body: JSON.stringify(value) });
const refusal = (type, status) => json({ __type: type, message: type }, status, { "x-amzn-errortype": type });

function stackXml({ name, instances, createdAt = 0, updatedAt = undefined }) {
  const outputs = [
    ["Something else", "x"],
    ...instances.map((info) => [INFO_OUTPUT_DESCRIPTION, JSON.stringify(info)]),
  ]
    .map(
      ([what, value]) =>
        `<member><Description>${what}</Description><OutputValue>${value}</OutputValue></member>`,
    )
    .join("");
  const created = new Date(createdAt).toISOString();
  const updated = updatedAt ? `<LastUpdatedTime>${new Date(updatedAt).toISOString()}</LastUpdatedTime>` : "";
  return `<member><StackName>${name}</StackName><CreationTime>${created}</CreationTime>${updated}<Outputs>${outputs}</Outputs></member>`;
}

/** One stack to a page, so that finding any but the first takes pagination. */
function describeStacks(stacks, form) {
  const named = stacks.filter(({ name }) => name === (form.get("StackName") ?? name));
  if (form.has("StackName") && named.length === 0) {
    const error = `<Code>ValidationError</Code><Message>Stack with id ${form.get("StackName")} does not exist</Message>`;
    return { status: 400, body: `<ErrorResponse><Error>${error}</Error></ErrorResponse>` };
  }
  const page = Number(form.get("NextToken"));
  const next = page + 1 < named.length ? `<NextToken>${page + 1}</NextToken>` : "";
  const result = `<Stacks>${named
    .slice(page, page + 1)
    .map(stackXml)
    .join("")}</Stacks>${next}`;
  return {
    status: 200,
    body: `<DescribeStacksResponse><DescribeStacksResult>${result}</DescribeStacksResult></DescribeStacksResponse>`,
  };
}

/** A loopback AWS account in which the test's Reknock is the stack `Webhooks`. Its fields may be changed. */
export async function startAccount(reknock) {
  const { queues, fifo } = reknock.standIns;
  const timerDeadLetters = new Queue("timer-dead-letters", reknock.clock);
  const everyQueue = { ...queues, timerDeadLetters };
  const info = {
    instance: "live",
    url: reknock.url,
    adminTokenSecretArn: reknock.env.REKNOCK_ADMIN_TOKEN_SECRET,
    tableName: reknock.env.REKNOCK_TABLE,
    scheduleGroup: reknock.env.REKNOCK_SCHEDULE_GROUP,
    scheduleTarget: { Arn: queues.timers.arn, RoleArn: reknock.env.REKNOCK_SCHEDULER_ROLE_ARN },
    queueUrls: Object.fromEntries(Object.entries(everyQueue).map(([name, { url }]) => [name, url])),
    queueConcurrency: 700,
    functionNames: { sweeper: "sweeper" },
  };
  const account = {
    info,
    queues: everyQueue,
    stacks: [
      { name: "Other", instances: [] },
      { name: "Webhooks", instances: [info] },
    ],
    schedules: new Map(),
    sweeps: [{ Timestamp: Date.now() / 1000, Maximum: 0 }],
    concurrency: 1000,
    /** Names of the operations that were called, and of those that are refused. */
    operations: [],
    denied: [],
    afterEach: async (_operation) => undefined,
  };

  // The worker's schedules are kept here, where the CLI can see them.
  reknock.aws.intercept = (call, send) => {
    if (call.operation !== "CreateSchedule") return send();
    account.schedules.set(call.path.split("/").at(-1), call.input);
    return send();
  };

  async function answer(operation, request, body) {
    const schedule = new URL(request.url, "http://aws").pathname.split("/").at(-1);
    switch (operation) {
      case "DescribeStacks":
        return describeStacks(account.stacks, new URLSearchParams(body));
      case "GetSecretValue":
        return json(reknock.standIns.secrets.get(JSON.parse(body)));
      case "GetMetricStatistics":
        return json({
          Datapoints: JSON.parse(body).Dimensions[0].Value === info.instance ? account.sweeps : [],
        });
      case "GetAccountSettings":
        return json({ AccountLimit: { UnreservedConcurrentExecutions: account.concurrency } });
      case "Invoke":
        return json(await reknock.functions.sweeper(JSON.parse(body)));
      case "GET schedule":
        return account.schedules.has(schedule)
          ? json(account.schedules.get(schedule))
          : refusal("ResourceNotFoundException", 404);
      case "DELETE schedule":
        return account.schedules.delete(schedule) ? json({}) : refusal("ResourceNotFoundException", 404);
      case "POST schedule": {
        const { Target } = JSON.parse(body);
        Object.values(queues)
          .find(({ arn }) => arn === Target.Arn)
          .send(Target.Input);
        return json({ ScheduleArn: schedule });
      }
      default:
        return json(
          answerSqs(
            Object.values({ ...everyQueue, fifo: fifo.ingest, fifoDead: fifo.deadLetters }),
            operation,
            JSON.parse(body),
          ),
        );
    }
  }

  function operationOf({ url, method, headers }) {
    if (url.startsWith("/schedules/")) return `${method} schedule`;
    if (url.includes("/account-settings")) return "GetAccountSettings";
    if (url.endsWith("/invocations")) return "Invoke";
    return headers["x-amz-target"]?.split(".")[1] ?? "DescribeStacks";
  }

  const server = await listen(
    createServer(async (request, response) => {
      const operation = operationOf(request);
      const sent = await text(request);
      account.operations.push(operation);
      const { status, headers, body } = account.denied.includes(operation)
        ? refusal("AccessDeniedException", 403)
        : await answer(operation, request, sent);
      await account.afterEach(operation);
      response.writeHead(status, headers).end(body);
    }),
  );
  onTestFinished(server.close);
  const env = {
    AWS_ENDPOINT_URL: server.url,
    AWS_ENDPOINT_URL_DYNAMODB: reknock.storage.dynamodbEndpoint,
    AWS_ACCESS_KEY_ID: "local",
  };
  return Object.assign(account, { cli: cliWith(env) });
}
