import { hash } from "node:crypto";
import type { FifoFields, MessageAttributes, Queue } from "./queue.ts";
import { ServiceError } from "./service-error.ts";

interface Entry extends FifoFields {
  Id?: string;
  MessageBody: string;
  DelaySeconds?: number;
  MessageAttributes?: MessageAttributes;
}

export interface SqsInput extends Entry {
  QueueUrl: string;
  Entries?: Entry[];
  MaxNumberOfMessages?: number;
  VisibilityTimeout?: number;
  ReceiptHandle?: string;
}

function send(queue: Queue, entry: Entry): object {
  const { Id, MessageBody, DelaySeconds = 0, MessageAttributes = {} } = entry;
  if (Object.keys(MessageAttributes).length > 10)
    throw new ServiceError("InvalidParameterValue", "A message has at most 10 attributes");
  if (!Number.isInteger(DelaySeconds) || DelaySeconds < 0 || DelaySeconds > 900) {
    throw new ServiceError("InvalidParameterValue", "DelaySeconds must be a whole number from 0 to 900");
  }
  const { id } = queue.send(MessageBody, DelaySeconds, MessageAttributes, entry);
  return { Id, MessageId: id, MD5OfMessageBody: hash("md5", MessageBody) };
}

/** It answers at once, whatever wait was asked for. A message's id serves as its receipt. */
function receive(queue: Queue, { MaxNumberOfMessages = 1, VisibilityTimeout = 30 }: SqsInput): object {
  const messages = queue.take(MaxNumberOfMessages);
  for (const message of messages) queue.putBack(message, VisibilityTimeout);
  return {
    Messages: messages.map(({ id, body, attributes, sentAt, group }) => ({
      MessageId: id,
      ReceiptHandle: id,
      Body: body,
      MD5OfBody: hash("md5", body),
      Attributes: { SentTimestamp: String(sentAt), MessageGroupId: group },
      MessageAttributes: attributes,
    })),
  };
}

export function answerSqs(queues: Queue[], operation: string, input: SqsInput): object {
  const queue = queues.find(({ url }) => url === input.QueueUrl);
  if (!queue) throw new ServiceError("QueueDoesNotExist", "The specified queue does not exist");
  return answerQueue(queue, operation, input);
}

export function answerQueue(queue: Queue, operation: string, input: SqsInput): object {
  const { Entries = [] } = input;
  switch (operation) {
    case "SendMessage":
      return send(queue, input);
    case "SendMessageBatch":
      if (Entries.length > 10) throw new ServiceError("TooManyEntriesInBatchRequest", "At most 10 entries");
      return { Successful: Entries.map((entry) => send(queue, entry)), Failed: [] };
    case "ReceiveMessage":
      return receive(queue, input);
    case "DeleteMessage":
      queue.remove(input.ReceiptHandle);
      return {};
    case "ChangeMessageVisibility":
      queue.reveal(input.ReceiptHandle, input.VisibilityTimeout ?? 0);
      return {};
    case "GetQueueAttributes":
      return { Attributes: { ApproximateNumberOfMessages: String(queue.messages.length) } };
    default:
      throw new ServiceError("UnsupportedOperation", `The stand-in has no ${operation}`);
  }
}
