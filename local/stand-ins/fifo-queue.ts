import { MINUTE_MS, SECOND_MS } from "../../functions/model/time.ts";
import { type FifoFields, type MessageAttributes, Queue, type QueuedMessage } from "./queue.ts";
import { ServiceError } from "./service-error.ts";

const DEDUPLICATION_MS = 5 * MINUTE_MS;
const ID = /^[!-~]{1,128}$/;

/** A FIFO queue: a group gives its messages in order, and none while one of them is in flight or hidden. */
export class FifoQueue extends Queue {
  private kept: QueuedMessage[] = [];
  private readonly recent = new Map<string, QueuedMessage>();

  override send(
    body: string,
    delaySeconds = 0,
    attributes: MessageAttributes = {},
    fifo: FifoFields = {},
  ): QueuedMessage {
    const { MessageGroupId: group = "", MessageDeduplicationId: name = "" } = fifo;
    if (!ID.test(group) || !ID.test(name) || delaySeconds > 0)
      throw new ServiceError(
        "InvalidParameterValue",
        "A FIFO queue takes a MessageGroupId, a MessageDeduplicationId and no delay",
      );
    for (const [old, { sentAt }] of this.recent) {
      if (sentAt > this.clock.now() - DEDUPLICATION_MS) break;
      this.recent.delete(old);
    }
    const first = this.recent.get(name);
    if (first) return first;
    const message = Object.assign(super.send(body, 0, attributes), { group });
    this.recent.set(name, message);
    this.kept.push(message);
    return message;
  }

  override putBack(message: QueuedMessage, delaySeconds: number): void {
    message.visibleAt = this.clock.now() + delaySeconds * SECOND_MS;
  }

  private opensAt(): Map<string | undefined, number> {
    const times = new Map<string | undefined, number>();
    for (const { group, visibleAt } of this.kept)
      times.set(group, Math.max(times.get(group) ?? 0, visibleAt));
    return times;
  }

  override get nextAt(): number {
    return [...this.opensAt().values()].reduce((a, b) => Math.min(a, b), Number.POSITIVE_INFINITY);
  }

  override get messages(): QueuedMessage[] {
    return [...this.kept];
  }

  override take(most: number): QueuedMessage[] {
    const opensAt = this.opensAt();
    const taken = this.kept
      .filter(({ group }) => (opensAt.get(group) ?? 0) <= this.clock.now())
      .slice(0, most);
    for (const message of taken) {
      message.receives++;
      this.putBack(message, Number.POSITIVE_INFINITY);
    }
    return taken;
  }

  override finish({ id }: QueuedMessage): void {
    this.remove(id);
  }

  override reveal(id: string | undefined, afterSeconds: number): void {
    const message = this.kept.find((one) => one.id === id);
    if (message) this.putBack(message, afterSeconds);
  }

  override remove(id: string | undefined): QueuedMessage | undefined {
    const found = this.kept.find((message) => message.id === id);
    this.kept = this.kept.filter((message) => message !== found);
    return found;
  }

  override purge(): void {
    this.kept = [];
  }
}
