import type { Clock } from "../model/time.ts";
import { METRIC_DIMENSION, METRIC_NAMESPACE, METRICS, type MetricName } from "./metrics.ts";

/** Scalars only, so that no record, payload or secret can reach a log by way of an object. */
export type LogFields = Record<string, string | number | boolean | undefined>;

/** One invocation's log lines and metrics, as JSON lines. Metrics use CloudWatch's embedded format. */
export class Telemetry {
  /** Who asked, for the audit log. */
  actor = "reknock";
  private wasThrottled = false;
  private readonly totals = new Map<MetricName, number>();

  constructor(
    private readonly instance: string,
    private readonly clock: Clock,
    private readonly write: (line: string) => void,
  ) {}

  log(kind: string, fields: LogFields): void {
    this.write(JSON.stringify({ log: kind, ...fields }));
  }

  count(name: MetricName, value = 1): void {
    this.totals.set(name, (this.totals.get(name) ?? 0) + value);
  }

  fault(during: string, error: unknown): void {
    this.count(METRICS.faults);
    const { name, message, stack, cause } = error instanceof Error ? error : new Error(String(error));
    this.log("fault", {
      during,
      // The parser quotes the text it choked on.
      error: name === "SyntaxError" ? name : `${name}: ${message}`,
      cause: cause instanceof Error ? cause.message.slice(0, 300) : undefined,
      at: stack
        ?.split("\n")
        .find((line) => line.startsWith("    at "))
        ?.trim(),
    });
  }

  /** The table's first throttle in an invocation. It counts as a fault so that it needs no alarm of its own. */
  throttled(): void {
    if (this.wasThrottled) return;
    this.wasThrottled = true;
    this.count(METRICS.faults);
    this.log("throttled", {});
  }

  flush(): void {
    if (this.totals.size === 0) return;
    const Metrics = [...this.totals.keys()].map((Name) => ({ Name }));
    const directive = { Namespace: METRIC_NAMESPACE, Dimensions: [[METRIC_DIMENSION]], Metrics };
    const _aws = { Timestamp: this.clock.now(), CloudWatchMetrics: [directive] };
    this.write(
      JSON.stringify({ _aws, [METRIC_DIMENSION]: this.instance, ...Object.fromEntries(this.totals) }),
    );
    this.totals.clear();
  }
}

export function audit({ telemetry }: { telemetry: Telemetry }, action: string, fields: LogFields): void {
  telemetry.log("audit", { action, actor: telemetry.actor, ...fields });
}

/** For work that something else makes up for if it fails, such as a timer that the sweep stands behind. */
export async function bestEffort<T>(
  { telemetry }: { telemetry: Telemetry },
  during: string,
  work: Promise<T>,
): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    telemetry.fault(during, error);
    return undefined;
  }
}
