import { runSimulation } from "@cloud-copilot/iam-simulate";
import { Key } from "aws-cdk-lib/aws-kms";
import { Bucket } from "aws-cdk-lib/aws-s3";
import { expect, test } from "vitest";
import { STREAM_FILTERS } from "../../functions/store/stream-filters.ts";
import { alarmsAfter, metricId } from "./support/cloudwatch.ts";
import { allows, simulationOf } from "./support/iam.ts";
import { synth } from "./support/synth.ts";

const off = synth({ archive: false });
const stack = synth({ archive: true, alarmEmail: "ops@example.com" }, { validate: true });
const { archiver } = stack.functions;
const table = stack.one("DynamoDB::Table");
const bucket = stack.one("S3::Bucket");
const NEW_KEY = { "s3:if-none-match": "*" };
const FILE = "day=2026-05-05/shard-1.jsonl.gz";
const whoMay = (...request) =>
  Object.keys(stack.functions).filter((name) => allows(stack.functions[name].statements, ...request));
const sourceOf = (synthesised) => synthesised.one("Lambda::EventSourceMapping", "Archive").Properties;

test("off, there is no trace of it; on, the other functions stay as they are and nothing is replaced", () => {
  expect(JSON.stringify(off.template)).not.toMatch(/archive|StreamSpecification|S3::Bucket/i);
  for (const [name, lambda] of Object.entries(off.functions)) expect(stack.functions[name]).toEqual(lambda);
  expect(stack.resources.map(({ id }) => id)).toEqual(
    expect.arrayContaining(off.resources.map(({ id }) => id)),
  );
  expect(stack.warnings).toEqual([]);
});

test("the bucket is private, takes only TLS, and outlives the stack with its policy", () => {
  expect(bucket.id).toBe("WebhooksArchiveBucketF7F58BF6");
  expect(Object.values(bucket.Properties.PublicAccessBlockConfiguration)).toEqual([true, true, true, true]);
  const policy = stack.one("S3::BucketPolicy");
  expect(policy.Properties.PolicyDocument.Statement).toMatchObject([
    { Effect: "Deny", Action: "s3:*", Condition: { Bool: { "aws:SecureTransport": "false" } } },
  ]);
  for (const resource of [bucket, policy])
    expect(resource).toMatchObject({ DeletionPolicy: "RetainExceptOnCreate", UpdateReplacePolicy: "Retain" });
  expect(JSON.parse(archiver.env.REKNOCK_ARCHIVE)).toEqual({
    bucket: bucket.Ref,
    prefix: "webhooks/",
    payloads: false,
  });
  expect(stack.outputs).toContainEqual({ Value: bucket.Ref });
});

test("Lambda reads the whole stream, names each batch's shard, and never gives a batch up", () => {
  expect(table.Properties.StreamSpecification).toEqual({ StreamViewType: "NEW_AND_OLD_IMAGES" });
  expect(sourceOf(stack)).toEqual({
    EventSourceArn: table.StreamArn,
    FunctionName: archiver.Ref,
    StartingPosition: "TRIM_HORIZON",
    BatchSize: 10_000,
    MaximumBatchingWindowInSeconds: 300,
    TumblingWindowInSeconds: 300,
    FilterCriteria: { Filters: STREAM_FILTERS.map((filter) => ({ Pattern: JSON.stringify(filter) })) },
  });
  expect(stack.one("Events::Rule", "Heartbeat").Properties).toMatchObject({
    ScheduleExpression: "rate(5 minutes)",
    Targets: [{ Arn: archiver.Arn, Input: '{"heartbeat":true}' }],
  });
});

test("only the archiver reads the stream or adds a file, and nobody may replace or delete one", () => {
  const file = `${bucket.Arn}/webhooks/${FILE}`;
  expect(whoMay("dynamodb:GetRecords", table.StreamArn)).toEqual(["archiver"]);
  expect(whoMay("s3:PutObject", file, NEW_KEY)).toEqual(["archiver"]);
  expect(whoMay("s3:PutObject", file)).toEqual([]);
  expect(whoMay("s3:DeleteObject", file)).toEqual([]);
  expect(whoMay("s3:ListBucket", bucket.Arn)).toEqual([]);
  for (const action of ["s3:PutObject", "s3:GetObject"])
    expect(whoMay(action, `${bucket.Arn}/other/${FILE}`, NEW_KEY)).toEqual([]);
});

test("the archiver changes no item but its own, and has no secret or queue", async () => {
  const may = async (...request) =>
    (await runSimulation(simulationOf(archiver.statements, ...request), {})).overallResult === "Allowed";
  const inPartition = (pk) => ({ "dynamodb:LeadingKeys": [pk] });
  expect(await may("s3:PutObject", `${bucket.Arn}/webhooks/${FILE}`, NEW_KEY)).toBe(true);
  expect(await may("dynamodb:PutItem", table.Arn, inPartition("archive"))).toBe(true);
  expect(await may("dynamodb:PutItem", table.Arn, inPartition("T#acme"))).toBe(false);
  for (const action of ["UpdateItem", "DeleteItem", "BatchWriteItem", "Scan"])
    expect(await may(`dynamodb:${action}`, table.Arn, inPartition("archive"))).toBe(false);
  expect(JSON.stringify(archiver.statements)).not.toMatch(/secretsmanager|sqs|scheduler/);
});

test.for([
  ["is idle, with a heartbeat in every other period", [310_000, undefined, 600_000, undefined], false],
  ["has failed for 20 minutes", [600_000, 900_000, 1_200_000, 1_500_000], false],
  ["keeps failing, crashing or falling behind", [1_200_000, 1_500_000, 1_800_000, 2_100_000], true],
  ["is not called at all", [undefined, undefined, undefined, undefined], true],
])("the alarm, when the archiver %s", ([, ages, fires]) => {
  const age = metricId("AWS/Lambda", "IteratorAge", { FunctionName: archiver.Ref });
  const periods = ages.map((ms) => ({ [age]: ms }));
  expect(alarmsAfter(stack, periods).includes("archive-stalled")).toBe(fires);
});

test("the dashboard shows the lag", () => {
  expect(stack.one("CloudWatch::Dashboard").Properties.DashboardBody).toContain('"IteratorAge"');
});

test("a bucket of the user's own, its key and an adopted table's stream take the place of new ones", () => {
  const tableStreamArn =
    "arn:aws:dynamodb:us-east-1:111122223333:table/restored/stream/2026-05-05T13:00:00.000";
  const keyArn = "arn:aws:kms:us-east-1:111122223333:key/theirs";
  const own = synth(
    (scope) => ({
      adopt: {
        tableName: "restored",
        encryptionKeySecretArn: "arn:aws:secretsmanager:us-east-1:111122223333:secret:old-AbCdEf",
        tableStreamArn,
      },
      archive: {
        bucket: Bucket.fromBucketAttributes(scope, "Audit", {
          bucketName: "audit",
          encryptionKey: Key.fromKeyArn(scope, "Key", keyArn),
        }),
        prefix: " /payments/hooks ",
        payloads: true,
      },
    }),
    { validate: true },
  );
  const { env, statements } = own.functions.archiver;
  expect([own.all("S3::Bucket"), own.all("S3::BucketPolicy")]).toEqual([[], []]);
  expect(JSON.parse(env.REKNOCK_ARCHIVE)).toEqual({
    bucket: "audit",
    prefix: "payments/hooks/",
    payloads: true,
  });
  expect(sourceOf(own).EventSourceArn).toBe(tableStreamArn);
  expect(allows(statements, "s3:PutObject", `arn:aws:s3:::audit/payments/hooks/${FILE}`, NEW_KEY)).toBe(true);
  expect(statements).toContainEqual({
    Effect: "Allow",
    Action: ["kms:Decrypt", "kms:GenerateDataKey"],
    Resource: keyArn,
  });
});

test("kmsKey encrypts a new bucket, and a disposable stack takes its bucket with it", () => {
  const trial = synth(
    (scope) => ({
      archive: true,
      disposable: true,
      kmsKey: new Key(scope, "Key", { enableKeyRotation: true }),
    }),
    { validate: true },
  );
  const { Properties, DeletionPolicy } = trial.one("S3::Bucket");
  expect(Properties.BucketEncryption.ServerSideEncryptionConfiguration).toEqual([
    {
      BucketKeyEnabled: true,
      ServerSideEncryptionByDefault: { SSEAlgorithm: "aws:kms", KMSMasterKeyID: trial.one("KMS::Key").Arn },
    },
  ]);
  expect(DeletionPolicy).toBe("Delete");
  expect(trial.resources.map(({ Type }) => Type)).toContain("Custom::S3AutoDeleteObjects");
});
