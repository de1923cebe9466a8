import { hash, randomUUID } from "node:crypto";
import type { SQSRecord } from "aws-lambda";
import TinyQueue from "tinyqueue";
import { type Clock, SECOND_MS } from "../../functions/model/time.ts";

export type MessageAttributes = Record<string, { DataType: string; StringValue?: string }>;

export interface FifoFields {
  MessageGroupId?: string;
  MessageDeduplicationId?: string;
}

export interface QueuedMessage {
  group?: string;
  id: string;
  body: string;
  attributes: MessageAttributes;
  sentAt: number;
  visibleAt: number;
  receives: number;
}

interface Entry {
  message: QueuedMessage;
  order: number;
}

/** A standard SQS queue, as far as Reknock needs one: delays and redelivery, on the injected clock. */
export class Queue {
  readonly url: string;
  readonly arn: string;
  private order = 0;
  private waiting = Queue.heap();

  constructor(
    readonly name: string,
    protected readonly clock: Clock,
  ) {
    this.url = `http://127.0.0.1/000000000000/${name}`;
    this.arn = `arn:aws:sqs:us-east-1:000000000000:${name}`;
  }

  private static heap(entries: Entry[] = []): TinyQueue<Entry> {
    return new TinyQueue<Entry>(
      entries,
      (a, b) => a.message.visibleAt - b.message.visibleAt || a.order - b.order,
    );
  }

  send(
    body: string,
    delaySeconds = 0,
    attributes: MessageAttributes = {},
    _fifo?: FifoFields,
  ): QueuedMessage {
    const message = {
      id: randomUUID(),
      body,
      attributes,
      sentAt: this.clock.now(),
      visibleAt: 0,
      receives: 0,
    };
    this.putBack(message, delaySeconds);
    return message;
  }

  putBack(message: QueuedMessage, delaySeconds: number): void {
    message.visibleAt = this.clock.now() + delaySeconds * SECOND_MS;
    this.waiting.push({ message, order: this.order++ });
  }

  /** When the next message becomes visible. */
  get nextAt(): number {
    return this.waiting.peek()?.message.visibleAt ?? Number.POSITIVE_INFINITY;
  }

  get messages(): QueuedMessage[] {
    return this.waiting.data.map((entry) => entry.message);
  }

  /** Removes visible messages. Whoever fails to handle one puts it back. */
  take(most: number): QueuedMessage[] {
    const taken: QueuedMessage[] = [];
    while (taken.length < most && this.nextAt <= this.clock.now()) {
      const { message } = this.waiting.pop() as { message: QueuedMessage };
      message.receives++;
      taken.push(message);
    }
    return taken;
  }

  /** A message that was taken has been handled. A standard queue has forgotten it already. */
  finish(_message: QueuedMessage): void {}

  /** Changes when a hidden message comes back. */
  reveal(id: string | undefined, afterSeconds: number): void {
    const message = this.remove(id);
    if (message) this.putBack(message, afterSeconds);
  }

  /** Whether or not it is visible. */
  remove(id: string | undefined): QueuedMessage | undefined {
    const found = this.messages.find((message) => message.id === id);
    this.waiting = Queue.heap(this.waiting.data.filter(({ message }) => message !== found));
    return found;
  }

  purge(): void {
    this.waiting = Queue.heap();
  }

  /** As Lambda presents it. */
  recordOf({ id, body, attributes, sentAt, receives, group }: QueuedMessage): SQSRecord {
    const lambdaAttributes = Object.entries(attributes).map(([name, { DataType, StringValue }]) => [
      name,
      { dataType: DataType, stringValue: StringValue },
    ]);
    return {
      messageId: id,
      receiptHandle: id,
      body,
      md5OfBody: hash("md5", body),
      messageAttributes: Object.fromEntries(lambdaAttributes),
      attributes: {
        ApproximateReceiveCount: String(receives),
        ApproximateFirstReceiveTimestamp: String(this.clock.now()),
        SentTimestamp: String(sentAt),
        SenderId: "local",
        MessageGroupId: group,
      },
      eventSource: "aws:sqs",
      eventSourceARN: this.arn,
      awsRegion: "us-east-1",
    };
  }
}
