import { Annotations, Stack } from "aws-cdk-lib";
import {
  Alarm,
  type AlarmProps,
  ComparisonOperator,
  Stats,
  TreatMissingData,
} from "aws-cdk-lib/aws-cloudwatch";
import { SnsAction } from "aws-cdk-lib/aws-cloudwatch-actions";
import { PolicyStatement, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import { type ITopic, Topic } from "aws-cdk-lib/aws-sns";
import { EmailSubscription } from "aws-cdk-lib/aws-sns-subscriptions";
import { Construct } from "constructs";
import { METRICS } from "../functions/telemetry/metrics.ts";
import type { CheckedProps } from "./check-props.ts";
import { failedAttemptPercent, ownMetric, throttles, type Watched } from "./signals.ts";

const PACKAGED_RUNBOOK = "docs/runbook.md";

interface Definition extends Pick<AlarmProps, "metric">, Partial<Omit<AlarmProps, "metric">> {
  /** What is wrong, for whoever is woken. */
  says: string;
}

/** By the anchor of each one's runbook section. Unless it says otherwise, one in a period sets it off. */
type Definitions = Record<string, Definition>;

function endpointAlarms({ instance }: Watched): Definitions {
  return {
    "failed-webhooks": {
      says: "Webhooks have failed for good, and go out again only if replayed.",
      metric: ownMetric(instance, METRICS.deadLetters),
    },
    "failed-attempt-rate": {
      says: "Half or more of all attempts have failed for 15 minutes.",
      metric: failedAttemptPercent(instance),
      threshold: 50,
      evaluationPeriods: 3,
    },
    "subscription-errors": {
      says: "A subscription has entered ERROR, and its new events are held.",
      metric: ownMetric(instance, METRICS.subscriptionErrors),
    },
  };
}

function serviceAlarms(watched: Watched): Definitions {
  const { instance, queues, httpApi } = watched;
  const overdue = ownMetric(instance, METRICS.oldestOverdueSeconds);
  return {
    "overdue-webhooks": {
      says: "A webhook is over 10 minutes late, although a sweep has queued it again.",
      metric: overdue,
      threshold: 600,
    },
    "sweeper-stopped": {
      says: "No sweep has completed for 15 minutes, so nothing makes up for a lost timer.",
      metric: overdue.with({ statistic: Stats.SAMPLE_COUNT }),
      comparisonOperator: ComparisonOperator.LESS_THAN_THRESHOLD,
      evaluationPeriods: 3,
      treatMissingData: TreatMissingData.BREACHING,
    },
    faults: {
      says: "Calls to AWS, or Reknock's own code, keep failing.",
      metric: ownMetric(instance, METRICS.faults),
      evaluationPeriods: 3,
      datapointsToAlarm: 2,
    },
    "timer-dead-letters": {
      says: "The worker has given up on timers. The sweep makes up for them, late.",
      metric: queues.timerDeadLetters.metricApproximateNumberOfMessagesVisible(),
    },
    "ingest-dead-letters": {
      says: "Published events were not stored. The dead-letter queue holds their only copy, for at most 14 days.",
      metric: queues.ingestDeadLetters.metricApproximateNumberOfMessagesVisible(),
    },
    "ingest-stalled": {
      says: "An event has waited 15 minutes in the ingest queue.",
      metric: queues.ingest.metricApproximateAgeOfOldestMessage(),
      threshold: 900,
    },
    "api-5xx": {
      says: "The API is answering with server errors.",
      metric: httpApi.metricServerError({ statistic: Stats.SUM }),
      threshold: 5,
    },
    throttles: {
      says: "Lambda or DynamoDB keeps refusing work for want of capacity.",
      metric: throttles(watched),
      evaluationPeriods: 3,
      datapointsToAlarm: 2,
    },
  };
}

/** Two kinds, kept apart: a customer's endpoint is down, or Reknock is broken. */
export class Alarms extends Construct {
  readonly endpoint: Alarm[];
  readonly service: Alarm[];

  constructor(
    scope: Construct,
    id: string,
    private readonly watched: Watched,
    private readonly props: CheckedProps,
  ) {
    super(scope, id);
    const { alarmTopic, alarmEmail, endpointAlarmTopic } = props;
    const topics = [alarmTopic ?? [], alarmEmail ? this.createEmailTopic(alarmEmail) : []].flat();
    if (topics.length === 0) {
      Annotations.of(scope).addWarningV2(
        "reknock:noAlarmDestination",
        "Nobody will hear Reknock's alarms. Set alarmEmail or alarmTopic.",
      );
    }
    this.endpoint = this.create(
      "endpoint",
      endpointAlarms(watched),
      endpointAlarmTopic ? [endpointAlarmTopic] : topics,
    );
    this.service = this.create("service", serviceAlarms(watched), topics);
  }

  private create(kind: "endpoint" | "service", definitions: Definitions, topics: ITopic[]): Alarm[] {
    const headline = kind === "endpoint" ? "A customer's endpoint is down." : "Reknock needs attention.";
    const { runbookUrl } = this.props;
    return Object.entries(definitions).map(([anchor, { says, ...options }]) => {
      const link = runbookUrl
        ? `${runbookUrl}#${anchor}`
        : `${PACKAGED_RUNBOOK}#${anchor} in the reknock package`;
      const alarm = new Alarm(this, anchor, {
        alarmName: `${this.watched.instance}/${kind}/${anchor}`,
        alarmDescription: `${headline} ${says} Runbook: ${link}`,
        threshold: 1,
        evaluationPeriods: 1,
        treatMissingData: TreatMissingData.NOT_BREACHING,
        ...options,
      });
      alarm.addAlarmAction(...topics.map((topic) => new SnsAction(topic)));
      return alarm;
    });
  }

  private createEmailTopic(address: string): Topic {
    const topic = new Topic(this, "Email", { enforceSSL: true });
    topic.addSubscription(new EmailSubscription(address));
    // The policy that enforces TLS replaces SNS's default one, which is what let CloudWatch publish.
    topic.addToResourcePolicy(
      new PolicyStatement({
        principals: [new ServicePrincipal("cloudwatch.amazonaws.com")],
        actions: ["sns:Publish"],
        resources: [topic.topicArn],
        conditions: { StringEquals: { "aws:SourceAccount": Stack.of(this).account } },
      }),
    );
    return topic;
  }
}
