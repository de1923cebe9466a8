import { runSimulation } from "@cloud-copilot/iam-simulate";
import { Stack } from "aws-cdk-lib";
import { ServicePrincipal } from "aws-cdk-lib/aws-iam";
import { Alias, Key } from "aws-cdk-lib/aws-kms";
import { CfnTopicPolicy, Topic } from "aws-cdk-lib/aws-sns";
import { expect, test } from "vitest";
import { simulationOf } from "./support/iam.ts";
import { ACCOUNT, resolveTemplate } from "./support/resolve.ts";
import { synth } from "./support/synth.ts";

const TOPIC_ARN = `arn:aws:sns:us-east-1:${ACCOUNT}:ops`;
const KEY_ARN = `arn:aws:kms:us-east-1:${ACCOUNT}:key/1`;
const alarmsOf = ({ all }) => all("CloudWatch::Alarm").map(({ Properties }) => Properties);

async function cloudWatchMay(resourcePolicy, action, resource, account) {
  const simulation = {
    ...simulationOf([], action, resource, { "aws:SourceAccount": account }),
    resourcePolicy,
  };
  simulation.request.principal = "cloudwatch.amazonaws.com";
  const { errors, overallResult } = await runSimulation({ ...simulation, identityPolicies: [] }, {});
  expect(errors).toBeUndefined();
  return overallResult === "Allowed";
}

function mayPublish({ one }, account = ACCOUNT) {
  const { PolicyDocument } = one("SNS::TopicPolicy").Properties;
  return cloudWatchMay(PolicyDocument, "sns:Publish", one("SNS::Topic").Ref, account);
}

async function mayEncrypt({ one }, account = ACCOUNT) {
  const { Properties, Arn } = one("KMS::Key");
  const may = (action) => cloudWatchMay(Properties.KeyPolicy, action, Arn, account);
  return (await may("kms:Decrypt")) && may("kms:GenerateDataKey");
}

test("with nowhere to send alarms, the synth warns", () => {
  expect(synth().warnings).toEqual([expect.stringContaining("Set alarmEmail or alarmTopic")]);
});

test("an e-mail address hears of every alarm, through a topic that CloudWatch may publish to", async () => {
  const mailed = synth({ alarmEmail: "ops@example.com" });
  const topic = mailed.one("SNS::Topic").Ref;
  expect(mailed.warnings).toEqual([]);
  expect(mailed.one("SNS::Subscription").Properties).toMatchObject({
    Endpoint: "ops@example.com",
    TopicArn: topic,
  });
  for (const { AlarmActions } of alarmsOf(mailed)) expect(AlarmActions).toEqual([topic]);
  expect(await mayPublish(mailed)).toBe(true);
});

test("endpoint alarms can go to a topic of their own, and a plain topic keeps SNS's default policy", () => {
  const split = synth((scope) => ({
    alarmTopic: new Topic(scope, "Pager"),
    endpointAlarmTopic: new Topic(scope, "Support"),
  }));
  for (const { AlarmName, AlarmActions } of alarmsOf(split)) {
    expect(AlarmActions).toEqual([
      split.one("SNS::Topic", AlarmName.includes("/endpoint/") ? "Support" : "Pager").Ref,
    ]);
  }
  expect([split.all("SNS::TopicPolicy"), split.warnings, split.notes]).toEqual([[], [], []]);
});

const guarded = (scope) => new Topic(scope, "Pager", { enforceSSL: true, masterKey: new Key(scope, "Key") });

test.for(["alarmTopic", "endpointAlarmTopic"])(
  "CloudWatch may use an %s with a key and enforceSSL, for this account alone",
  async (prop) => {
    const stack = synth((scope) => ({ [prop]: guarded(scope) }));
    expect([await mayPublish(stack), await mayEncrypt(stack)]).toEqual([true, true]);
    expect([await mayPublish(stack, "999999999999"), await mayEncrypt(stack, "999999999999")]).toEqual([
      false,
      false,
    ]);
  },
);

test("the same in another stack of the app", async () => {
  const { templates } = synth((scope) => ({ alarmTopic: guarded(new Stack(scope.node.root, "Shared")) }));
  const shared = resolveTemplate(templates.Shared);
  expect([await mayPublish(shared), await mayEncrypt(shared)]).toEqual([true, true]);
});

test("the same when the topic gets its policy after the construct is made", async () => {
  const stack = synth((scope) => ({ alarmTopic: new Topic(scope, "Pager") }), {
    extend: (_reknock, scope) =>
      scope.node.findChild("Pager").grantPublish(new ServicePrincipal("events.amazonaws.com")),
  });
  expect(await mayPublish(stack)).toBe(true);
});

function withRawPolicy(scope) {
  const topic = new Topic(scope, "Pager");
  new CfnTopicPolicy(scope, "Raw", { topics: [topic.topicArn], policyDocument: { Statement: [] } });
  return topic;
}

const encryptedWith = (find) => (scope) => new Topic(scope, "Pager", { masterKey: find(scope) });

test.for([
  [
    "AWS's own key",
    encryptedWith((scope) => Alias.fromAliasName(scope, "Key", "alias/aws/sns")),
    "kms:Decrypt",
  ],
  ["an imported key", encryptedWith((scope) => Key.fromKeyArn(scope, "Key", KEY_ARN)), "kms:Decrypt"],
  ["a policy in raw JSON", withRawPolicy, "sns:Publish"],
])("the synth says what must be allowed for a topic with %s", ([, topicIn, action]) => {
  expect(synth((scope) => ({ alarmTopic: topicIn(scope) })).warnings).toEqual([
    expect.stringContaining(`allows cloudwatch.amazonaws.com ${action}`),
  ]);
});

test("the synth says that it cannot check an imported topic", () => {
  const { notes } = synth((scope) => ({ alarmTopic: Topic.fromTopicArn(scope, "Ops", TOPIC_ARN) }));
  expect(notes).toEqual([expect.stringContaining("Reknock/Ops is imported")]);
});
