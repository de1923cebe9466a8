import { hash } from "node:crypto";
import type { Notice } from "./subscription.ts";
import { DAY_MS, formatTime } from "./time.ts";

/** What may be shown of a client certificate. */
export interface CertificateFacts {
  subject: string;
  issuer: string;
  fingerprint: string;
  notAfter: number;
}

/** Each is PEM: `cert` has the leaf first, and `key` is PKCS #8. */
export interface Pems {
  ca?: string;
  cert?: string;
  key?: string;
}

/** A subscription's `tls` as its owner sets it. */
export interface TlsSettings extends Pems {
  /** Of `cert`. */
  facts?: CertificateFacts;
  /** One of the platform's certificates, in place of `cert` and `key`. */
  certificateKey?: string;
}

/** The same, as its subscription's item has it. */
export interface TlsSummary extends Pick<TlsSettings, "facts" | "certificateKey"> {
  /** Names the item that has its PEMs, if it has any. That item's PEMs never change. */
  pemsId?: string;
  hasCa?: true;
}

/** Stands where a tenant's id does, for the platform's own certificates. */
export const PLATFORM_SCOPE = "all";

export interface CertificateRef {
  scope: string;
  /** The platform's `certificate_key`, or a subscription's key and its `pemsId`. */
  name: string;
}

/** A subscription's PEMs, or one of the platform's certificates. */
export interface StoredCertificate extends CertificateRef {
  /** Random, and new whenever the PEMs are. */
  id: string;
  /** Encrypted `Pems`. */
  sealed: string;
  facts?: CertificateFacts;
  savedAt: number;
  /** Its subscription may not name it yet. If that is still so at this time, the change has crashed. */
  attachBy?: number;
  /** It has replaced another, and its failing endpoints after this position have yet to be checked. */
  recheckAfter?: string;
  /** Of the last notice that the platform was sent. */
  warnedDays?: number;
  rev?: string;
}

const WARNING_DAYS = [30, 7];

function warningsLeft({ facts, warnedDays }: StoredCertificate): { days: number; at: number }[] {
  if (!facts) return [];
  const left = WARNING_DAYS.filter((days) => warnedDays === undefined || days < warnedDays);
  return left.map((days) => ({ days, at: facts.notAfter - days * DAY_MS }));
}

export function certificateDueAt(certificate: StoredCertificate): number | undefined {
  if (certificate.recheckAfter !== undefined) return certificate.savedAt;
  const at = certificate.attachBy ?? warningsLeft(certificate)[0]?.at;
  // A warning's time can be long past when the certificate is saved, and that is no lateness of ours.
  return at === undefined ? undefined : Math.max(at, certificate.savedAt);
}

/** If both are due, the later says it all. */
export function warningDue(certificate: StoredCertificate, now: number): number | undefined {
  return warningsLeft(certificate).findLast(({ at }) => at <= now)?.days;
}

export type CertificateOwner = { certificateKey: string } | { tenantKey: string; subscriptionKey: string };

/** The same warning always has the same id, so publishing it again after a crash sends nothing more. */
export function expiryNotice(
  owner: CertificateOwner,
  facts: CertificateFacts,
  days: number,
  now: number,
): Notice {
  const data = JSON.stringify({
    tenant_key: "tenantKey" in owner ? owner.tenantKey : null,
    subscription_key: "tenantKey" in owner ? owner.subscriptionKey : null,
    certificate_key: "certificateKey" in owner ? owner.certificateKey : null,
    subject: facts.subject,
    fingerprint: facts.fingerprint,
    expires_at: formatTime(facts.notAfter),
    within_days: days,
  });
  const id = `notice_${hash("sha256", data).slice(0, 32)}`;
  return { kind: "notice", id, type: "reknock.certificate.expiring", at: now, data };
}
