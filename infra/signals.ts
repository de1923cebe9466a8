import { Duration } from "aws-cdk-lib";
import type { HttpApi } from "aws-cdk-lib/aws-apigatewayv2";
import { MathExpression, Metric, type MetricOptions, Stats } from "aws-cdk-lib/aws-cloudwatch";
import type { ITable } from "aws-cdk-lib/aws-dynamodb";
import type { IFunction } from "aws-cdk-lib/aws-lambda";
import { TABLE_SCHEMA } from "../functions/store/schema.ts";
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
  archiver?: IFunction;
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

/** DynamoDB counts the table's throttles apart from each index's. */
export function tableThrottles({ table }: Watched): Metric[] {
  const indexNames = [undefined, ...TABLE_SCHEMA.indexes.map(({ name }) => name)];
  return indexNames.flatMap((index) =>
    ["Read", "Write"].map((kind) =>
      table.metric(`${kind}ThrottleEvents`, {
        label: `${index ?? "table"} ${kind.toLowerCase()}s`,
        statistic: Stats.SUM,
        dimensionsMap: { TableName: table.tableName, ...(index && { GlobalSecondaryIndexName: index }) },
      }),
    ),
  );
}

/** A throttled sweeper shows as one that has stopped. */
export function functionThrottles({ functions }: Watched): Metric[] {
  return (["api", "worker", "ingest"] as const).map((label) => functions[label].metricThrottles({ label }));
}

/** In milliseconds, how old a batch was when Lambda handed it over. A batch that keeps failing keeps ageing. */
export function archiveLag(archiver: IFunction): Metric {
  return archiver.metric("IteratorAge", { statistic: Stats.MAXIMUM });
}

export function sumOf(label: string, metrics: Metric[]): MathExpression {
  const usingMetrics = Object.fromEntries(metrics.map((metric, index) => [`m${index}`, metric]));
  const terms = Object.keys(usingMetrics).map((id) => `FILL(${id}, 0)`);
  return new MathExpression({ label, expression: terms.join(" + "), usingMetrics });
}
