import { Duration } from "aws-cdk-lib";
import { Rule, RuleTargetInput, Schedule } from "aws-cdk-lib/aws-events";
import { LambdaFunction } from "aws-cdk-lib/aws-events-targets";
import { FilterCriteria, type Function as Lambda, StartingPosition } from "aws-cdk-lib/aws-lambda";
import { DynamoEventSource } from "aws-cdk-lib/aws-lambda-event-sources";
import { BlockPublicAccess, Bucket, BucketEncryption, type IBucket } from "aws-cdk-lib/aws-s3";
import { Construct } from "constructs";
import {
  ARCHIVE_VARIABLE,
  ARCHIVER_TIMEOUT_SECONDS,
  type ArchiveSettings,
  BATCH_RECORDS,
  BATCH_SECONDS,
  HEARTBEAT_EVENT,
} from "../functions/archive/settings.ts";
import type { Environment } from "../functions/config/config.ts";
import { STREAM_FILTERS } from "../functions/store/stream-filters.ts";
import { acknowledge } from "./acknowledge.ts";
import type { CheckedProps } from "./check-props.ts";
import { checkSize } from "./environment.ts";
import { bundleOf, createLambda, type Functions } from "./functions.ts";
import { createArchiverRole, type Resources } from "./roles.ts";
import { removalPolicyOf } from "./storage.ts";

export interface ArchiveProps {
  props: CheckedProps;
  options: NonNullable<CheckedProps["archive"]>;
  resources: Resources;
  environment: Environment;
  functions: Functions;
}

/** The bucket, and the function that fills it from the table's stream. A change of the bucket's id would replace it. */
export class Archive extends Construct {
  readonly bucket: IBucket;
  readonly archiver: Lambda;

  constructor(
    scope: Construct,
    id: string,
    { props, options, resources, environment, functions }: ArchiveProps,
  ) {
    super(scope, id);
    const { prefix, payloads } = options;
    this.bucket = options.bucket ?? this.createBucket(props);
    const settings: ArchiveSettings = { bucket: this.bucket.bucketName, prefix, payloads };
    const batchWindow = Duration.seconds(BATCH_SECONDS);

    // It contacts no endpoint, so it needs no VPC.
    const own = new Construct(this, "archiver");
    this.archiver = createLambda(own, "archiver", props, {
      folder: bundleOf("archiver"),
      role: createArchiverRole(own, resources, this.bucket, prefix),
      logGroup: functions.logGroup,
      timeout: Duration.seconds(ARCHIVER_TIMEOUT_SECONDS),
      environment: checkSize({ ...environment, [ARCHIVE_VARIABLE]: JSON.stringify(settings) }),
      // These concern only the heartbeat, whose retry is the next one.
      retryAttempts: 0,
      maxEventAge: batchWindow,
    });
    // Lambda's defaults do the rest: one batch of a shard at a time, tried again until it succeeds.
    this.archiver.addEventSource(
      new DynamoEventSource(resources.storage.table, {
        startingPosition: StartingPosition.TRIM_HORIZON,
        batchSize: BATCH_RECORDS,
        maxBatchingWindow: batchWindow,
        // Only with a window does the event name its shard, which is what the checkpoint is kept for.
        tumblingWindow: batchWindow,
        filters: STREAM_FILTERS.map((filter) => FilterCriteria.filter(filter)),
      }),
    );
    const event = RuleTargetInput.fromObject(HEARTBEAT_EVENT);
    new Rule(this, "Heartbeat", {
      schedule: Schedule.rate(batchWindow),
      targets: [new LambdaFunction(this.archiver, { event })],
    });
  }

  private createBucket(props: CheckedProps): Bucket {
    const { kmsKey, disposable } = props;
    const bucket = new Bucket(this, "Bucket", {
      blockPublicAccess: BlockPublicAccess.BLOCK_ALL,
      enforceSSL: true,
      encryption: kmsKey ? BucketEncryption.KMS : BucketEncryption.S3_MANAGED,
      encryptionKey: kmsKey,
      bucketKeyEnabled: kmsKey && true,
      removalPolicy: removalPolicyOf(props),
      autoDeleteObjects: disposable,
    });
    // Or a bucket that outlives the stack would lose the policy that demands TLS.
    bucket.policy?.applyRemovalPolicy(removalPolicyOf(props));
    acknowledge(bucket, "S1", "For access logs, versions or a lock, pass a bucket of your own.");
    return bucket;
  }
}
