import { unescape as percentDecode } from "node:querystring";
import type { Config } from "../../config/config.ts";
import { VERSION } from "../../config/version.ts";
import { type Credentials, type RequestCredentials, signingSecrets } from "../../model/credentials.ts";
import { bodyOf, type Message } from "../../model/event.ts";
import type { Outcome } from "../../model/outcome.ts";
import { sign } from "../../model/signature.ts";
import type { Subscription } from "../../model/subscription.ts";
import { type Clock, SECOND_MS } from "../../model/time.ts";
import { addressPolicyFor } from "./address-guard.ts";
import type { Sender } from "./sender.ts";

export interface HttpContext {
  config: Config;
  clock: Clock;
  sender: Pick<Sender, "send">;
}

export interface WebhookRequest {
  subscription: Subscription;
  credentials: RequestCredentials;
  message: Message;
  webhookKey: string;
  attemptNumber: number;
}

/** What follows `Basic` in the Authorization header, if the URL has a user name or a password. */
export function basicLogin({ username }: URL, { password = "" }: Credentials): string | undefined {
  if (!username && !password) return undefined;
  return Buffer.from(`${percentDecode(username)}:${percentDecode(password)}`).toString("base64");
}

/** Signs a message as of now and sends it. Every request that Reknock makes is made here. */
export async function sendWebhook(call: HttpContext, request: WebhookRequest): Promise<Outcome> {
  const { subscription, credentials, message } = request;
  const now = call.clock.now();
  const timestamp = Math.floor(now / SECOND_MS);
  const url = new URL(subscription.url);
  const body = bodyOf(message);
  const headers: Record<string, string> = {
    ...Object.fromEntries(credentials.headers),
    "content-type": "application/json",
    "user-agent": `Reknock/${VERSION}`,
    "webhook-id": message.id,
    "webhook-timestamp": String(timestamp),
    "webhook-signature": sign(signingSecrets(credentials, now), message.id, timestamp, body),
    "reknock-tenant": subscription.tenantKey,
    "reknock-webhook-key": request.webhookKey,
    "reknock-event-time": new Date(message.occurredAt).toISOString(),
    "reknock-attempt": String(request.attemptNumber),
  };
  if (call.config.eventIdHeader) headers[call.config.eventIdHeader] = message.id;
  const login = basicLogin(url, credentials);
  if (login) headers.authorization = `Basic ${login}`;
  const policy = addressPolicyFor(call.config, subscription.tenantKey);
  const timeoutMs = subscription.timeoutSeconds * SECOND_MS;
  const { tls, oauth2 } = credentials;
  const { tenantId } = subscription;
  const outcome = await call.sender.send({ url, headers, body, policy, timeoutMs, tenantId, tls, oauth2 });
  return { ...outcome, urlVersion: subscription.urlVersion };
}
