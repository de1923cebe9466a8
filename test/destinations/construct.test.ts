import { runSimulation } from "@cloud-copilot/iam-simulate";
import { Role, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import { expect, test } from "vitest";
import { allows } from "../infra/support/iam.ts";
import { ACCOUNT } from "../infra/support/resolve.ts";
import { synth } from "../infra/support/synth.ts";
import { QUEUE, ROLE } from "./support.ts";

const usual = synth();
const stack = synth(
  { awsDestinations: true, fifoIngest: true, alarmEmail: "ops@example.com" },
  {
    validate: true,
    extend: (reknock, scope) =>
      reknock.grantPublish(
        new Role(scope, "Ledger", { assumedBy: new ServicePrincipal("ecs-tasks.amazonaws.com") }),
      ),
  },
);
const sender = stack.one("IAM::Role", "Sender");
const whoMay = (...request) =>
  Object.keys(stack.functions).filter((name) => allows(stack.functions[name].statements, ...request));

async function mayAssume(principal, roleArn, trust) {
  const accountId = roleArn.split(":")[4];
  const simulation = {
    identityPolicies: [
      { name: "own", policy: { Version: "2012-10-17", Statement: stack.statementsOf(principal) } },
    ],
    serviceControlPolicies: [],
    resourceControlPolicies: [],
    resourcePolicy: { Version: "2012-10-17", Statement: trust },
    request: {
      principal,
      action: "sts:AssumeRole",
      resource: { resource: roleArn, accountId },
      contextVariables: { "aws:ResourceAccount": accountId, "aws:PrincipalArn": principal },
    },
  };
  return (await runSimulation(simulation, {})).overallResult === "Allowed";
}
const trusting = (AWS) => [{ Effect: "Allow", Principal: { AWS }, Action: "sts:AssumeRole" }];

test("both are off by default, and turning them on replaces nothing", () => {
  expect(JSON.stringify(usual.template)).not.toMatch(/Fifo|Sender|awsDestinations/);
  expect(stack.resources.map(({ id }) => id)).toEqual(
    expect.arrayContaining(usual.resources.map(({ id }) => id)),
  );
  expect(stack.one("SQS::Queue", "Ingest[0-9]")).toEqual(usual.one("SQS::Queue", "Ingest[0-9]"));
  expect(sender.id).toBe("WebhooksSenderRoleA99C24E9");
});

test("the functions that deliver can assume the sender's role, and neither a tenant's nor its queue", async () => {
  const trust = sender.Properties.AssumeRolePolicyDocument.Statement;
  for (const [name, { Properties }] of Object.entries(stack.functions))
    expect(await mayAssume(Properties.Role, sender.Arn, trust), name).toBe(name !== "sweeper");
  expect(trust[0].Condition.ArnEquals["aws:PrincipalArn"]).toHaveLength(3);
  expect([whoMay("sts:AssumeRole", ROLE), whoMay("sqs:SendMessage", QUEUE)]).toEqual([[], []]);
  expect(JSON.parse(stack.functions.worker.env.REKNOCK_SETTINGS).awsDestinations).toEqual({
    senderRoleArn: sender.Arn,
  });
});

test("the sender's role can only assume roles, and in its own account only one that names it", async () => {
  const own = `arn:aws:iam::${ACCOUNT}:role/cdk-deploy`;
  expect(stack.statementsOf(sender.Arn).map(({ Action }) => Action)).toEqual(["sts:AssumeRole"]);
  expect(await mayAssume(sender.Arn, ROLE, trusting(sender.Arn))).toBe(true);
  expect(await mayAssume(sender.Arn, own, trusting(`arn:aws:iam::${ACCOUNT}:root`))).toBe(false);
  expect(await mayAssume(sender.Arn, own, trusting(sender.Arn))).toBe(true);
});

test("the FIFO queue has FIFO dead letters, alarms, half of the ingest cap, and the publisher's grant", () => {
  const [queue, dead] = [
    stack.one("SQS::Queue", "QueuesFifo[0-9A-F]{8}$"),
    stack.one("SQS::Queue", "FifoDead"),
  ];
  expect(queue.Properties).toMatchObject({
    FifoQueue: true,
    RedrivePolicy: { deadLetterTargetArn: dead.Arn },
  });
  expect(queue.Properties.ContentBasedDeduplication).toBeUndefined();
  expect([dead.Properties.FifoQueue, whoMay("sqs:SendMessage", dead.Arn)]).toEqual([true, ["ingest"]]);
  expect(allows(stack.statementsOf(stack.one("IAM::Role", "Ledger").Arn), "sqs:SendMessage", queue.Arn)).toBe(
    true,
  );
  expect(stack.one("Lambda::EventSourceMapping", "Fifo").Properties).toMatchObject({
    ScalingConfig: { MaximumConcurrency: 100 },
    FunctionResponseTypes: ["ReportBatchItemFailures"],
  });
  expect(stack.one("CloudWatch::Alarm", "fifodead").Properties.Dimensions[0].Value).toBe(dead.id);
  expect(stack.one("CloudWatch::Alarm", "fifostalled").Properties.Dimensions[0].Value).toBe(queue.id);
});
