import { Annotations, Aspects, Resource, Stack } from "aws-cdk-lib";
import { PolicyDocument, PolicyStatement, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import { CfnTopicPolicy, type ITopic, Topic } from "aws-cdk-lib/aws-sns";
import { EmailSubscription } from "aws-cdk-lib/aws-sns-subscriptions";
import type { Construct } from "constructs";

const CLOUDWATCH = "cloudwatch.amazonaws.com";
const KEY_ACTIONS = ["kms:Decrypt", "kms:GenerateDataKey*"];

export function createEmailTopic(scope: Construct, address: string): Topic {
  const topic = new Topic(scope, "Email", { enforceSSL: true });
  topic.addSubscription(new EmailSubscription(address));
  return topic;
}

/**
 * SNS's default policy lets CloudWatch publish, and any other replaces it: `enforceSSL` makes one, and so does a
 * rule that targets the topic, perhaps later in the app. So a policy is added to at synth time, and never made.
 */
function allowInTopicPolicy(scope: Construct, topic: ITopic): void {
  const statement = new PolicyStatement({
    principals: [new ServicePrincipal(CLOUDWATCH)],
    actions: ["sns:Publish"],
    resources: [topic.topicArn],
    conditions: { StringEquals: { "aws:SourceAccount": Stack.of(scope).account } },
  });
  Aspects.of(Stack.of(topic)).add({
    visit(node) {
      if (!(node instanceof CfnTopicPolicy) || !node.topics.includes(topic.topicArn)) return;
      if (node.policyDocument instanceof PolicyDocument) node.policyDocument.addStatements(statement);
      else {
        Annotations.of(scope).addWarningV2(
          "reknock:alarmTopicPolicy",
          `Reknock cannot add to ${node.node.path}. No alarm is heard unless it allows ${CLOUDWATCH} sns:Publish.`,
        );
      }
    },
  });
}

function allowInKeyPolicy(scope: Construct, topic: ITopic): void {
  const outcome = topic.masterKey?.addToResourcePolicy(
    new PolicyStatement({
      principals: [new ServicePrincipal(CLOUDWATCH)],
      actions: KEY_ACTIONS,
      resources: ["*"],
      // SNS does not pass every publisher's account on to KMS.
      conditions: { StringEqualsIfExists: { "aws:SourceAccount": Stack.of(scope).account } },
    }),
  );
  if (outcome?.statementAdded !== false) return;
  Annotations.of(scope).addWarningV2(
    "reknock:alarmTopicKey",
    `Reknock cannot add to the policy of the key that encrypts ${topic.node.path}. No alarm is heard unless it ` +
      `allows ${CLOUDWATCH} ${KEY_ACTIONS.join(" and ")}, which AWS's own key, alias/aws/sns, never does.`,
  );
}

/** An alarm that may not publish fails silently. What cannot be granted here is said at synth time. */
export function letCloudWatchPublish(scope: Construct, topic: ITopic): void {
  allowInTopicPolicy(scope, topic);
  allowInKeyPolicy(scope, topic);
  if (Resource.isOwnedResource(topic)) return;
  Annotations.of(scope).addInfoV2(
    "reknock:importedAlarmTopic",
    `${topic.node.path} is imported, so Reknock cannot check that ${CLOUDWATCH} may publish to it and use its key.`,
  );
}
