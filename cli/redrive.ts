import {
  ChangeMessageVisibilityCommand,
  DeleteMessageCommand,
  type Message,
  ReceiveMessageCommand,
  SendMessageCommand,
  type SQSClient,
} from "@aws-sdk/client-sqs";
import pLimit from "p-limit";
import { together } from "../functions/async/together.ts";
import { FIRST_ID_ATTRIBUTE, REASON_ATTRIBUTE } from "../functions/ingest/ingest.ts";
import { MINUTE_MS } from "../functions/model/time.ts";
import { sqsOf } from "./aws/queues.ts";
import type { Context } from "./context.ts";
import { EXIT, UsageError } from "./exit.ts";
import { counted, note, print, printJsonLine } from "./output.ts";
import { Progress } from "./progress.ts";

export interface RedriveFlags {
  dryRun?: boolean;
  discard?: string[];
  timers?: boolean;
}

/** Long enough for a message that was sent back to be refused again, so that this run can say so. */
const WAIT_SECONDS = 5;
/** If the process is killed, what it was looking at comes back after this long. */
const HIDE_SECONDS = 300;

interface DeadLetter {
  /** The id that ingest gives its event if it has none. SQS keeps a message's id when it dead-letters it. */
  id: string;
  reason: string;
  body: string;
  /** Only from the FIFO queue. */
  group?: string;
}

function deadLetterOf(
  { MessageId = "", Body = "", MessageAttributes = {}, Attributes }: Message,
  isFifo: boolean,
): DeadLetter {
  const attribute = (name: string): string | undefined => MessageAttributes[name]?.StringValue;
  // The names that EventBridge gives to a message that it could not deliver.
  const undelivered = [attribute("ERROR_CODE"), attribute("ERROR_MESSAGE")].filter(Boolean).join(" ");
  return {
    id: attribute(FIRST_ID_ATTRIBUTE) ?? MessageId,
    reason:
      attribute(REASON_ATTRIBUTE) ?? (undelivered || "It could not be handled in the tries that SQS allows."),
    body: Body,
    group: isFifo ? Attributes?.MessageGroupId : undefined,
  };
}

/**
 * Offers each message once. One that `take` does not take stays hidden until the end, and then is put back. In a
 * FIFO queue it hides the rest of its group too, beyond those that were received with it.
 */
async function visit(
  sqs: SQSClient,
  QueueUrl: string,
  take: (letter: DeadLetter, messageId?: string) => Promise<boolean>,
): Promise<void> {
  const isFifo = QueueUrl.endsWith(".fifo");
  // With a minute for our clock being behind. Without a bound, a publisher that keeps at it would keep us here.
  const lastSentAt = Date.now() + MINUTE_MS;
  const receipts = new Map<string | undefined, string | undefined>();
  const isOld = ({ Attributes }: Message): boolean => Number(Attributes?.SentTimestamp ?? 0) <= lastSentAt;
  async function offer(message: Message): Promise<void> {
    const { MessageId, ReceiptHandle } = message;
    if (!(await take(deadLetterOf(message, isFifo), MessageId))) return;
    await sqs.send(new DeleteMessageCommand({ QueueUrl, ReceiptHandle }));
    receipts.delete(MessageId);
  }
  try {
    for (let more = true; more; ) {
      const { Messages = [] } = await sqs.send(
        new ReceiveMessageCommand({
          QueueUrl,
          MaxNumberOfMessages: 10,
          WaitTimeSeconds: WAIT_SECONDS,
          VisibilityTimeout: HIDE_SECONDS,
          MessageAttributeNames: ["All"],
          MessageSystemAttributeNames: ["SentTimestamp", "MessageGroupId"],
        }),
      );
      more = Messages.some((message) => isOld(message) && !receipts.has(message.MessageId));
      // All are noted first, so that a failure leaves none of them hidden.
      const unseen = Messages.filter(({ MessageId }) => !receipts.has(MessageId));
      for (const { MessageId, ReceiptHandle } of Messages) receipts.set(MessageId, ReceiptHandle);
      if (isFifo) for (const message of unseen) await offer(message);
      else await together(unseen.map(offer));
    }
  } finally {
    // One that cannot be put back comes back by itself.
    await pLimit(10).map(receipts.values(), (ReceiptHandle) =>
      sqs
        .send(new ChangeMessageVisibilityCommand({ QueueUrl, ReceiptHandle, VisibilityTimeout: 0 }))
        .catch(() => undefined),
    );
  }
}

export async function redrive(cli: Context, { dryRun, discard, timers }: RedriveFlags): Promise<void> {
  if (dryRun && discard) throw new UsageError("Give either --dry-run or --discard.");
  const { stack } = await cli.target(dryRun ? "read" : "change");
  if (!stack) throw new UsageError("Only a deployment in AWS has dead-letter queues. Name it with --stack.");
  const sqs = sqsOf(stack);
  const { ingest, ingestDeadLetters, bulk, timerDeadLetters } = stack.info.queueUrls;
  const { fifoUrls } = stack.info;
  const routes = [timers ? { from: timerDeadLetters, to: bulk } : { from: ingestDeadLetters, to: ingest }];
  if (fifoUrls && !timers) routes.push({ from: fifoUrls.deadLetters, to: fifoUrls.ingest });
  const progress = new Progress();
  const taken = new Set<string>();
  let left = 0;

  async function leave(letter: DeadLetter): Promise<false> {
    left++;
    progress.clear();
    if (cli.flags.json) await printJsonLine(letter);
    else
      await Promise.all([print(`${letter.id}  ${letter.reason}`), print(`  ${letter.body.slice(0, 200)}`)]);
    return false;
  }

  async function sendBack(to: string, { id, body, group }: DeadLetter, messageId?: string): Promise<true> {
    taken.add(id);
    const MessageAttributes = { [FIRST_ID_ATTRIBUTE]: { DataType: "String", StringValue: id } };
    // A new id for each time that it was set aside, or a second redrive within 5 minutes would be dropped as a duplicate.
    const fifo = group && { MessageGroupId: group, MessageDeduplicationId: messageId };
    await sqs.send(new SendMessageCommand({ QueueUrl: to, MessageBody: body, MessageAttributes, ...fifo }));
    progress.show(`Sent back ${counted(taken.size, "message")}`);
    return true;
  }

  process.exitCode = EXIT.failed;
  for (const { from, to } of routes) {
    await visit(sqs, from, async (letter, messageId) => {
      if (discard) return discard.includes(letter.id) && Boolean(taken.add(letter.id));
      return dryRun || taken.has(letter.id) ? leave(letter) : sendBack(to, letter, messageId);
    }).finally(() => progress.clear());
  }

  const summarise = (fields: object, line: string): Promise<void> =>
    cli.flags.json ? printJsonLine(fields) : print(line);
  const missing = discard?.filter((id) => !taken.has(id)) ?? [];
  if (dryRun) note(`${counted(left, "message")} in the dead-letter queue.`);
  else if (discard)
    await summarise({ discarded: taken.size }, `Discarded ${counted(taken.size, "message")}.`);
  else {
    const line = `Sent back ${counted(taken.size, "message")}; ${left} came back, refused again.`;
    await summarise({ sent_back: taken.size, refused_again: left }, line);
  }
  if (missing.length > 0) throw new Error(`The dead-letter queue has no message ${missing.join(", ")}.`);
  if (dryRun || left === 0) process.exitCode = 0;
}
