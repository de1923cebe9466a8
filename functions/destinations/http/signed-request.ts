import { unescape as percentDecode } from "node:querystring";
import type { Config } from "../../config/config.ts";
import type { Credentials } from "../../model/credentials.ts";
import type { Outcome } from "../../model/outcome.ts";
import { SECOND_MS } from "../../model/time.ts";
import type { DestinationContext } from "../context.ts";
import {
  lastOfEach,
  type Recipient,
  type SignedMessage,
  signedMessage,
  type WebhookRequest,
} from "../signed-message.ts";
import { addressPolicyFor } from "./address-guard.ts";

export interface SignedRequest extends SignedMessage {
  url: URL;
}

/** What follows `Basic` in the Authorization header, if the URL has a user name or a password. */
export function basicLogin({ username }: URL, { password = "" }: Credentials): string | undefined {
  if (!username && !password) return undefined;
  return Buffer.from(`${percentDecode(username)}:${percentDecode(password)}`).toString("base64");
}

/** Only for a subscription that has a URL. */
export function signedRequest(
  config: Config,
  now: number,
  request: WebhookRequest<Recipient>,
): SignedRequest {
  const { headers, body } = signedMessage(config, now, request);
  const url = new URL(request.subscription.url);
  const login = basicLogin(url, request.credentials);
  if (!login) return { url, headers, body };
  return {
    url,
    headers: lastOfEach([...Object.entries(headers), ["authorization", `Basic ${login}`]]),
    body,
  };
}

export function sendToUrl(call: DestinationContext, request: WebhookRequest): Promise<Outcome> {
  const { subscription, credentials } = request;
  const { url, headers, body } = signedRequest(call.config, call.clock.now(), request);
  const policy = addressPolicyFor(call.config, subscription.tenantKey);
  const timeoutMs = subscription.timeoutSeconds * SECOND_MS;
  const { tls, oauth2 } = credentials;
  const { tenantId } = subscription;
  return call.sender.send({ url, headers, body, policy, timeoutMs, tenantId, tls, oauth2 });
}
