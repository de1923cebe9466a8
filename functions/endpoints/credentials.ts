import type { Credentials } from "../model/credentials.ts";
import type { Subscription, SubscriptionRef } from "../model/subscription.ts";
import type { EndpointContext } from "./context.ts";

export function openCredentials(
  call: EndpointContext,
  { space, key, sealed }: Subscription,
): Promise<Credentials> {
  return call.keyring.open<Credentials>(sealed, `${space}#${key}`);
}

export function sealCredentials(
  call: EndpointContext,
  { space, key }: SubscriptionRef,
  credentials: Credentials,
): Promise<string> {
  return call.keyring.seal(credentials, `${space}#${key}`);
}
