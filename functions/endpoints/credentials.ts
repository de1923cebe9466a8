import type { Credentials, RequestCredentials } from "../model/credentials.ts";
import type { Subscription, SubscriptionRef } from "../model/subscription.ts";
import type { EndpointContext } from "./context.ts";

export function openCredentials(
  call: EndpointContext,
  { tenantId, key, sealed }: Subscription,
): Promise<Credentials> {
  return call.keyring.open<Credentials>(sealed, `${tenantId}#${key}`);
}

export function openForRequests(
  call: EndpointContext,
  subscription: Subscription,
): Promise<RequestCredentials> {
  return openCredentials(call, subscription);
}

export function sealCredentials(
  call: EndpointContext,
  { tenantId, key }: SubscriptionRef,
  credentials: Credentials,
): Promise<string> {
  return call.keyring.seal(credentials, `${tenantId}#${key}`);
}
