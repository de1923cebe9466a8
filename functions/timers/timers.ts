import pLimit from "p-limit";
import { batcher } from "../async/batcher.ts";
import { type AwsClients, MAX_AWS_CALLS_AT_ONCE } from "../aws/clients.ts";
import { awsErrorName, callAws, Unavailable } from "../aws/fault.ts";
import type { Environment } from "../config/config.ts";
import { type Clock, formatTime, MINUTE_MS, SECOND_MS } from "../model/time.ts";
import type { Timer } from "../model/timer.ts";
import { encodeTimer, scheduleNameOf } from "./message.ts";

export const MAX_SQS_DELAY_MS = 900 * SECOND_MS;

/** Scheduler fires at some point in the minute asked for, so it is asked early and the worker arms the rest. */
const SCHEDULER_LEAD_MS = 3 * MINUTE_MS;

/** SQS counts whole seconds. A runner's timer comes up to this early, and the runner sleeps for the rest. */
export const RUNNER_LEAD_MS = 900;

/** Background work has a queue and a concurrency cap of its own, so it cannot delay a delivery. */
type Lane = "timers" | "bulk";

function laneOf({ kind }: Timer): Lane {
  return kind === "job" || kind === "count" ? "bulk" : "timers";
}

function delaySecondsOf({ timer, dueAt }: Armed, now: number): number {
  const delayMs = dueAt - now - (timer.kind === "runner" ? RUNNER_LEAD_MS : 0);
  return Math.ceil(Math.min(Math.max(delayMs, 0), MAX_SQS_DELAY_MS) / SECOND_MS);
}

interface Armed {
  timer: Timer;
  dueAt: number;
}

export class Timers {
  private readonly limit = pLimit(MAX_AWS_CALLS_AT_ONCE);
  private readonly enqueue: Record<Lane, (armed: Armed) => Promise<void>>;

  constructor(
    private readonly aws: AwsClients,
    private readonly env: Environment,
    private readonly clock: Clock,
  ) {
    const into = (queueUrl: string): ((armed: Armed) => Promise<void>) =>
      batcher((batch: Armed[]) => this.limit(() => this.sendBatch(queueUrl, batch)), { maxSize: 10 });
    this.enqueue = { timers: into(env.REKNOCK_TIMERS_QUEUE_URL), bulk: into(env.REKNOCK_BULK_QUEUE_URL) };
  }

  /** Has the worker look at an item at `dueAt`. */
  arm(timer: Timer, dueAt: number): Promise<void> {
    const lane = laneOf(timer);
    return dueAt - this.clock.now() <= MAX_SQS_DELAY_MS
      ? this.enqueue[lane]({ timer, dueAt })
      : this.limit(() => this.schedule({ timer, dueAt }, lane));
  }

  private async sendBatch(QueueUrl: string, batch: Armed[]): Promise<(Error | undefined)[]> {
    const { client, sdk } = await this.aws.sqs();
    const now = this.clock.now();
    const Entries = batch.map(({ timer, dueAt }, index) => ({
      Id: String(index),
      MessageBody: encodeTimer(timer, dueAt),
      DelaySeconds: delaySecondsOf({ timer, dueAt }, now),
      // On a standard queue this turns on fair queuing: one tenant's backlog does not go first.
      MessageGroupId: timer.tenantId,
    }));
    const { Failed = [] } = await callAws("SendMessageBatch", () =>
      client.send(new sdk.SendMessageBatchCommand({ QueueUrl, Entries })),
    );
    return Entries.map(({ Id }) => {
      const failure = Failed.find((entry) => entry.Id === Id);
      return failure && new Unavailable(`SendMessageBatch failed in part: ${failure.Code}`);
    });
  }

  private async schedule({ timer, dueAt }: Armed, lane: Lane): Promise<void> {
    const { client, sdk } = await this.aws.scheduler();
    const Input = encodeTimer(timer, dueAt);
    const command = new sdk.CreateScheduleCommand({
      Name: scheduleNameOf(timer, dueAt),
      GroupName: this.env.REKNOCK_SCHEDULE_GROUP,
      ScheduleExpression: `at(${formatTime(dueAt - SCHEDULER_LEAD_MS)})`,
      FlexibleTimeWindow: { Mode: "OFF" },
      ActionAfterCompletion: "DELETE",
      Target: {
        Arn: lane === "bulk" ? this.env.REKNOCK_BULK_QUEUE_ARN : this.env.REKNOCK_TIMERS_QUEUE_ARN,
        RoleArn: this.env.REKNOCK_SCHEDULER_ROLE_ARN,
        Input,
      },
    });
    await callAws("CreateSchedule", () => client.send(command)).catch((error: unknown) => {
      if (awsErrorName(error) !== "ConflictException") throw error;
    });
  }
}
