import type { SQSBatchResponse, SQSEvent } from "aws-lambda";
import type { Queue } from "./stand-ins/queue.ts";

const BATCH_SIZE = 10;
/** Stands for the visibility timeout. */
const REDELIVERY_SECONDS = 5;

/** Lambda's SQS event source: batches of ten, partial failures, and a cap on invocations at once. */
export class EventSource {
  private readonly running = new Set<Promise<void>>();

  constructor(
    readonly queue: Queue,
    private readonly invoke: (event: SQSEvent) => Promise<SQSBatchResponse>,
    private readonly concurrency: number,
  ) {}

  /** Starts invocations for the messages that are visible now. */
  poll(): void {
    while (this.running.size < this.concurrency) {
      const messages = this.queue.take(BATCH_SIZE);
      if (messages.length === 0) return;
      const invocation = this.invoke({ Records: messages.map((message) => this.queue.recordOf(message)) })
        .then(
          ({ batchItemFailures }) =>
            messages.filter(({ id }) => batchItemFailures.some((failure) => failure.itemIdentifier === id)),
          () => messages,
        )
        .then((failed) => {
          for (const message of messages) {
            if (failed.includes(message)) this.queue.putBack(message, REDELIVERY_SECONDS);
            else this.queue.finish(message);
          }
          this.running.delete(invocation);
        });
      this.running.add(invocation);
    }
  }

  get busy(): boolean {
    return this.running.size > 0;
  }

  async idle(): Promise<void> {
    await Promise.all(this.running);
  }
}
