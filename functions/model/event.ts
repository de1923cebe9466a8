import { formatTime } from "./time.ts";

export const MAX_EVENT_DATA_BYTES = 256 * 1024;
export const MAX_EVENT_DATA_DEPTH = 128;

export interface Message {
  id: string;
  type: string;
  occurredAt: number;
  /** The publisher's own JSON text, in UTF-8. */
  data: Buffer;
}

export interface StoredEvent extends Message {
  tenantId: string;
  /** The webhooks this event must have. Whoever finds one missing creates it. */
  plan: [subscriptionKey: string, webhookId: string][];
  expiresAt: number;
  /** Ours, as opposed to a publisher's event that happens to have the type `ping`. */
  ping?: true;
}

export function pingFor(subscriptionKey: string): Pick<Message, "type" | "data"> {
  return { type: "ping", data: Buffer.from(JSON.stringify({ subscription_key: subscriptionKey })) };
}

export function eventDatetime(message: Message): string {
  return `${formatTime(message.occurredAt)}Z`;
}
