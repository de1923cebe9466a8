import { lookup } from "node:dns/promises";
import { DynamoDBClient } from "@aws-sdk/client-dynamodb";
import type { SQSBatchResponse, SQSEvent } from "aws-lambda";
import type { GatewayRequest, GatewayResponse } from "../functions/api/gateway.ts";
import { ARCHIVER_TIMEOUT_SECONDS, DEFAULT_ARCHIVE_PREFIX } from "../functions/archive/settings.ts";
import { systemClock } from "../functions/async/system-clock.ts";
import { type AwsService, createAwsClients } from "../functions/aws/clients.ts";
import { concurrencyCaps } from "../functions/config/concurrency.ts";
import type { Environment, SettingsInput } from "../functions/config/config.ts";
import { TIMEOUT_SECONDS } from "../functions/config/timeouts.ts";
import type { Resolver } from "../functions/destinations/http/resolver.ts";
import type { SweepRequest, SweepResult } from "../functions/dispatch/sweep.ts";
import { apiHandler } from "../functions/handlers/api.ts";
import { type ArchiverAnswer, type ArchiverEvent, archiverHandler } from "../functions/handlers/archiver.ts";
import { ingestHandler } from "../functions/handlers/ingest.ts";
import type { Handler } from "../functions/handlers/lambda.ts";
import { createRuntime, type Runtime } from "../functions/handlers/runtime.ts";
import { sweeperHandler } from "../functions/handlers/sweeper.ts";
import { workerHandler } from "../functions/handlers/worker.ts";
import { type Clock, SECOND_MS } from "../functions/model/time.ts";
import { Table } from "../functions/store/table.ts";
import { EventSource } from "./event-source.ts";
import { gatewayServer } from "./gateway.ts";
import { listen } from "./listen.ts";
import { StandIns } from "./stand-ins/index.ts";
import { s3Server } from "./stand-ins/s3.ts";
import { LOCAL_SENDER_ROLE_ARN } from "./stand-ins/sts.ts";
import { StreamSource } from "./stream-source.ts";
import { ensureTable } from "./table.ts";

const TIMEOUTS = { ...TIMEOUT_SECONDS, archiver: ARCHIVER_TIMEOUT_SECONDS };

export type FunctionName = keyof typeof TIMEOUT_SECONDS;
type HostedName = keyof typeof TIMEOUTS;

export interface DeploymentOptions {
  dynamodbEndpoint: string;
  adminToken: string;
  encryptionKey: string;
  tableName?: string;
  port?: number;
  /** Of the stand-ins for AWS. */
  awsPort?: number;
  awsDestinations?: boolean;
  settings?: SettingsInput;
  /** `login` is `user:password`. */
  egressProxy?: { url: string; login?: string };
  /** The table must be an embedded one with a stream. */
  archive?: { folder: string; payloads: boolean };
  clock?: Clock;
  resolver?: Resolver;
  writeLog(line: string, from: HostedName): void;
  /** More SDK client configuration, for watching or breaking one function's calls. */
  aws?(from: HostedName, service: AwsService): object;
}

export interface Functions {
  api(event: GatewayRequest): Promise<GatewayResponse>;
  worker(event: SQSEvent): Promise<SQSBatchResponse>;
  ingest(event: SQSEvent): Promise<SQSBatchResponse>;
  sweeper(event: SweepRequest): Promise<SweepResult>;
  archiver?(event: ArchiverEvent): Promise<ArchiverAnswer>;
}

export interface Deployment {
  url: string;
  /** Where the stand-ins for AWS answer. */
  standInsUrl: string;
  env: Environment;
  standIns: StandIns;
  dynamodb: DynamoDBClient;
  functions: Functions;
  runtimes: Partial<Record<HostedName, Runtime>>;
  /** Nothing reads the queues until someone polls these. */
  sources: EventSource[];
  /** Nor the stream, which only a deployment with an archive has, until someone drains this. */
  stream?: StreamSource;
  close(): Promise<void>;
}

/** Made up, and given explicitly, so that the SDK looks for no real ones. */
export const LOCAL_AWS = {
  region: "us-east-1",
  credentials: { accessKeyId: "local", secretAccessKey: "local" },
};

export const PROXY_LOGIN_SECRET = "egress-proxy-login";

export function localEnvironment(
  { queues, fifo }: StandIns,
  tableName: string,
  settings: SettingsInput,
): Environment {
  return {
    REKNOCK_INSTANCE: "local",
    REKNOCK_TABLE: tableName,
    REKNOCK_TIMERS_QUEUE_URL: queues.timers.url,
    REKNOCK_TIMERS_QUEUE_ARN: queues.timers.arn,
    REKNOCK_BULK_QUEUE_URL: queues.bulk.url,
    REKNOCK_BULK_QUEUE_ARN: queues.bulk.arn,
    REKNOCK_INGEST_DEAD_LETTER_QUEUE_URL: queues.ingestDeadLetters.url,
    REKNOCK_FIFO_DEAD_LETTER_QUEUE_URL: fifo.deadLetters.url,
    REKNOCK_SCHEDULE_GROUP: "local",
    REKNOCK_SCHEDULER_ROLE_ARN: "arn:aws:iam::000000000000:role/local",
    REKNOCK_ADMIN_TOKEN_SECRET: "admin-token",
    REKNOCK_ENCRYPTION_KEY_SECRET: "encryption-key",
    REKNOCK_SETTINGS: JSON.stringify(settings),
  };
}

/** The deployed handlers, wired to a DynamoDB endpoint and to stand-ins for everything else. */
export async function deployLocally(options: DeploymentOptions): Promise<Deployment> {
  const { clock = systemClock, tableName = "reknock", dynamodbEndpoint, egressProxy, archive } = options;
  // Unlike a Lambda, a developer's machine has names that only its hosts file knows.
  const { resolver = (host) => lookup(host, { all: true }) } = options;
  const dynamodb = new DynamoDBClient({ ...LOCAL_AWS, endpoint: dynamodbEndpoint });
  await ensureTable(dynamodb, tableName);

  const bucket = archive && (await listen(s3Server(archive.folder)));
  const gateway = await listen(
    gatewayServer((event) => started.then(({ api }) => api(event))),
    options.port,
  );
  const standIns = new StandIns(clock);
  const env = localEnvironment(standIns, tableName, {
    publicUrl: gateway.url,
    egressProxy: egressProxy && {
      url: egressProxy.url,
      loginSecret: egressProxy.login && PROXY_LOGIN_SECRET,
    },
    awsDestinations: options.awsDestinations ? { senderRoleArn: LOCAL_SENDER_ROLE_ARN } : undefined,
    ...options.settings,
  });
  if (egressProxy?.login) standIns.secrets.put(PROXY_LOGIN_SECRET, egressProxy.login);
  standIns.secrets.put(env.REKNOCK_ADMIN_TOKEN_SECRET, options.adminToken);
  standIns.secrets.put(env.REKNOCK_ENCRYPTION_KEY_SECRET, options.encryptionKey);
  const services = listen(standIns.server(), options.awsPort);
  const runtimes: Deployment["runtimes"] = {};

  const started = services.then(({ url }): Functions => {
    const endpoints: Partial<Record<AwsService, string>> = { dynamodb: dynamodbEndpoint, s3: bucket?.url };
    function host<Event, Result>(
      name: HostedName,
      create: (runtime: Runtime) => Handler<Event, Result>,
    ): (event: Event) => Promise<Result> {
      const runtime = createRuntime({
        env,
        clock,
        resolver,
        writeLog: (line) => options.writeLog(line, name),
        aws: (service) => ({
          ...LOCAL_AWS,
          endpoint: endpoints[service] ?? url,
          ...options.aws?.(name, service),
        }),
      });
      runtimes[name] = runtime;
      const handler = create(runtime);
      return (event) => handler(event, { getRemainingTimeInMillis: () => TIMEOUTS[name] * SECOND_MS });
    }
    return {
      api: host("api", apiHandler),
      worker: host("worker", workerHandler),
      ingest: host("ingest", ingestHandler),
      sweeper: host("sweeper", sweeperHandler),
      archiver:
        archive &&
        host("archiver", (runtime) =>
          archiverHandler(runtime, {
            bucket: "archive",
            prefix: DEFAULT_ARCHIVE_PREFIX,
            payloads: archive.payloads,
          }),
        ),
    };
  });

  const functions = await started;
  const { timers, bulk, ingest } = standIns.queues;
  const caps = concurrencyCaps();
  const sources = [
    new EventSource(timers, functions.worker, caps.timers),
    new EventSource(bulk, functions.worker, caps.bulk),
    new EventSource(ingest, functions.ingest, caps.ingest),
    new EventSource(standIns.fifo.ingest, functions.ingest, caps.ingest),
  ];
  const streamTable = (): Table =>
    new Table(
      createAwsClients(() => ({ ...LOCAL_AWS, endpoint: dynamodbEndpoint })).dynamodb,
      tableName,
      clock,
    );
  return {
    url: gateway.url,
    standInsUrl: (await services).url,
    env,
    standIns,
    dynamodb,
    functions,
    runtimes,
    sources,
    stream: functions.archiver && new StreamSource(streamTable(), functions.archiver),
    async close() {
      await gateway.close();
      for (const runtime of Object.values(runtimes)) runtime.sender.close();
      await (await services).close();
      await bucket?.close();
      dynamodb.destroy();
    },
  };
}
