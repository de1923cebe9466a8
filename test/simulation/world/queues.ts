import { hash } from "node:crypto";
import { concurrencyCaps } from "../../../functions/config/concurrency.ts";
import { MINUTE_MS, SECOND_MS } from "../../../functions/model/time.ts";
import { ServiceError } from "../../../local/stand-ins/service-error.ts";

const REDELIVERY_MS = 90 * SECOND_MS;
const MAX_TIMER_RECEIVES = 3;

export const queueArn = (name) => `arn:aws:sqs:us-east-1:000000000000:${name}`;
export const queueUrl = (name) => `http://127.0.0.1:1/000000000000/${name}`;
const queueOf = (address) => address.split(/[/:]/).at(-1);

/** SQS, Scheduler and Lambda's event source. Timers are lost, doubled, late and early. */
export class Queues {
  #visible = { timers: [], bulk: [], ingest: [] };
  #running = { timers: 0, bulk: 0, ingest: 0 };
  #schedules = new Set();

  constructor(world) {
    this.world = world;
    this.caps = concurrencyCaps(world.scenario.totalConcurrency);
  }

  SendMessageBatch({ QueueUrl, Entries }) {
    const answer = { Successful: [], Failed: [] };
    for (const { Id, MessageBody, DelaySeconds } of Entries) {
      if (Entries.length > 10 || !Number.isInteger(DelaySeconds) || DelaySeconds < 0 || DelaySeconds > 900)
        throw new Error(`SQS would refuse ${Entries.length} entries with a delay of ${DelaySeconds}`);
      if (this.world.strikes("partialSend")) {
        this.world.network.caller.harmed = true;
        answer.Failed.push({ Id, Code: "InternalError", SenderFault: false });
        continue;
      }
      this.send(queueOf(QueueUrl), MessageBody, DelaySeconds * SECOND_MS);
      answer.Successful.push({ Id, MessageId: Id, MD5OfMessageBody: hash("md5", MessageBody) });
    }
    return answer;
  }

  /** The ingest queue's dead letters. */
  SendMessage({ MessageBody }) {
    this.world.observer.setAside.add(MessageBody);
    return { MessageId: "0", MD5OfMessageBody: hash("md5", MessageBody) };
  }

  CreateSchedule({ Name, ScheduleExpression, Target }) {
    const { timeline, dice } = this.world;
    if (this.#schedules.has(Name)) throw new ServiceError("ConflictException", "It exists", 409);
    this.#schedules.add(Name);
    timeline.at(Date.parse(`${ScheduleExpression.slice(3, -1)}Z`) + dice.between(0, MINUTE_MS - 1), () => {
      this.#schedules.delete(Name);
      this.send(queueOf(Target.Arn), Target.Input);
    });
    return { ScheduleArn: Name };
  }

  /** An ingest message is its event's only copy, so it is never lost. */
  send(queue, body, delayMs = 0, onHandled = () => {}) {
    const { world } = this;
    const { dice } = world;
    const messageId = dice.uuid();
    const copies = world.strikes("doubledMessage") ? 2 : 1;
    if (queue !== "ingest" && world.strikes("lostMessage")) return;
    for (let copy = 0; copy < copies; copy++) {
      let afterMs = delayMs + copy * dice.pick([0, 20, 1500, 40_000]);
      if (world.strikes("lateMessage")) afterMs += dice.between(0, dice.pick([10_000, 8 * MINUTE_MS]));
      else if (world.strikes("earlyMessage")) afterMs = dice.between(0, delayMs);
      this.#show(queue, { messageId, body, onHandled, sentAt: world.timeline.now, receives: 0 }, afterMs);
    }
  }

  #show(queue, message, afterMs) {
    const { timeline, dice } = this.world;
    timeline.after(afterMs, () => {
      if (this.#visible[queue].push(message) === 1)
        timeline.after(dice.between(1, 30), () => this.#poll(queue));
    });
  }

  /** Messages past the queue's cap on invocations stay visible until one ends. */
  #poll(queue) {
    const visible = this.#visible[queue];
    // Copies of a message may go to two Lambdas at the same moment.
    const first = this.world.dice.between(0, Math.min(visible.length, 10));
    for (let size = first || 10; visible.length > 0 && this.#running[queue] < this.caps[queue]; size = 10) {
      this.#running[queue]++;
      this.#hand(queue, visible.splice(0, size)).then(() => {
        this.#running[queue]--;
        if (visible.length > 0) this.#poll(queue);
      });
    }
  }

  async #hand(queue, messages) {
    const Records = messages.map(({ messageId, body, sentAt, receives }) => ({
      messageId,
      body,
      attributes: { SentTimestamp: String(sentAt), ApproximateReceiveCount: String(receives + 1) },
      messageAttributes: {},
      eventSourceARN: queueArn(queue),
    }));
    const result = await this.world.start(queue === "ingest" ? "ingest" : "worker").invoke({ Records });
    for (const message of messages) {
      const failed =
        result?.batchItemFailures.some((item) => item.itemIdentifier === message.messageId) ?? true;
      if (!failed) message.onHandled();
      else if (queue === "ingest" || ++message.receives < MAX_TIMER_RECEIVES)
        this.#show(queue, message, REDELIVERY_MS);
    }
  }
}
