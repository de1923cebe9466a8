import type { Credentials, RequestCredentials } from "../model/credentials.ts";
import { publicKeyOf } from "../model/signature.ts";
import type { Subscription } from "../model/subscription.ts";
import { openTlsMaterial } from "./certificates.ts";
import type { EndpointContext } from "./context.ts";

export function openCredentials(
  call: EndpointContext,
  { tenantId, key, sealed }: Subscription,
): Promise<Credentials> {
  return call.keyring.open<Credentials>(sealed, `${tenantId}#${key}`);
}

export async function openForRequests(
  call: EndpointContext,
  subscription: Subscription,
): Promise<RequestCredentials> {
  const credentials = await openCredentials(call, subscription);
  return subscription.tls ? { ...credentials, tls: await openTlsMaterial(call, subscription) } : credentials;
}

/** Seals them, and notes beside them what may be shown. */
export async function withCredentials(
  call: EndpointContext,
  subscription: Subscription,
  credentials: Credentials,
): Promise<Subscription> {
  return {
    ...subscription,
    sealed: await call.keyring.seal(credentials, `${subscription.tenantId}#${subscription.key}`),
    headerNames: credentials.headers.map(([name]) => name),
    plainSecret: credentials.plain,
    publicKey: publicKeyOf(credentials),
    hasOAuth2: credentials.oauth2 && true,
  };
}
