import { createHmac } from "node:crypto";
import { canonicalKey, createdAtOf } from "./ids.ts";
import { formatTime, NEVER } from "./time.ts";

export const MAX_EVENT_DATA_BYTES = 256 * 1024;
export const MAX_EVENT_DATA_DEPTH = 128;
export const MAX_REFERENCES = 5;

export interface Message {
  id: string;
  type: string;
  occurredAt: number;
  /** The publisher's own JSON text, in UTF-8. */
  data: Buffer;
}

/** An event as the table has it. Its payload may have been erased, or have expired before it. */
export interface EventRecord extends Omit<Message, "data"> {
  tenantId: string;
  data?: Buffer;
  /** The webhooks this event must have. Whoever finds one missing creates it. */
  plan: [subscriptionKey: string, webhookId: string][];
  expiresAt: number;
  /** A ping or an example of ours, as opposed to a publisher's event that happens to look like one. */
  ping?: true;
  references?: string[];
  orderingKey?: string;
  /** Its place in the lists of events, made like a webhook id. Only one with references, or that matched nothing, is in any. */
  listId?: string;
  /** By subscription, the batch of the latest cancellation that has stopped it. */
  cancelled?: Record<string, string>;
  erasedAt?: number;
  /** Set if the payload is not in the event's own item. A repeated publish is compared with it. */
  digest?: string;
  /** The end of a payload that is stored apart. */
  payloadUntil?: number;
  rev?: string;
}

export interface StoredEvent extends EventRecord {
  data: Buffer;
}

/** The event if it still has its payload. DynamoDB deletes late, so an open webhook may find one that is past its time. */
export function withPayload(event: EventRecord | undefined, now = 0): StoredEvent | undefined {
  return event?.data && (event.payloadUntil ?? NEVER) > now ? (event as StoredEvent) : undefined;
}

/** The id is mixed in, so that equal payloads cannot be told to be equal once they are erased. */
export function digestOf({ tenantId, id, data }: StoredEvent): string {
  return createHmac("sha256", `${tenantId}#${canonicalKey(id)}`)
    .update(data)
    .digest("base64");
}

export function isRepeatOf(first: EventRecord, repeat: StoredEvent): boolean {
  return first.type === repeat.type && (first.data?.equals(repeat.data) ?? first.digest === digestOf(repeat));
}

/** One that its first publish chose. Format 1 gave none to an event that matched nothing. */
export function randomIdOf({ listId, plan }: EventRecord): string | undefined {
  return plan[0]?.[1] ?? listId;
}

export function publishedAtOf(event: EventRecord): number {
  const id = randomIdOf(event);
  return id === undefined ? event.occurredAt : createdAtOf(id);
}

export function pingFor(subscriptionKey: string): Pick<Message, "type" | "data"> {
  return { type: "ping", data: Buffer.from(JSON.stringify({ subscription_key: subscriptionKey })) };
}

export const EXAMPLE_ID_PREFIX = "test_";

/** An example from the catalogue travels as a ping does. A ping's own id is a UUID. */
export function isExample({ ping, eventId }: { ping?: true; eventId: string }): boolean {
  return ping === true && eventId.startsWith(EXAMPLE_ID_PREFIX);
}

export function eventDatetime(message: Pick<Message, "occurredAt">): string {
  return `${formatTime(message.occurredAt)}Z`;
}
