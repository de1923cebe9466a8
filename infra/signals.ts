import { Duration } from "aws-cdk-lib";
import type { HttpApi } from "aws-cdk-lib/aws-apigatewayv2";
import { MathExpression, Metric, type MetricOptions, Stats } from "aws-cdk-lib/aws-cloudwatch";
import type { ITable } from "aws-cdk-lib/aws-dynamodb";
import {
  METRIC_DIMENSION,
  METRIC_NAMESPACE,
  METRICS,
  type MetricName,
} from "../functions/telemetry/metrics.ts";
import type { Functions } from "./functions.ts";
import type { Queues } from "./queues.ts";

/** Among fewer attempts than this in a period, a share of failures means little. */
const MIN_ATTEMPTS_FOR_RATE = 20;

/** What the alarms and the dashboard look at. Every period is CDK's default, 5 minutes. */
export interface Watched {
  instance: string;
  httpApi: HttpApi;
  table: ITable;
  queues: Queues;
  functions: Functions;
}

export function ownMetric(instance: string, metricName: MetricName, options?: MetricOptions): Metric {
  return new Metric({
    namespace: METRIC_NAMESPACE,
    metricName,
    dimensionsMap: { [METRIC_DIMENSION]: instance },
    statistic: metricName === METRICS.oldestOverdueSeconds ? Stats.MAXIMUM : Stats.SUM,
    period: Duration.minutes(5),
    ...options,
  });
}

export function failedAttemptPercent(instance: string): MathExpression {
  return new MathExpression({
    label: "Failed attempts, %",
    expression: `IF(attempts >= ${MIN_ATTEMPTS_FOR_RATE}, 100 * FILL(failed, 0) / attempts, 0)`,
    usingMetrics: {
      attempts: ownMetric(instance, METRICS.attempts),
      failed: ownMetric(instance, METRICS.failedAttempts),
    },
  });
}

/** An alarm is billed by the metric. Throttles elsewhere show as faults, a stalled ingest or a stopped sweeper. */
export function throttles({ functions, table }: Watched): MathExpression {
  return new MathExpression({
    label: "Throttles",
    expression: "FILL(api, 0) + FILL(worker, 0) + FILL(writes, 0)",
    usingMetrics: {
      api: functions.api.metricThrottles({ label: "api" }),
      worker: functions.worker.metricThrottles({ label: "worker" }),
      writes: table.metric("WriteThrottleEvents", { statistic: Stats.SUM, label: "table writes" }),
    },
  });
}
