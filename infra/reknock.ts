import { CfnOutput, Names, Stack } from "aws-cdk-lib";
import type { IHttpApi } from "aws-cdk-lib/aws-apigatewayv2";
import type { Alarm, Dashboard, Metric, MetricOptions } from "aws-cdk-lib/aws-cloudwatch";
import type { ITable } from "aws-cdk-lib/aws-dynamodb";
import type { IRuleTarget, RuleTargetInput } from "aws-cdk-lib/aws-events";
import type { Grant, IGrantable, IRole } from "aws-cdk-lib/aws-iam";
import type { ILogGroup } from "aws-cdk-lib/aws-logs";
import type { IBucket } from "aws-cdk-lib/aws-s3";
import type { ISecret } from "aws-cdk-lib/aws-secretsmanager";
import type { IQueue } from "aws-cdk-lib/aws-sqs";
import { Construct } from "constructs";
import { METRICS } from "../functions/telemetry/metrics.ts";
import { Alarms } from "./alarms.ts";
import { Api } from "./api.ts";
import { Archive } from "./archive.ts";
import { type CheckedProps, checkProps, ingestCapOf, settingsOf } from "./check-props.ts";
import { createDashboard } from "./dashboard.ts";
import { type DeploymentInfo, INFO_OUTPUT_DESCRIPTION } from "./deployment-info.ts";
import { environmentOf } from "./environment.ts";
import { Functions } from "./functions.ts";
import { moveLogoToCode } from "./logo.ts";
import type { ReknockProps } from "./props.ts";
import { Queues } from "./queues.ts";
import { IngestTarget } from "./rule-target.ts";
import { SenderRole } from "./sender-role.ts";
import { ownMetric } from "./signals.ts";
import { Storage } from "./storage.ts";

/** Outbound webhooks: the API, the table, timers, the ingest queue, alarms and a dashboard. */
export class Reknock extends Construct {
  /** Unique in the account and region. It is the metrics' dimension, and begins each alarm's name. */
  readonly instance: string;
  /** The API's base URL, with no slash at the end. */
  readonly url: string;
  readonly httpApi: IHttpApi;
  readonly table: ITable;
  readonly adminToken: ISecret;
  readonly encryptionKey: ISecret;
  readonly ingestQueue: IQueue;
  readonly ingestDeadLetterQueue: IQueue;
  /** Only with the `fifoIngest` prop. */
  readonly fifoQueue?: IQueue;
  readonly fifoDeadLetterQueue?: IQueue;
  /** Only with the `awsDestinations` prop: what tenants' roles trust. */
  readonly senderRole?: IRole;
  /** Only with the `archive` prop. */
  readonly archiveBucket?: IBucket;
  readonly logGroup: ILogGroup;
  /** Those that mean "a customer's endpoint is down". */
  readonly endpointAlarms: Alarm[];
  /** Those that mean "Reknock is broken". */
  readonly serviceAlarms: Alarm[];
  readonly dashboard: Dashboard;
  private readonly queues: Queues;

  constructor(scope: Construct, id: string, given: ReknockProps = {}) {
    super(scope, id);
    const props = checkProps(this.node.path, given);
    const instance = Names.uniqueResourceName(this, {
      maxLength: 48,
      separator: "-",
      allowedSpecialCharacters: "-",
    });
    const storage = new Storage(this, "Storage", props);
    const queues = new Queues(this, "Queues", instance, props);
    const senderRole = props.awsDestinations ? new SenderRole(this, "Sender") : undefined;
    const resources = {
      storage,
      queues,
      senderRole,
      kmsKey: props.kmsKey,
      proxyLogin: props.egressProxy?.login,
    };
    const { settings, apiFolder } = moveLogoToCode(settingsOf(props, senderRole?.role.roleArn));
    const environment = environmentOf(instance, resources, settings);
    const functions = new Functions(this, "Functions", { props, resources, environment, apiFolder });
    const { httpApi, url } = new Api(this, "Api", { instance, handler: functions.api, props });
    const archive =
      props.archive &&
      new Archive(this, "Archive", { props, options: props.archive, resources, environment, functions });
    const watched = {
      instance,
      httpApi,
      table: storage.table,
      queues,
      functions,
      archiver: archive?.archiver,
    };
    const alarms = new Alarms(this, "Alarms", watched, props);

    this.instance = instance;
    this.url = url;
    this.httpApi = httpApi;
    this.table = storage.table;
    this.adminToken = storage.adminToken;
    this.encryptionKey = storage.encryptionKey;
    this.queues = queues;
    this.ingestQueue = queues.ingest;
    this.ingestDeadLetterQueue = queues.ingestDeadLetters;
    this.fifoQueue = queues.fifo?.ingest;
    this.fifoDeadLetterQueue = queues.fifo?.deadLetters;
    this.senderRole = senderRole?.role;
    this.archiveBucket = archive?.bucket;
    this.logGroup = functions.logGroup;
    this.endpointAlarms = alarms.endpoint;
    this.serviceAlarms = alarms.service;
    this.dashboard = createDashboard(this, watched, alarms);
    this.addOutputs(functions, props);
  }

  /** Lets a role publish, for any tenant, by sending to `ingestQueue` or `fifoQueue`. It needs no token. */
  grantPublish(grantee: IGrantable): Grant {
    const grant = this.ingestQueue.grantSendMessages(grantee);
    return this.fifoQueue ? grant.combine(this.fifoQueue.grantSendMessages(grantee)) : grant;
  }

  /**
   * A target for an EventBridge rule. Each event's `detail` is a publish request, unless `message` builds one.
   * A `message` should take its `event_id` from the event, since EventBridge can deliver one twice.
   */
  ruleTarget(message?: RuleTargetInput): IRuleTarget {
    return new IngestTarget(this.queues, message);
  }

  metricAttempts(options?: MetricOptions): Metric {
    return ownMetric(this.instance, METRICS.attempts, options);
  }

  metricFailedAttempts(options?: MetricOptions): Metric {
    return ownMetric(this.instance, METRICS.failedAttempts, options);
  }

  /** Webhooks that became `failed`. */
  metricDeadLetters(options?: MetricOptions): Metric {
    return ownMetric(this.instance, METRICS.deadLetters, options);
  }

  /** Subscriptions that entered `ERROR`. */
  metricSubscriptionErrors(options?: MetricOptions): Metric {
    return ownMetric(this.instance, METRICS.subscriptionErrors, options);
  }

  metricFaults(options?: MetricOptions): Metric {
    return ownMetric(this.instance, METRICS.faults, options);
  }

  metricOldestOverdueSeconds(options?: MetricOptions): Metric {
    return ownMetric(this.instance, METRICS.oldestOverdueSeconds, options);
  }

  private addOutputs({ api, worker, ingest, sweeper, logGroup }: Functions, props: CheckedProps): void {
    const { queues } = this;
    const { concurrency } = props;
    const info: DeploymentInfo = {
      instance: this.instance,
      url: this.url,
      adminTokenSecretArn: this.adminToken.secretArn,
      tableName: this.table.tableName,
      scheduleGroup: queues.scheduleGroup.ref,
      scheduleTarget: { Arn: queues.timers.queueArn, RoleArn: queues.schedulerRole.roleArn },
      queueConcurrency: concurrency.timers + concurrency.bulk + ingestCapOf(props) * (queues.fifo ? 2 : 1),
      queueUrls: {
        timers: queues.timers.queueUrl,
        bulk: queues.bulk.queueUrl,
        timerDeadLetters: queues.timerDeadLetters.queueUrl,
        ingest: queues.ingest.queueUrl,
        ingestDeadLetters: queues.ingestDeadLetters.queueUrl,
      },
      ...(queues.fifo && {
        fifoUrls: { ingest: queues.fifo.ingest.queueUrl, deadLetters: queues.fifo.deadLetters.queueUrl },
      }),
      functionNames: {
        api: api.functionName,
        worker: worker.functionName,
        ingest: ingest.functionName,
        sweeper: sweeper.functionName,
      },
    };
    const outputs = {
      ApiUrl: this.url,
      AdminTokenSecretArn: this.adminToken.secretArn,
      EncryptionKeySecretArn: this.encryptionKey.secretArn,
      IngestQueueUrl: this.ingestQueue.queueUrl,
      ...(this.fifoQueue && { FifoQueueUrl: this.fifoQueue.queueUrl }),
      TableName: this.table.tableName,
      SweeperName: sweeper.functionName,
      LogGroupName: logGroup.logGroupName,
      ...(this.archiveBucket && { ArchiveBucketName: this.archiveBucket.bucketName }),
    };
    for (const [name, value] of Object.entries(outputs)) new CfnOutput(this, name, { value });
    new CfnOutput(this, "Info", {
      description: INFO_OUTPUT_DESCRIPTION,
      value: Stack.of(this).toJsonString(info),
    });
  }
}
