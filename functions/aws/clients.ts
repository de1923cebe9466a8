import type { SchedulerClient } from "@aws-sdk/client-scheduler";
import type { SQSClient } from "@aws-sdk/client-sqs";
import { StandardRetryStrategy } from "@smithy/core/retry";
import { once } from "../async/once.ts";
import { DynamoDb } from "./dynamodb.ts";
import { AwsHttp } from "./http.ts";
import { SecretsManager } from "./secrets-manager.ts";

/** `target` is a tenant's queue or event bus. */
export type AwsService = "dynamodb" | "sqs" | "scheduler" | "secretsmanager" | "s3" | "sts" | "target";

/** Extra client configuration, such as an endpoint and credentials. Deployed, there is none. */
export type AwsOverrides = (service: AwsService) => object;

/** A healthy publish needs neither SQS nor Scheduler, so their code is loaded on first use. */
export interface AwsClients {
  dynamodb: DynamoDb;
  secrets: SecretsManager;
  sqs(): Promise<{ client: SQSClient; sdk: typeof import("./sdk-sqs.ts") }>;
  scheduler(): Promise<{ client: SchedulerClient; sdk: typeof import("./sdk-scheduler.ts") }>;
  /** For a client that not every function or deployment has, so that no other loads its code. */
  configFor(service: AwsService, timeoutMs: number): object;
}

export const MAX_AWS_CALLS_AT_ONCE = 64;
/** For each try. The SDK's default is to wait for minutes. */
const TIMEOUT_MS = 3000;
const MAX_TRIES = 3;

/**
 * The SDK's strategy, without the budget that it shares among a client's calls. That allows 35 retries, fewer
 * than one invocation has calls in flight, and only successes refill it, which failed conditions are not.
 */
const RETRY_EACH_CALL: Pick<
  StandardRetryStrategy,
  "acquireInitialRetryToken" | "refreshRetryTokenForRetry" | "recordSuccess"
> = {
  acquireInitialRetryToken: (scope) => new StandardRetryStrategy(MAX_TRIES).acquireInitialRetryToken(scope),
  refreshRetryTokenForRetry: (token, failure) =>
    new StandardRetryStrategy(MAX_TRIES).refreshRetryTokenForRetry(token, failure),
  recordSuccess() {},
};

/** A target's throttling is its endpoint's overload, which must be seen in order to be paced for. */
const RETRY_UNLESS_THROTTLED: typeof RETRY_EACH_CALL = {
  ...RETRY_EACH_CALL,
  refreshRetryTokenForRetry: (token, failure) =>
    failure.errorType === "THROTTLING"
      ? Promise.reject(failure.error)
      : RETRY_EACH_CALL.refreshRetryTokenForRetry(token, failure),
};

export function createAwsClients(overrides: AwsOverrides = () => ({})): AwsClients {
  const configFor = (service: AwsService, timeoutMs = TIMEOUT_MS): object => ({
    cacheMiddleware: true,
    maxAttempts: MAX_TRIES,
    retryStrategy: service === "target" ? RETRY_UNLESS_THROTTLED : RETRY_EACH_CALL,
    // Left out, each of these is looked for in ~/.aws at a cold start.
    authSchemePreference: [],
    userAgentAppId: "reknock",
    retryMode: "standard",
    defaultsMode: "standard",
    accountIdEndpointMode: "preferred",
    useFipsEndpoint: process.env.AWS_USE_FIPS_ENDPOINT === "true",
    useDualstackEndpoint: process.env.AWS_USE_DUALSTACK_ENDPOINT === "true",
    cacheEndpoints: true,
    requestHandler: new AwsHttp(timeoutMs, MAX_AWS_CALLS_AT_ONCE),
    ...overrides(service),
  });
  return {
    configFor,
    dynamodb: new DynamoDb(configFor("dynamodb")),
    secrets: new SecretsManager(configFor("secretsmanager")),
    sqs: once(async () => {
      const sdk = await import("./sdk-sqs.ts");
      return { sdk, client: new sdk.SQSClient({ useQueueUrlAsEndpoint: false, ...configFor("sqs") }) };
    }),
    scheduler: once(async () => {
      const sdk = await import("./sdk-scheduler.ts");
      return { sdk, client: new sdk.SchedulerClient(configFor("scheduler")) };
    }),
  };
}
