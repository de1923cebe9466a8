import { CloudWatchClient, GetMetricStatisticsCommand } from "@aws-sdk/client-cloudwatch";
import { GetAccountSettingsCommand, InvokeCommand, LambdaClient } from "@aws-sdk/client-lambda";
import { HOUR_MS, MINUTE_MS } from "../../functions/model/time.ts";
import {
  METRIC_DIMENSION,
  METRIC_NAMESPACE,
  METRICS,
  OVERDUE_SECONDS,
} from "../../functions/telemetry/metrics.ts";
import { queueLength, sqsOf } from "../aws/queues.ts";
import type { Stack } from "../aws/stack.ts";
import { counted } from "../output.ts";
import { type Finding, fail, ok, warn } from "./finding.ts";

/** Three sweeps. */
const SWEEP_WINDOW_MS = 15 * MINUTE_MS;
/** A sweep within this time shows that an instance is not new, though its stack has just been updated. */
const HISTORY_MS = 12 * HOUR_MS;
const COMFORTABLE_CONCURRENCY = 100;

async function invokeSweeper({ aws, info }: Stack): Promise<Finding> {
  const { FunctionError } = await new LambdaClient(aws).send(
    new InvokeCommand({ FunctionName: info.functionNames.sweeper, Payload: "{}" }),
  );
  return FunctionError
    ? fail("it failed when invoked; see its log")
    : warn("it works when invoked; it is too new to show that its rule fires");
}

/** Invoking it would feed the alarm on its silence and hide a stopped rule, so that is only for a new instance. */
export async function checkSweeper(stack: Stack): Promise<Finding> {
  const now = Date.now();
  const { Datapoints = [] } = await new CloudWatchClient(stack.aws).send(
    new GetMetricStatisticsCommand({
      Namespace: METRIC_NAMESPACE,
      MetricName: METRICS.oldestOverdueSeconds,
      Dimensions: [{ Name: METRIC_DIMENSION, Value: stack.info.instance }],
      StartTime: new Date(now - HISTORY_MS),
      EndTime: new Date(now),
      Period: 60,
      Statistics: ["Maximum"],
    }),
  );
  const [last] = Datapoints.toSorted((a, b) => Number(b.Timestamp) - Number(a.Timestamp));
  if (!last && now - stack.deployedAt < SWEEP_WINDOW_MS) return invokeSweeper(stack);
  if (!last || now - Number(last.Timestamp) > SWEEP_WINDOW_MS)
    return fail("no sweep has finished in 15 minutes, so a lost timer would stay lost");
  const overdueSeconds = last.Maximum ?? 0;
  const ran = `it ran ${Math.floor((now - Number(last.Timestamp)) / MINUTE_MS)} min ago`;
  return overdueSeconds >= OVERDUE_SECONDS
    ? warn(`${ran}, and found work ${overdueSeconds} s overdue`)
    : ok(ran);
}

export async function checkDeadLetters(stack: Stack): Promise<Finding> {
  const sqs = sqsOf(stack);
  const { ingestDeadLetters, timerDeadLetters } = stack.info.queueUrls;
  const { fifoUrls } = stack.info;
  const [standard, timers, fifo] = await Promise.all([
    queueLength(sqs, ingestDeadLetters),
    queueLength(sqs, timerDeadLetters),
    fifoUrls ? queueLength(sqs, fifoUrls.deadLetters) : 0,
  ]);
  const events = standard + fifo;
  if (events > 0)
    return fail(`${counted(events, "event")} could not be stored; see "reknock redrive --dry-run"`);
  if (timers > 0) return warn(`${counted(timers, "timer")} failed; see "reknock redrive --timers --dry-run"`);
  return ok(`${fifoUrls ? "all three" : "both"} queues are empty`);
}

export async function checkConcurrency({ aws, info }: Stack): Promise<Finding> {
  const { AccountLimit } = await new LambdaClient(aws).send(new GetAccountSettingsCommand());
  const unreserved = AccountLimit?.UnreservedConcurrentExecutions ?? 0;
  const detail = `the account can run ${unreserved} unreserved Lambda invocations at once`;
  if (unreserved <= (info.queueConcurrency ?? 0)) {
    return warn(
      `${detail}, and the queues may take ${info.queueConcurrency}, which would starve the API; ` +
        `set concurrency.total to ${unreserved}, or ask Service Quotas for more "Concurrent executions"`,
    );
  }
  return unreserved >= COMFORTABLE_CONCURRENCY
    ? ok(detail)
    : warn(`${detail}; before production, ask Service Quotas for more "Concurrent executions"`);
}
