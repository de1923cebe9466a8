import { Duration, Stack } from "aws-cdk-lib";
import { PolicyStatement, Role, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import { CfnScheduleGroup } from "aws-cdk-lib/aws-scheduler";
import {
  DeduplicationScope,
  FifoThroughputLimit,
  Queue,
  QueueEncryption,
  type QueueProps,
} from "aws-cdk-lib/aws-sqs";
import { Construct } from "constructs";
import { TIMEOUT_SECONDS } from "../functions/config/timeouts.ts";
import type { CheckedProps } from "./check-props.ts";
import { removalPolicyOf } from "./storage.ts";

/** The most that SQS allows. */
const LONGEST_RETENTION = Duration.days(14);
const MOST_RECEIVES = 1000;
const LARGEST_MESSAGE_BYTES = 1024 * 1024;

/** A refused message gains attributes on its way to the dead-letter queue, and must still fit. */
const REASON_BYTES = 1024;

/** With no deduplication by content, which would drop the second of two payments that look alike. */
const FIFO: QueueProps = {
  fifo: true,
  deduplicationScope: DeduplicationScope.MESSAGE_GROUP,
  fifoThroughputLimit: FifoThroughputLimit.PER_MESSAGE_GROUP_ID,
};

interface IngestPair {
  ingest: Queue;
  deadLetters: Queue;
}

/** Where work waits: the queues, and the schedule group for waits too long for a queue. */
export class Queues extends Construct {
  readonly timers: Queue;
  readonly bulk: Queue;
  readonly timerDeadLetters: Queue;
  readonly ingest: Queue;
  readonly ingestDeadLetters: Queue;
  readonly fifo?: IngestPair;
  readonly scheduleGroup: CfnScheduleGroup;
  /** What Scheduler assumes to send a timer. */
  readonly schedulerRole: Role;

  constructor(scope: Construct, id: string, instance: string, props: CheckedProps) {
    super(scope, id);
    const queue = (name: string, options: QueueProps): Queue =>
      new Queue(this, name, { enforceSSL: true, encryption: QueueEncryption.SQS_MANAGED, ...options });

    // A timer carries only keys, and the sweep stands behind it: one that fails comes back soon, and not often.
    this.timerDeadLetters = queue("TimerDeadLetters", { retentionPeriod: LONGEST_RETENTION });
    const hints: QueueProps = {
      visibilityTimeout: Duration.seconds(TIMEOUT_SECONDS.worker + 15),
      deadLetterQueue: { queue: this.timerDeadLetters, maxReceiveCount: 5 },
    };
    this.timers = queue("Timers", hints);
    this.bulk = queue("Bulk", hints);

    const onlyCopy: QueueProps = {
      retentionPeriod: LONGEST_RETENTION,
      removalPolicy: removalPolicyOf(props),
      ...(props.kmsKey && { encryption: QueueEncryption.KMS, encryptionMasterKey: props.kmsKey }),
    };
    const ingestPair = (name: string, kind: QueueProps = {}): IngestPair => {
      const deadLetters = queue(`${name}DeadLetters`, {
        ...onlyCopy,
        ...kind,
        maxMessageSizeBytes: LARGEST_MESSAGE_BYTES,
      });
      // The function sets a malformed message aside by itself, so receives run out only after days of outage.
      const ingest = queue(name, {
        ...onlyCopy,
        ...kind,
        maxMessageSizeBytes: LARGEST_MESSAGE_BYTES - REASON_BYTES,
        visibilityTimeout: Duration.seconds(6 * TIMEOUT_SECONDS.ingest),
        deadLetterQueue: { queue: deadLetters, maxReceiveCount: MOST_RECEIVES },
      });
      return { ingest, deadLetters };
    };
    ({ ingest: this.ingest, deadLetters: this.ingestDeadLetters } = ingestPair("Ingest"));
    if (props.fifoIngest) this.fifo = ingestPair("Fifo", FIFO);

    this.scheduleGroup = new CfnScheduleGroup(this, "Schedules", { name: instance });
    this.schedulerRole = new Role(this, "SchedulerRole", {
      assumedBy: new ServicePrincipal("scheduler.amazonaws.com").withConditions({
        StringEquals: {
          "aws:SourceAccount": Stack.of(this).account,
          "aws:SourceArn": this.scheduleGroup.attrArn,
        },
      }),
    });
    this.schedulerRole.addToPolicy(this.sendTimers());
  }

  sendTimers(): PolicyStatement {
    return new PolicyStatement({
      actions: ["sqs:SendMessage"],
      resources: [this.timers.queueArn, this.bulk.queueArn],
    });
  }
}
