import type { Config } from "../config/config.ts";
import { VERSION } from "../config/version.ts";
import { type RequestCredentials, signingSecrets } from "../model/credentials.ts";
import { type Addressed, addressOf } from "../model/destination.ts";
import type { EventRecord, Message } from "../model/event.ts";
import { bodyOf } from "../model/format/body.ts";
import type { FormatVersion } from "../model/format/format.ts";
import { headersOf } from "../model/format/headers.ts";
import { escapeId } from "../model/ids.ts";
import { sign } from "../model/signature.ts";
import type { Subscription } from "../model/subscription.ts";
import { SECOND_MS } from "../model/time.ts";

/** What makes a message into a request for one endpoint. */
export interface Presentation {
  credentials: RequestCredentials;
  /** The subscription's current one, which gives the headers and the signature. */
  format: FormatVersion;
  /** The one that the webhook was made with, which gives the body and its content type. */
  bodyFormat: FormatVersion;
}

export interface WebhookRequest<To = Subscription> extends Presentation {
  subscription: To;
  message: Message & Pick<EventRecord, "orderingKey" | "ping">;
  webhookKey: string;
  attemptNumber: number;
  sequenceNumber?: number;
}

export type Recipient = Addressed & Pick<Subscription, "key" | "tenantKey">;

export interface SignedMessage {
  headers: Record<string, string>;
  body: Buffer;
}

/** Of two headers with one name, in any letter case, the later is sent. */
export function lastOfEach(headers: [name: string, value: string][]): Record<string, string> {
  return Object.fromEntries(new Map(headers.map((header) => [header[0].toLowerCase(), header])).values());
}

/** A message as any type of destination gets it at `now`. Deliveries, polls, pings and previews are all made here. */
export function signedMessage(
  config: Config,
  now: number,
  request: WebhookRequest<Recipient>,
): SignedMessage {
  const { subscription, credentials, format, bodyFormat, message, webhookKey, attemptNumber } = request;
  const { key: subscriptionKey, tenantKey } = subscription;
  const timestamp = Math.floor(now / SECOND_MS);
  const body = bodyOf(bodyFormat, message, tenantKey);
  const secrets = signingSecrets(credentials, now);
  // The signed text is parted by full stops, so an id may have none.
  const webhookId = escapeId(message.id);
  const webhookSignature = sign(secrets, webhookId, timestamp, body);
  const headers: [string, string][] = [
    ...credentials.headers,
    ["content-type", bodyFormat.contentType],
    ["user-agent", `Reknock/${VERSION}`],
    ["webhook-id", webhookId],
    ["webhook-timestamp", String(timestamp)],
    ["webhook-signature", webhookSignature],
    ["reknock-tenant", tenantKey],
    ["reknock-webhook-key", webhookKey],
    ["reknock-event-time", new Date(message.occurredAt).toISOString()],
    ["reknock-attempt", String(attemptNumber)],
  ];
  if (request.sequenceNumber !== undefined)
    headers.push(["reknock-sequence", String(request.sequenceNumber)]);
  if (format.headers.length > 0) {
    const address = addressOf(subscription);
    const about = { message, tenantKey, subscriptionKey, webhookKey, attemptNumber, address, now, body };
    headers.push(...headersOf(format, { ...about, secrets, webhookId, webhookSignature }));
  }
  if (config.eventIdHeader) headers.push([config.eventIdHeader, message.id]);
  return { headers: lastOfEach(headers), body };
}
