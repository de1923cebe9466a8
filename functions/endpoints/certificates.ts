import QuickLRU from "quick-lru";
import { together } from "../async/together.ts";
import { Unavailable } from "../aws/fault.ts";
import {
  type CertificateRef,
  type Pems,
  PLATFORM_SCOPE,
  type StoredCertificate,
  type TlsSettings,
} from "../model/certificate.ts";
import type { TlsMaterial } from "../model/credentials.ts";
import type { Subscription, SubscriptionRef } from "../model/subscription.ts";
import { readCertificate } from "../store/certificates.ts";
import type { EndpointContext } from "./context.ts";

export function platformRef(certificateKey: string): CertificateRef {
  return { scope: PLATFORM_SCOPE, name: certificateKey };
}

export function pemsRef({ tenantId, key }: SubscriptionRef, pemsId: string): CertificateRef {
  return { scope: tenantId, name: `${key}#${pemsId}` };
}

function ownerOf({ scope, name }: CertificateRef): string {
  return `certificate#${scope}#${name}`;
}

export function sealPems(
  call: EndpointContext,
  ref: CertificateRef,
  { ca, cert, key }: Pems,
): Promise<string> {
  return call.keyring.seal({ ca, cert, key }, ownerOf(ref));
}

export function openPems(call: EndpointContext, certificate: StoredCertificate): Promise<Pems> {
  return call.keyring.open<Pems>(certificate.sealed, ownerOf(certificate));
}

/** A subscription's PEMs never change under their random id, so a process reads them once. */
const known = new QuickLRU<string, Pems>({ maxSize: 200 });

async function ownPems(call: EndpointContext, subscription: Subscription): Promise<Pems> {
  const pemsId = subscription.tls?.pemsId;
  if (pemsId === undefined) return {};
  const ref = pemsRef(subscription, pemsId);
  let pems = known.get(ownerOf(ref));
  if (!pems) {
    const stored = await readCertificate(call.table, ref);
    if (!stored) throw new Unavailable("A subscription's certificate was replaced while it was being read");
    pems = await openPems(call, stored);
    known.set(ownerOf(ref), pems);
  }
  return pems;
}

export async function openTlsSettings(
  call: EndpointContext,
  subscription: Subscription,
): Promise<TlsSettings | undefined> {
  const { tls } = subscription;
  return (
    tls && { ...(await ownPems(call, subscription)), facts: tls.facts, certificateKey: tls.certificateKey }
  );
}

/**
 * The platform's certificate is read each time, which is how replacing it renews every endpoint. If it was deleted
 * just as it was attached, requests go without one, and fail at the endpoint with an error that says so.
 */
export async function openTlsMaterial(
  call: EndpointContext,
  subscription: Subscription,
): Promise<TlsMaterial | undefined> {
  if (!subscription.tls) return undefined;
  const { pemsId, certificateKey } = subscription.tls;
  const [own, shared] = await together([
    ownPems(call, subscription),
    certificateKey === undefined ? undefined : readCertificate(call.table, platformRef(certificateKey)),
  ]);
  return { id: [pemsId, shared?.id].join(), ...own, ...(shared && (await openPems(call, shared))) };
}
