import { randomUUID } from "node:crypto";
import { getOrMake } from "../../functions/model/get-or-make.ts";
import type { Clock } from "../../functions/model/time.ts";
import { FifoQueue } from "./fifo-queue.ts";
import { Queue } from "./queue.ts";
import { ServiceError } from "./service-error.ts";
import { answerQueue, type SqsInput } from "./sqs.ts";
import type { RoleSession } from "./sts.ts";

const MAX_ARRIVALS = 1000;
const QUEUE_URL = /^https:\/\/sqs\.([^.]+)\.amazonaws\.com\/(\d{12})\/(.+)$/;

export interface EventsInput {
  Name?: string;
  Entries?: { EventBusName: string; Source: string; DetailType: string; Detail: string }[];
}

/** What a consumer would be given: an SQS message's fields, or an EventBridge event's. */
export type Arrival = { target_arn: string } & Record<string, unknown>;

export function isCustomerQueue({ QueueUrl }: SqsInput): boolean {
  return QUEUE_URL.test(QueueUrl);
}

function startsWith(arn: string, word: string): boolean {
  return new RegExp(`[:/]${word}[^:/]*$`).test(arn);
}

/**
 * Tenants' queues and event buses. Each exists as soon as it is named, unless its name starts with `missing`. One
 * that starts with `denied` refuses everyone. Only a session whose policy names a target can send to it.
 */
export class Customers {
  /** The latest, oldest first. */
  readonly arrivals: Arrival[] = [];
  /** Targets that have been deleted, and those that answer with an error. */
  readonly deleted = new Set<string>();
  readonly errors = new Map<string, ServiceError>();
  private readonly queues = new Map<string, Queue>();

  constructor(private readonly clock: Clock) {}

  private exists(arn: string): boolean {
    return !startsWith(arn, "missing") && !this.deleted.has(arn);
  }

  private authorize(arn: string, session?: RoleSession): void {
    if (!session?.policy.includes(JSON.stringify(arn)) || startsWith(arn, "denied"))
      throw new ServiceError("AccessDeniedException", `Not authorized to send to ${arn}`);
  }

  private arrive(arrival: Arrival): void {
    if (this.arrivals.push(arrival) > MAX_ARRIVALS) this.arrivals.shift();
  }

  answerSqs(operation: string, input: SqsInput, session?: RoleSession): object {
    const [, region, account, name = ""] = QUEUE_URL.exec(input.QueueUrl) ?? [];
    const arn = `arn:aws:sqs:${region}:${account}:${name}`;
    if (!this.exists(arn)) throw new ServiceError("QueueDoesNotExist", "The specified queue does not exist");
    const queue = getOrMake(
      this.queues,
      arn,
      () => new (name.endsWith(".fifo") ? FifoQueue : Queue)(name, this.clock),
    );
    if (!operation.startsWith("SendMessage")) return answerQueue(queue, operation, input);

    this.authorize(arn, session);
    if (this.errors.has(arn)) throw this.errors.get(arn);
    const before = queue.messages.length;
    const answer = answerQueue(queue, operation, input);
    const { MessageBody: Body, MessageAttributes, MessageGroupId } = input;
    if (queue.messages.length > before)
      this.arrive({ target_arn: arn, Body, MessageAttributes, MessageGroupId });
    return answer;
  }

  /** As in AWS, PutEvents reports an entry's failure inside a 200, and drops an event for a missing bus in silence. */
  answerEvents(operation: string, { Name = "", Entries = [] }: EventsInput, session?: RoleSession): object {
    if (operation === "DescribeEventBus") {
      this.authorize(Name, session);
      if (!this.exists(Name)) throw new ServiceError("ResourceNotFoundException", "Event bus does not exist");
      return { Arn: Name };
    }
    const results = Entries.map(({ EventBusName: arn, Source, DetailType, Detail }) => {
      this.authorize(arn, session);
      const error = this.errors.get(arn);
      if (error) return { ErrorCode: error.type, ErrorMessage: error.message };
      if (this.exists(arn))
        this.arrive({
          target_arn: arn,
          source: Source,
          "detail-type": DetailType,
          detail: JSON.parse(Detail),
        });
      return { EventId: randomUUID() };
    });
    return { Entries: results, FailedEntryCount: results.filter(({ ErrorCode }) => ErrorCode).length };
  }
}
