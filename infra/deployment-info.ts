// This file loads no CDK: the CLI imports it too.

/** The description of the stack output that holds a DeploymentInfo as JSON. A stack has one for each instance. */
export const INFO_OUTPUT_DESCRIPTION = "Reknock deployment, for the reknock CLI";

export interface DeploymentInfo {
  /** The value of the metrics' dimension. */
  instance: string;
  url: string;
  adminTokenSecretArn: string;
  tableName: string;
  scheduleGroup: string;
  /** Where a schedule sends its timer, and with which role. */
  scheduleTarget: { Arn: string; RoleArn: string };
  /** The invocations at once that the queues may take together. A stack older than the CLI may not say. */
  queueConcurrency?: number;
  queueUrls: Record<"timers" | "bulk" | "timerDeadLetters" | "ingest" | "ingestDeadLetters", string>;
  /** Only with `fifoIngest`. */
  fifoUrls?: Record<"ingest" | "deadLetters", string>;
  functionNames: Record<"api" | "worker" | "ingest" | "sweeper", string>;
}
