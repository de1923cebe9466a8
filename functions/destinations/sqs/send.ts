import { hash } from "node:crypto";
import { SendMessageCommand, SQSClient } from "../../aws/sdk-sqs.ts";
import { getOrMake } from "../../model/get-or-make.ts";
import { queueUrlOf } from "../aws/arns.ts";
import { awsDestination, type Delivery, requireFit } from "../aws/attempt.ts";
import type { Session } from "../aws/tenant-roles.ts";

/** SQS allows 10 attributes. These nine have one each, and all other headers share the tenth. */
const OWN_ATTRIBUTES = [
  "webhook-id",
  "webhook-timestamp",
  "webhook-signature",
  "content-type",
  "content-transfer-encoding",
  "reknock-tenant",
  "reknock-webhook-key",
  "reknock-event-time",
  "reknock-sequence",
];

/** JSON allows U+FFFE and U+FFFF in a string, and a format that is not JSON can hold control characters. */
const REFUSED_CHARACTER = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u;

const clients = new WeakMap<Session, SQSClient>();

function attributesOf(headers: Record<string, string>): [name: string, value: string][] {
  const all = Object.entries(headers);
  // SQS refuses an empty value.
  const own = all.filter(([name, value]) => OWN_ATTRIBUTES.includes(name) && value !== "");
  const others = all.filter((header) => !own.includes(header));
  return [...own, ["reknock-headers", JSON.stringify(Object.fromEntries(others))]];
}

function fifoFields({ message, webhookKey }: Delivery): object {
  // An event with no key waits for no other.
  const group = message.orderingKey ?? webhookKey;
  return {
    MessageGroupId: /^[!-~]{1,128}$/.test(group) ? group : hash("sha256", group),
    // The same in every attempt of a webhook, and another in a replay.
    MessageDeduplicationId: webhookKey,
  };
}

export const sendToQueue = awsDestination(async (delivery) => {
  const { session, targetArn, headers, body, abortSignal } = delivery;
  const client = getOrMake(
    clients,
    session,
    () => new SQSClient({ useQueueUrlAsEndpoint: false, ...session.clientConfig }),
  );

  // Escaping the character would change the bytes that were signed.
  const isEncoded = REFUSED_CHARACTER.test(body.toString());
  const MessageBody = body.toString(isEncoded ? "base64" : "utf8");
  const attributes = attributesOf({
    ...headers,
    ...(isEncoded && { "content-transfer-encoding": "base64" }),
  });
  requireFit(MessageBody, ...attributes.flatMap((attribute) => [...attribute, "String"]));
  const command = new SendMessageCommand({
    QueueUrl: queueUrlOf(targetArn),
    MessageBody,
    MessageAttributes: Object.fromEntries(
      attributes.map(([name, StringValue]) => [name, { DataType: "String", StringValue }]),
    ),
    ...(targetArn.endsWith(".fifo") && fifoFields(delivery)),
  });
  await client.send(command, { abortSignal });
});
