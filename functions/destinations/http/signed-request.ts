import { unescape as percentDecode } from "node:querystring";
import type { Config } from "../../config/config.ts";
import { VERSION } from "../../config/version.ts";
import { type Credentials, type RequestCredentials, signingSecrets } from "../../model/credentials.ts";
import type { Message } from "../../model/event.ts";
import { bodyOf } from "../../model/format/body.ts";
import type { FormatVersion } from "../../model/format/format.ts";
import { headersOf } from "../../model/format/headers.ts";
import { escapeId } from "../../model/ids.ts";
import { isOurFault, type Outcome } from "../../model/outcome.ts";
import { sign } from "../../model/signature.ts";
import type { Subscription } from "../../model/subscription.ts";
import { type Clock, SECOND_MS } from "../../model/time.ts";
import type { Telemetry } from "../../telemetry/telemetry.ts";
import { addressPolicyFor } from "./address-guard.ts";
import type { Sender } from "./sender.ts";

export interface HttpContext {
  config: Config;
  clock: Clock;
  sender: Pick<Sender, "send">;
  telemetry: Telemetry;
}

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
  message: Message;
  webhookKey: string;
  attemptNumber: number;
  sequenceNumber?: number;
}

export interface SignedRequest {
  url: URL;
  headers: Record<string, string>;
  body: Buffer;
}

/** What follows `Basic` in the Authorization header, if the URL has a user name or a password. */
export function basicLogin({ username }: URL, { password = "" }: Credentials): string | undefined {
  if (!username && !password) return undefined;
  return Buffer.from(`${percentDecode(username)}:${percentDecode(password)}`).toString("base64");
}

/** Of two headers with one name, in any letter case, the later is sent. */
function lastOfEach(headers: [name: string, value: string][]): Record<string, string> {
  return Object.fromEntries(new Map(headers.map((header) => [header[0].toLowerCase(), header])).values());
}

/** A message as it goes on the wire at `now`. Deliveries, pings and previews are all made here. */
export function signedRequest(
  config: Config,
  now: number,
  request: WebhookRequest<Pick<Subscription, "key" | "tenantKey" | "url">>,
): SignedRequest {
  const { subscription, credentials, format, bodyFormat, message, webhookKey, attemptNumber } = request;
  const { key: subscriptionKey, tenantKey } = subscription;
  const timestamp = Math.floor(now / SECOND_MS);
  const url = new URL(subscription.url);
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
    const about = { message, tenantKey, subscriptionKey, webhookKey, attemptNumber, url, now, body };
    headers.push(...headersOf(format, { ...about, secrets, webhookId, webhookSignature }));
  }
  if (config.eventIdHeader) headers.push([config.eventIdHeader, message.id]);
  const login = basicLogin(url, credentials);
  if (login) headers.push(["authorization", `Basic ${login}`]);
  return { url, headers: lastOfEach(headers), body };
}

/** Signs a message as of now and sends it. */
export async function sendWebhook(call: HttpContext, request: WebhookRequest): Promise<Outcome> {
  const { subscription, credentials } = request;
  const { url, headers, body } = signedRequest(call.config, call.clock.now(), request);
  const policy = addressPolicyFor(call.config, subscription.tenantKey);
  const timeoutMs = subscription.timeoutSeconds * SECOND_MS;
  const { tls, oauth2 } = credentials;
  const { tenantId } = subscription;
  const outcome = await call.sender.send({ url, headers, body, policy, timeoutMs, tenantId, tls, oauth2 });
  if (isOurFault(outcome)) call.telemetry.fault("egress proxy", outcome.failure?.message);
  return { ...outcome, urlVersion: subscription.urlVersion, pingsOff: !request.format.pings || undefined };
}
