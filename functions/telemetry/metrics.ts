export const METRIC_NAMESPACE = "Reknock";

/** The only dimension. Each value is billed as a metric of its own, so it is never a tenant or a URL. */
export const METRIC_DIMENSION = "Instance";

/** Shared by the code that emits a metric and the alarm that watches it. */
export const METRICS = {
  /** HTTP requests for webhooks, pings aside. */
  attempts: "Attempts",
  failedAttempts: "FailedAttempts",
  deadLetters: "DeadLetters",
  subscriptionErrors: "SubscriptionErrors",
  /** Something of ours went wrong, whether or not a caller noticed. */
  faults: "Faults",
  /**
   * The oldest wait that is Reknock's own fault. Emitted once by every sweep that completes, so its absence
   * means that the sweeper has stopped.
   */
  oldestOverdueSeconds: "OldestOverdueSeconds",
} as const;

/** A wait this long is worth an operator's attention, if the next sweep finds one too. */
export const OVERDUE_SECONDS = 120;

export type MetricName = (typeof METRICS)[keyof typeof METRICS];
