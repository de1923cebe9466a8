import { fileURLToPath } from "node:url";
import { Duration } from "aws-cdk-lib";
import { SecurityGroup, SubnetType } from "aws-cdk-lib/aws-ec2";
import { Rule, Schedule } from "aws-cdk-lib/aws-events";
import { LambdaFunction } from "aws-cdk-lib/aws-events-targets";
import type { Role } from "aws-cdk-lib/aws-iam";
import {
  ApplicationLogLevel,
  Architecture,
  Code,
  type FunctionOptions,
  Function as Lambda,
  LoggingFormat,
  RecursiveLoop,
  Runtime,
  SystemLogLevel,
} from "aws-cdk-lib/aws-lambda";
import { SqsEventSource } from "aws-cdk-lib/aws-lambda-event-sources";
import { LogGroup } from "aws-cdk-lib/aws-logs";
import type { IQueue } from "aws-cdk-lib/aws-sqs";
import { Construct } from "constructs";
import type { Environment } from "../functions/config/config.ts";
import { TIMEOUT_SECONDS } from "../functions/config/timeouts.ts";
import { acknowledge } from "./acknowledge.ts";
import { type CheckedProps, ingestCapOf } from "./check-props.ts";
import { allowNetworkInterfaces, createRole, type FunctionName, type Resources } from "./roles.ts";
import { removalPolicyOf } from "./storage.ts";

export const SWEEP_EVERY = Duration.minutes(5);

/** This file runs as source, from infra/, or bundled, from dist/infra/. */
const BUNDLES = new URL(
  import.meta.url.endsWith(".ts") ? "../dist/functions/" : "../functions/",
  import.meta.url,
);

export function bundleOf(name: FunctionName | "archiver"): string {
  return fileURLToPath(new URL(name, BUNDLES));
}

export function createLogGroup(scope: Construct, props: CheckedProps): LogGroup {
  return new LogGroup(scope, "Logs", {
    retention: props.logRetention,
    removalPolicy: removalPolicyOf(props),
  });
}

/** What every function has in common. `folder` is its code. */
export function createLambda(
  scope: Construct,
  name: string,
  props: CheckedProps,
  { folder, ...options }: FunctionOptions & { folder: string; role: Role; logGroup: LogGroup },
): Lambda {
  options.logGroup.grantWrite(options.role);
  const lambda = new Lambda(scope, "Default", {
    description: `Reknock ${name}`,
    code: Code.fromAsset(folder),
    handler: "index.handler",
    runtime: Runtime.NODEJS_24_X,
    architecture: Architecture.ARM_64,
    memorySize: props.memoryMiB,
    // Only the JSON format can drop START, END and REPORT, which outweigh our own lines. It passes JSON on
    // stdout through as it is, counted as INFO: a stricter application level would drop the metrics.
    loggingFormat: LoggingFormat.JSON,
    systemLogLevelV2: SystemLogLevel.WARN,
    applicationLogLevelV2: ApplicationLogLevel.INFO,
    ...options,
  });
  acknowledge(
    lambda,
    "L1",
    "The runtime is the one these bundles are built for, and moves with Reknock's version.",
  );
  return lambda;
}

/** No batching window: on a quiet queue, any window can add 20 s. */
function source(queue: IQueue, maxConcurrency: number): SqsEventSource {
  return new SqsEventSource(queue, { batchSize: 10, maxConcurrency, reportBatchItemFailures: true });
}

export interface FunctionsProps {
  props: CheckedProps;
  resources: Resources;
  environment: Environment;
  /** The API's code: its bundle, or a copy with more files. */
  apiFolder: string;
}

/** The four functions, and what invokes those that the API does not. */
export class Functions extends Construct {
  readonly api: Lambda;
  readonly worker: Lambda;
  readonly ingest: Lambda;
  readonly sweeper: Lambda;
  /** One for all of them, so that one query follows a webhook from its publish to its last retry. */
  readonly logGroup: LogGroup;

  constructor(
    scope: Construct,
    id: string,
    private readonly given: FunctionsProps,
  ) {
    super(scope, id);
    const { props, resources } = given;
    this.logGroup = createLogGroup(this, props);
    const network = this.network();
    this.api = this.create("api", network);
    // Retries and jobs are chains of queue, function, queue, which Lambda would cut after about 16 hops.
    this.worker = this.create("worker", { ...network, recursiveLoop: RecursiveLoop.ALLOW });
    this.ingest = this.create("ingest", network);
    // It contacts no endpoint, so it needs no VPC. The next sweep is its retry.
    this.sweeper = this.create("sweeper", { retryAttempts: 0, maxEventAge: SWEEP_EVERY });

    const { timers, bulk, ingest, fifo } = resources.queues;
    this.worker.addEventSource(source(timers, props.concurrency.timers));
    this.worker.addEventSource(source(bulk, props.concurrency.bulk));
    this.ingest.addEventSource(source(ingest, ingestCapOf(props)));
    if (fifo) this.ingest.addEventSource(source(fifo.ingest, ingestCapOf(props)));
    new Rule(this, "Sweep", {
      schedule: Schedule.rate(SWEEP_EVERY),
      targets: [new LambdaFunction(this.sweeper)],
    });
  }

  private network(): FunctionOptions {
    const {
      vpc,
      vpcSubnets = { subnetType: SubnetType.PRIVATE_WITH_EGRESS },
      securityGroups,
    } = this.given.props;
    if (!vpc) return {};
    return {
      vpc,
      vpcSubnets,
      securityGroups: securityGroups ?? [new SecurityGroup(this, "Egress", { vpc, description: "Reknock" })],
    };
  }

  private create(name: FunctionName, options: Omit<FunctionOptions, "role" | "logGroup">): Lambda {
    const { props, resources, environment, apiFolder } = this.given;
    const scope = new Construct(this, name);
    const role = createRole(scope, name, resources);
    if (options.vpc) allowNetworkInterfaces(role);
    return createLambda(scope, name, props, {
      folder: name === "api" ? apiFolder : bundleOf(name),
      timeout: Duration.seconds(TIMEOUT_SECONDS[name]),
      role,
      environment,
      logGroup: this.logGroup,
      ...options,
    });
  }
}
