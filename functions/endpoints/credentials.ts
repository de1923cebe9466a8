import type { Credentials } from "../model/credentials.ts";
import type { Subscription, SubscriptionRef } from "../model/subscription.ts";
import type { EndpointContext } from "./context.ts";

export function openCredentials(
  call: EndpointContext,
  { tenantId, key, sealed }: Subscription,
): Promise<Credentials> {
  return call.keyring.open<Credentials>(sealed, `${tenantId}#${key}`);
}

export function sealCredentials(
  call: EndpointContext,
  { tenantId, key }: SubscriptionRef,
  credentials: Credentials,
): Promise<string> {
  return call.keyring.seal(credentials, `${tenantId}#${key}`);
}
