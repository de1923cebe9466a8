import { runSimulation } from "@cloud-copilot/iam-simulate";
import { Vpc } from "aws-cdk-lib/aws-ec2";
import { Key } from "aws-cdk-lib/aws-kms";
import { expect, inject, test } from "vitest";
import { watchAwsCalls } from "../support/aws-calls.ts";
import { allows, simulationOf } from "./support/iam.ts";
import { ACCOUNT, REGION } from "./support/resolve.ts";
import { synth } from "./support/synth.ts";

// That the roles allow enough is checked by every test that runs the handlers: see support/aws-calls.ts.

const stack = synth();
const { api, sweeper } = stack.functions;
const table = stack.one("DynamoDB::Table").Arn;
const whoMay = (...request) =>
  Object.keys(stack.functions).filter((name) => allows(stack.functions[name].statements, ...request));

test("the suite is checked against the roles as they are synthesised now", () => {
  expect(inject("deployedFunctions").worker.statements).toEqual(stack.functions.worker.statements);
});

test("a call that its function's role does not allow fails the test that made it", async () => {
  const aws = watchAwsCalls();
  aws.intercept = async () => undefined;
  const query = (from, IndexName) =>
    aws.clientConfig(from, "dynamodb").requestHandler.handle({
      headers: { "x-amz-target": "DynamoDB_20120810.Query" },
      body: JSON.stringify({ TableName: "any", IndexName }),
    });
  await query("sweeper", "due");
  await query("sweeper", "state");
  await expect(aws.close()).rejects.toThrow(/:\nsweeper: dynamodb:Query on \S+\/index\/state$/);
});

test("each secret, and each way to destroy data, is open only to the functions that need it", () => {
  const read = "secretsmanager:GetSecretValue";
  expect(whoMay(read, api.env.REKNOCK_ADMIN_TOKEN_SECRET)).toEqual(["api"]);
  expect(whoMay(read, api.env.REKNOCK_ENCRYPTION_KEY_SECRET)).toEqual(["api", "worker", "ingest"]);
  expect(whoMay("dynamodb:DeleteItem", table)).toEqual(["api", "worker"]);
  expect(whoMay("dynamodb:PutItem", table)).not.toContain("sweeper");
  expect(whoMay("dynamodb:Scan", table)).toEqual([]);
  expect(whoMay("sqs:SendMessage", stack.one("SQS::Queue", "Ingest[0-9]").Arn)).toEqual([]);
});

test("no role has a managed policy or a wildcard action, and only schedules and log streams go by pattern", () => {
  for (const role of stack.all("IAM::Role")) {
    expect(role.Properties.ManagedPolicyArns).toBeUndefined();
    for (const { Action, Resource } of stack.statementsOf(role.Arn)) {
      expect(String(Action)).not.toContain("*");
      const patterns = [Resource].flat().filter((arn) => arn.includes("*"));
      for (const arn of patterns) expect(arn).toMatch(/:schedule\/[\w-]+\/\*$|:log-group:\w+:\*$/);
    }
  }
});

test("Scheduler's role serves only this instance's group, can send both kinds of timer, and goes to no other service", () => {
  const { env } = sweeper;
  const role = stack.one("IAM::Role", "Scheduler");
  expect(role.Arn).toBe(env.REKNOCK_SCHEDULER_ROLE_ARN);
  expect(role.Properties.AssumeRolePolicyDocument.Statement).toMatchObject([
    {
      Principal: { Service: "scheduler.amazonaws.com" },
      Condition: { StringEquals: { "aws:SourceArn": stack.one("Scheduler::ScheduleGroup").Arn } },
    },
  ]);
  const queues = stack.all("SQS::Queue").map(({ Arn }) => Arn);
  expect(queues.filter((arn) => allows(stack.statementsOf(role.Arn), "sqs:SendMessage", arn))).toEqual([
    env.REKNOCK_TIMERS_QUEUE_ARN,
    env.REKNOCK_BULK_QUEUE_ARN,
  ]);
  expect(whoMay("iam:PassRole", role.Arn, { "iam:PassedToService": "ec2.amazonaws.com" })).toEqual([]);
});

test("every function may write its logs, which carry its metrics", () => {
  const stream = stack.one("Logs::LogGroup").Arn.replace("*", "log-stream:any");
  expect(whoMay("logs:CreateLogStream", stream)).toHaveLength(4);
  expect(whoMay("logs:PutLogEvents", stream)).toHaveLength(4);
});

test("every action granted exists, and takes the resource and conditions that it is granted with", async () => {
  const keyed = synth((scope) => ({ kmsKey: new Key(scope, "Key") }));
  const key = {
    Effect: "Allow",
    Principal: { AWS: `arn:aws:iam::${ACCOUNT}:root` },
    Action: "kms:*",
    Resource: "*",
  };
  const grants = keyed.all("IAM::Role").flatMap(({ Arn }) => keyed.statementsOf(Arn));
  expect(grants.length).toBeGreaterThan(20);
  for (const grant of grants) {
    for (const action of [grant.Action].flat()) {
      for (const pattern of [grant.Resource].flat()) {
        const resource = pattern.replace(/:\*$/, ":log-stream:any").replace("*", "any");
        const simulation = simulationOf([grant], action, resource, grant.Condition?.StringEquals);
        if (action.startsWith("kms:"))
          simulation.resourcePolicy = { Version: "2012-10-17", Statement: [key] };
        const { errors, overallResult } = await runSimulation(simulation, {});
        expect(errors ?? overallResult, `${action} on ${resource}`).toBe("Allowed");
      }
    }
  }
});

test("in a VPC, Lambda may manage network interfaces and the functions' own code may not", () => {
  const { statements } = synth((scope) => ({ vpc: new Vpc(scope, "Vpc") })).functions.worker;
  const request = ["ec2:DeleteNetworkInterface", `arn:aws:ec2:${REGION}:${ACCOUNT}:network-interface/eni-1`];
  expect(allows(statements, ...request)).toBe(true);
  expect(allows(statements, ...request, { "lambda:SourceFunctionArn": api.Arn })).toBe(false);
});
