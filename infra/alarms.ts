import { Annotations, Duration } from "aws-cdk-lib";
import {
  Alarm,
  type AlarmProps,
  ComparisonOperator,
  Stats,
  TreatMissingData,
} from "aws-cdk-lib/aws-cloudwatch";
import { SnsAction } from "aws-cdk-lib/aws-cloudwatch-actions";
import type { ITopic } from "aws-cdk-lib/aws-sns";
import { Construct } from "constructs";
import { METRICS, OVERDUE_SECONDS } from "../functions/telemetry/metrics.ts";
import { createEmailTopic, letCloudWatchPublish } from "./alarm-topics.ts";
import type { CheckedProps } from "./check-props.ts";
import {
  archiveLag,
  failedAttemptPercent,
  functionThrottles,
  ownMetric,
  sumOf,
  type Watched,
} from "./signals.ts";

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
  const { instance, queues, functions, httpApi, archiver } = watched;
  const overdue = ownMetric(instance, METRICS.oldestOverdueSeconds);
  return {
    "overdue-webhooks": {
      says: `Two sweeps in a row found work that had waited ${OVERDUE_SECONDS} s or more through Reknock's own fault.`,
      metric: overdue,
      threshold: OVERDUE_SECONDS,
      // One lost timer can cross the threshold, but the sweep that finds it also replaces it.
      evaluationPeriods: 2,
    },
    "sweeper-stopped": {
      says: "No sweep has completed for 15 minutes, so nothing makes up for a lost timer.",
      metric: overdue.with({ statistic: Stats.SAMPLE_COUNT }),
      comparisonOperator: ComparisonOperator.LESS_THAN_THRESHOLD,
      evaluationPeriods: 3,
      treatMissingData: TreatMissingData.BREACHING,
    },
    faults: {
      says: "Calls to AWS, or Reknock's own code, keep failing, or the table keeps being throttled.",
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
    // SQS leaves a message out of its age metric after three receives, so the alarm above misses these.
    "ingest-crashes": {
      says: "The ingest function keeps crashing or timing out, so published events are not being stored.",
      metric: functions.ingest.metricErrors(),
      evaluationPeriods: 3,
      datapointsToAlarm: 2,
    },
    "api-5xx": {
      says: "The API is answering with server errors.",
      metric: httpApi.metricServerError({ statistic: Stats.SUM }),
      threshold: 5,
    },
    throttles: {
      says: "Lambda keeps refusing work for want of capacity.",
      metric: sumOf("Throttles", functionThrottles(watched)),
      evaluationPeriods: 3,
      datapointsToAlarm: 2,
    },
    ...(queues.fifo && {
      "fifo-dead-letters": {
        says: "Events in the FIFO ingest queue were not stored. Its dead-letter queue holds their only copy, for at most 14 days.",
        metric: queues.fifo.deadLetters.metricApproximateNumberOfMessagesVisible(),
      },
      "fifo-stalled": {
        says: "An event has waited 15 minutes in the FIFO ingest queue, and the rest of its group waits behind it.",
        metric: queues.fifo.ingest.metricApproximateAgeOfOldestMessage(),
        threshold: 900,
      },
    }),
    ...(archiver && {
      "archive-stalled": {
        says: "The archive is failing, behind or not running. What it has not written within 24 hours, it never will.",
        metric: archiveLag(archiver),
        // A healthy batch waits for up to two windows of 5 minutes, and the heartbeat makes one at least that often.
        threshold: Duration.minutes(20).toMilliseconds(),
        evaluationPeriods: 4,
        treatMissingData: TreatMissingData.BREACHING,
      },
    }),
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
    const topics = [alarmTopic ?? [], alarmEmail ? createEmailTopic(this, alarmEmail) : []].flat();
    if (topics.length === 0) {
      Annotations.of(scope).addWarningV2(
        "reknock:noAlarmDestination",
        "Nobody will hear Reknock's alarms. Set alarmEmail or alarmTopic.",
      );
    }
    for (const topic of new Set(topics.concat(endpointAlarmTopic ?? []))) letCloudWatchPublish(scope, topic);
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
}
