import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readConfig } from "../../functions/config/config.ts";
import { TIMEOUT_SECONDS } from "../../functions/config/timeouts.ts";
import { INFO_OUTPUT_DESCRIPTION } from "../../infra/deployment-info.ts";
import { Reknock } from "../../infra/index.ts";
import { synth } from "./support/synth.ts";

const DAY_SECONDS = 86_400;
const stack = synth();
const queue = (name) => stack.one("SQS::Queue", `Queues${name}[0-9A-F]{8}$`);

test("API Gateway hands the function every path, so pages and their scripts need no route of their own", () => {
  expect(stack.one("ApiGatewayV2::Route").Properties).toMatchObject({
    RouteKey: "$default",
    AuthorizationType: "NONE",
  });
});

test("whatever holds data keeps its logical id, since a new id would deploy an empty replacement", () => {
  const holders = ["DynamoDB::Table", "SecretsManager::Secret", "SQS::Queue", "Logs::LogGroup"];
  const stateful = [...holders, "Scheduler::ScheduleGroup", "ApiGatewayV2::Api"].flatMap(stack.all);
  expect(stateful.map(({ id }) => id)).toEqual([
    "WebhooksStorageTable657FA185",
    "WebhooksStorageEncryptionKey1C7F245C",
    "WebhooksStorageAdminTokenD3BAA10E",
    "WebhooksQueuesTimerDeadLetters9EB263F4",
    "WebhooksQueuesTimers3094A031",
    "WebhooksQueuesBulkDBC6C2AD",
    "WebhooksQueuesIngestDeadLettersE203F83C",
    "WebhooksQueuesIngest9083A741",
    "WebhooksFunctionsLogsA351FD84",
    "WebhooksQueuesSchedulesB5866D43",
    "WebhooksApiA28DB082",
  ]);
});

test("the secrets keep their recipe, since a new one would generate new values", () => {
  for (const { Properties } of stack.all("SecretsManager::Secret")) {
    expect(Properties.GenerateSecretString).toEqual({ ExcludePunctuation: true, PasswordLength: 48 });
  }
});

test("the table, its encryption key, the ingest queues and the logs outlive the stack", () => {
  const retained = stack.resources.filter(
    ({ DeletionPolicy, UpdateReplacePolicy }) =>
      DeletionPolicy === "RetainExceptOnCreate" && UpdateReplacePolicy === "Retain",
  );
  expect(retained).toEqual([
    stack.one("DynamoDB::Table"),
    stack.one("SecretsManager::Secret", "EncryptionKey"),
    queue("IngestDeadLetters"),
    queue("Ingest"),
    stack.one("Logs::LogGroup"),
  ]);
  expect(stack.one("DynamoDB::Table").Properties).toMatchObject({
    DeletionProtectionEnabled: true,
    PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true },
    TimeToLiveSpecification: { Enabled: true },
    BillingMode: "PAY_PER_REQUEST",
  });
  expect(stack.one("DynamoDB::Table").Properties.WarmThroughput).toBeUndefined();
});

test("it fits an ordinary account's concurrency quota: nothing is reserved, and the queues leave 300 for the rest", () => {
  const sources = stack.all("Lambda::EventSourceMapping").map(({ Properties }) => Properties);
  expect(sources.map(({ ScalingConfig }) => ScalingConfig.MaximumConcurrency)).toEqual([300, 200, 200]);
  expect(JSON.stringify(stack.template)).not.toMatch(/ReservedConcurrent|ProvisionedConcurrency/);
});

test("each queue feeds its function at once, takes partial failures, and has a dead-letter queue", () => {
  const wiring = [
    ["Timers", "worker", "TimerDeadLetters"],
    ["Bulk", "worker", "TimerDeadLetters"],
    ["Ingest", "ingest", "IngestDeadLetters"],
  ];
  for (const [name, consumer, deadLetters] of wiring) {
    const { Arn, Properties } = queue(name);
    const source = stack
      .all("Lambda::EventSourceMapping")
      .find((each) => each.Properties.EventSourceArn === Arn);
    expect(source.Properties.FunctionName).toBe(stack.functions[consumer].Ref);
    expect(source.Properties.FunctionResponseTypes).toEqual(["ReportBatchItemFailures"]);
    expect(source.Properties.MaximumBatchingWindowInSeconds).toBeUndefined();
    expect(Properties.VisibilityTimeout).toBeGreaterThan(TIMEOUT_SECONDS[consumer]);
    expect(Properties.RedrivePolicy.deadLetterTargetArn).toBe(queue(deadLetters).Arn);
  }
});

test("the ingest queue keeps trying through two days of outage, and both its queues keep a message 14 days", () => {
  const [ingest, deadLetters] = [queue("Ingest").Properties, queue("IngestDeadLetters").Properties];
  expect(ingest.VisibilityTimeout * ingest.RedrivePolicy.maxReceiveCount).toBeGreaterThan(2 * DAY_SECONDS);
  expect(ingest.MessageRetentionPeriod).toBe(14 * DAY_SECONDS);
  expect(deadLetters.MessageRetentionPeriod).toBe(14 * DAY_SECONDS);
  expect(deadLetters.MaximumMessageSize - ingest.MaximumMessageSize).toBeGreaterThanOrEqual(1024);
});

test("each function runs its own bundle, with an environment that it can read and that allows only public URLs", () => {
  expect(Object.keys(stack.functions)).toEqual(Object.keys(TIMEOUT_SECONDS));
  for (const [name, lambda] of Object.entries(stack.functions)) {
    expect(lambda.Properties).toMatchObject({
      Runtime: "nodejs24.x",
      Architectures: ["arm64"],
      MemorySize: 512,
      Timeout: TIMEOUT_SECONDS[name],
      LoggingConfig: { LogFormat: "JSON", SystemLogLevel: "WARN", ApplicationLogLevel: "INFO" },
    });
    expect(stack.assetOf(lambda)).toMatch(new RegExp(`dist.functions.${name}$`));
    expect(existsSync(join(stack.assetOf(lambda), "index.mjs"))).toBe(true);
    expect(readConfig(lambda.env)).toMatchObject({ publicOnly: true, paused: false, retentionDays: 30 });
  }
  expect(stack.one("Logs::LogGroup").Properties.RetentionInDays).toBe(30);
});

test("Lambda's loop detection cannot cut a retry schedule short", () => {
  expect(stack.functions.worker.Properties.RecursiveLoop).toBe("Allow");
});

test("a rule runs the sweeper every 5 minutes", () => {
  expect(stack.one("Events::Rule").Properties).toMatchObject({
    ScheduleExpression: "rate(5 minutes)",
    State: "ENABLED",
    Targets: [{ Arn: stack.functions.sweeper.Arn }],
  });
});

test("an output tells the CLI where everything is", () => {
  const info = JSON.parse(
    stack.outputs.find(({ Description }) => Description === INFO_OUTPUT_DESCRIPTION).Value,
  );
  const { env } = stack.functions.api;
  expect(info).toEqual({
    instance: env.REKNOCK_INSTANCE,
    url: `${stack.one("ApiGatewayV2::Api").id}.ApiEndpoint`,
    adminTokenSecretArn: env.REKNOCK_ADMIN_TOKEN_SECRET,
    tableName: env.REKNOCK_TABLE,
    scheduleGroup: env.REKNOCK_SCHEDULE_GROUP,
    scheduleTarget: { Arn: env.REKNOCK_TIMERS_QUEUE_ARN, RoleArn: env.REKNOCK_SCHEDULER_ROLE_ARN },
    queueConcurrency: 700,
    queueUrls: {
      timers: env.REKNOCK_TIMERS_QUEUE_URL,
      bulk: env.REKNOCK_BULK_QUEUE_URL,
      timerDeadLetters: queue("TimerDeadLetters").Ref,
      ingest: queue("Ingest").Ref,
      ingestDeadLetters: env.REKNOCK_INGEST_DEAD_LETTER_QUEUE_URL,
    },
    functionNames: Object.fromEntries(Object.entries(stack.functions).map(([name, { Ref }]) => [name, Ref])),
  });
});

test("instances in one stack or in two share no name and no metric", () => {
  const { templates } = synth(
    {},
    {
      extend(_reknock, first, app) {
        new Reknock(first, "Second");
        new Reknock(new first.constructor(app, "Other"), "Webhooks");
      },
    },
  );
  const properties = Object.values(templates).flatMap(({ Resources }) =>
    Object.values(Resources).map(({ Type, Properties = {} }) => ({ Type, ...Properties })),
  );
  // An inline policy's name is its role's business, and a stage's its API's.
  const names = properties.flatMap(({ Type, ...rest }) =>
    Object.entries(rest)
      .filter(([key, value]) => /^(?!Policy|Stage|Metric).*Name$/.test(key) && typeof value === "string")
      .map(([, name]) => `${Type} ${name}`),
  );
  expect(names.length).toBeGreaterThan(30);
  expect(new Set(names).size).toBe(names.length);
  expect(
    new Set(properties.flatMap(({ Environment }) => Environment?.Variables.REKNOCK_INSTANCE ?? [])).size,
  ).toBe(3);
});
