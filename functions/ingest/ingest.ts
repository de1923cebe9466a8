import type { SQSRecord } from "aws-lambda";
import * as z from "zod";
import type { AwsClients } from "../aws/clients.ts";
import { callAws } from "../aws/fault.ts";
import type { DispatchContext } from "../dispatch/context.ts";
import { accept } from "../requests/accept.ts";
import { ApiError } from "../requests/errors.ts";
import { preciseTime } from "../requests/fields.ts";
import { type Addressed, memberOf, readPublication } from "../requests/publication.ts";
import { parseJson } from "../requests/validate.ts";

export interface IngestContext extends DispatchContext {
  aws: Pick<AwsClients, "sqs">;
}

/** Attributes of a message that was refused. Whoever sends it back keeps the id, so its event keeps its own. */
export const REASON_ATTRIBUTE = "reknock-reason";
export const FIRST_ID_ATTRIBUTE = "reknock-message-id";

const eventBridgeEvent = z.object({
  id: z.guid(),
  time: preciseTime.optional(),
  "detail-type": z.string(),
  detail: z.unknown(),
});

/** A standard queue's messages may have a group too, for fairness, and it says nothing about order. */
export function fifoGroupOf({ eventSourceARN, attributes }: SQSRecord): string | undefined {
  return eventSourceARN?.endsWith(".fifo") ? attributes.MessageGroupId : undefined;
}

function firstIdOf(record: SQSRecord): string {
  return (
    z.guid().safeParse(record.messageAttributes[FIRST_ID_ATTRIBUTE]?.stringValue).data ?? record.messageId
  );
}

/**
 * A publish request, bare or as an EventBridge event's `detail`. Its carrier's id and time stand in for any that it
 * lacks, so neither a redelivery nor a long wait in the queue changes the event.
 */
function readMessage(record: SQSRecord): Addressed {
  const body = record.body.replace(/^\uFEFF/, "");
  const parsed = parseJson(body);
  const envelope = eventBridgeEvent.safeParse(parsed).data;
  const { tenantKey, publication } = envelope
    ? readPublication(memberOf(body, "detail").text, envelope.detail)
    : readPublication(body, parsed);
  const sentAt = Number(record.attributes.SentTimestamp);
  const id = publication.id ?? envelope?.id ?? firstIdOf(record);
  const occurredAt = publication.occurredAt ?? envelope?.time ?? sentAt;
  const orderingKey = publication.orderingKey ?? fifoGroupOf(record);
  return { tenantKey, publication: { ...publication, id, occurredAt, orderingKey } };
}

async function setAside(call: IngestContext, record: SQSRecord, { body }: ApiError): Promise<void> {
  const { client, sdk } = await call.aws.sqs();
  // SQS refuses control characters, and the reason can quote a field's name.
  const reason = `${body.code} ${body.description}`.slice(0, 500).replace(/[^\x20-\x7e]/g, "?");
  const { env } = call.config;
  const group = fifoGroupOf(record);
  const command = new sdk.SendMessageCommand({
    QueueUrl: group ? env.REKNOCK_FIFO_DEAD_LETTER_QUEUE_URL : env.REKNOCK_INGEST_DEAD_LETTER_QUEUE_URL,
    // Not its first id, or one that is sent back and refused again within 5 minutes would be dropped as a duplicate.
    ...(group && { MessageGroupId: group, MessageDeduplicationId: record.messageId }),
    MessageBody: record.body,
    MessageAttributes: {
      [REASON_ATTRIBUTE]: { DataType: "String", StringValue: reason },
      [FIRST_ID_ATTRIBUTE]: { DataType: "String", StringValue: firstIdOf(record) },
    },
  });
  await callAws("SendMessage", () => client.send(command));
  call.telemetry.log("refused", { message: record.messageId, code: body.code });
}

/** Until the event is stored the queue holds its only copy, so a fault of ours is thrown and leaves it there. */
export async function ingestMessage(call: IngestContext, record: SQSRecord): Promise<void> {
  try {
    await accept(call, readMessage(record), "normal");
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    await setAside(call, record, error);
  }
}
