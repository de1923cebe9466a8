import { AlarmStatusWidget, Dashboard, GraphWidget, type IMetric, Stats } from "aws-cdk-lib/aws-cloudwatch";
import type { Construct } from "constructs";
import { METRICS, type MetricName } from "../functions/telemetry/metrics.ts";
import type { Alarms } from "./alarms.ts";
import {
  archiveLag,
  failedAttemptPercent,
  functionThrottles,
  ownMetric,
  tableThrottles,
  type Watched,
} from "./signals.ts";

function graph(title: string, left: IMetric[], right?: IMetric[]): GraphWidget {
  return new GraphWidget({ title, left, right, width: 8, leftYAxis: { min: 0 }, rightYAxis: { min: 0 } });
}

/** Customers' endpoints at the top, Reknock itself below. */
export function createDashboard(scope: Construct, watched: Watched, alarms: Alarms): Dashboard {
  const { instance, httpApi, table, queues, functions, archiver } = watched;
  const own = (name: MetricName): IMetric => ownMetric(instance, name);
  const eachFunction = (metricName: string, statistic: string): IMetric[] =>
    (["api", "worker", "ingest", "sweeper"] as const).map((label) =>
      functions[label].metric(metricName, { label, statistic }),
    );
  const depthOf = (
    ...names: ("timers" | "bulk" | "ingest" | "timerDeadLetters" | "ingestDeadLetters")[]
  ): IMetric[] => names.map((label) => queues[label].metricApproximateNumberOfMessagesVisible({ label }));
  const fifoDepthOf = (name: "ingest" | "deadLetters"): IMetric[] =>
    queues.fifo ? [queues.fifo[name].metricApproximateNumberOfMessagesVisible({ label: "FIFO" })] : [];
  const answers = { statistic: Stats.SUM };
  return new Dashboard(scope, "Dashboard", {
    widgets: [
      [
        new AlarmStatusWidget({
          title: "Customers' endpoints",
          alarms: alarms.endpoint,
          width: 24,
          height: 2,
        }),
      ],
      [
        graph("Attempts", [own(METRICS.attempts), own(METRICS.failedAttempts)]),
        graph("Failed attempts, %", [failedAttemptPercent(instance)]),
        graph("Failed webhooks, and subscriptions entering ERROR", [
          own(METRICS.deadLetters),
          own(METRICS.subscriptionErrors),
        ]),
      ],
      [new AlarmStatusWidget({ title: "Reknock", alarms: alarms.service, width: 24, height: 3 })],
      [
        graph("API requests", [
          httpApi.metricCount(),
          httpApi.metricClientError(answers),
          httpApi.metricServerError(answers),
        ]),
        graph("API latency, with first attempts", [
          httpApi.metricLatency({ statistic: "p50" }),
          httpApi.metricLatency({ statistic: "p99" }),
        ]),
        graph("Faults and crashes", [own(METRICS.faults), ...eachFunction("Errors", Stats.SUM)]),
      ],
      [
        graph("Lateness, seconds", [
          own(METRICS.oldestOverdueSeconds),
          queues.ingest.metricApproximateAgeOfOldestMessage({ label: "oldest in ingest" }),
        ]),
        graph("Messages waiting", [...depthOf("timers", "bulk", "ingest"), ...fifoDepthOf("ingest")]),
        graph("Dead-letter queues", [
          ...depthOf("timerDeadLetters", "ingestDeadLetters"),
          ...fifoDepthOf("deadLetters"),
        ]),
      ],
      [
        graph("Invocations at once", eachFunction("ConcurrentExecutions", Stats.MAXIMUM)),
        graph("Duration, p99", eachFunction("Duration", "p99")),
        graph("Table units", [
          table.metricConsumedWriteCapacityUnits(),
          table.metricConsumedReadCapacityUnits(),
        ]),
      ],
      [
        graph("Throttles", [...functionThrottles(watched), ...tableThrottles(watched)]),
        ...(archiver
          ? [
              graph(
                "Archive: lag in milliseconds, and failures",
                [archiveLag(archiver)],
                [archiver.metricErrors()],
              ),
            ]
          : []),
      ],
    ],
  });
}
