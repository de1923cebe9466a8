import { createPrivateKey, type KeyObject, X509Certificate } from "node:crypto";
import { createSecureContext } from "node:tls";
import type { CertificateFacts } from "./certificate.ts";
import { formatTime, MINUTE_MS } from "./time.ts";

// Certificates and keys as people paste them. No message quotes the text, which may hold a key.

/** Its message completes a sentence that begins with the field's name. */
export class PemFault extends Error {
  constructor(
    readonly field: string,
    message: string,
  ) {
    super(message);
  }
}

export interface ClientCertificate {
  cert: string;
  key: string;
  facts: CertificateFacts;
}

interface Block {
  label: string;
  body: string;
}

const MAX_CERTIFICATES = 30;
const MAX_NAME_LENGTH = 256;
/** One that has just been issued may come from a clock that is ahead of ours. */
const CLOCK_SKEW_MS = 5 * MINUTE_MS;

/** A word processor turns hyphens into dashes. */
const BOUNDARY = /[-\u2010-\u2015](BEGIN|END) ([A-Z0-9 ]{1,40})[-\u2010-\u2015]/g;

/** Whatever stands between blocks, such as bag attributes, is passed over. Line breaks may be escaped, or gone. */
function blocksOf(field: string, pasted: string): Block[] {
  const text = pasted.replace(/\\+[rn]/g, "\n").replaceAll("\\/", "/");
  const boundaries = [...text.matchAll(BOUNDARY)];
  return boundaries.flatMap((begin, index) => {
    const [whole, kind, label = ""] = begin;
    const partner = boundaries[kind === "BEGIN" ? index + 1 : index - 1];
    if (!partner || partner[1] === kind || partner[2] !== label)
      throw new PemFault(field, "is cut short: each BEGIN line needs its END line");
    return kind === "BEGIN" ? [{ label, body: text.slice(begin.index + whole.length, partner.index) }] : [];
  });
}

function pemOf({ label, body }: Block): string {
  const lines = body.replace(/[^A-Za-z0-9+/=]/g, "").replace(/.{1,64}/g, "$&\n");
  return `-----BEGIN ${label}-----\n${lines}-----END ${label}-----\n`;
}

function isKey({ label }: Block): boolean {
  return label.endsWith("PRIVATE KEY");
}

export function holdsKey(text: string): boolean {
  return text.includes("PRIVATE KEY");
}

function whyNoCertificate(blocks: Block[]): string {
  if (blocks.some(({ label }) => label.endsWith("REQUEST")))
    return "is a certificate request; give the certificate that was issued for it";
  if (blocks.some(({ label }) => label === "PKCS7"))
    return "is a PKCS #7 bundle; convert it with: openssl pkcs7 -print_certs -in FILE";
  if (blocks.some(isKey)) return "has a private key, but no certificate";
  return "must be PEM text, which starts with -----BEGIN CERTIFICATE-----";
}

/** Each once. */
function certificatesIn(field: string, text: string): X509Certificate[] {
  const blocks = blocksOf(field, text);
  const pems = new Set(blocks.filter(({ label }) => label.endsWith("CERTIFICATE")).map(pemOf));
  if (pems.size === 0) throw new PemFault(field, whyNoCertificate(blocks));
  if (pems.size > MAX_CERTIFICATES)
    throw new PemFault(field, `must have at most ${MAX_CERTIFICATES} certificates`);
  try {
    return [...pems].map((pem) => new X509Certificate(pem));
  } catch {
    throw new PemFault(field, "has a certificate that is damaged; copy it again, whole");
  }
}

function keyIn(field: string, text: string): KeyObject {
  const [block, ...others] = blocksOf(field, text).filter(isKey);
  if (!block)
    throw new PemFault(field, "must be a private key in PEM, which starts with -----BEGIN PRIVATE KEY-----");
  if (others.length > 0) throw new PemFault(field, "has more than one private key");
  if (block.label.startsWith("ENCRYPTED") || block.body.includes("Proc-Type"))
    throw new PemFault(field, "is encrypted with a passphrase; decrypt it with: openssl pkey -in FILE");
  if (block.label.startsWith("OPENSSH")) throw new PemFault(field, "is an SSH key, and not a certificate's");
  try {
    return createPrivateKey(pemOf(block));
  } catch {
    throw new PemFault(field, "has a private key that is damaged; copy it again, whole");
  }
}

function notAfterOf(certificate: X509Certificate): number {
  return Date.parse(certificate.validTo);
}

/** Of several that would do, such as a certificate and its renewal, the one that lasts longest. */
function latest(certificates: X509Certificate[]): X509Certificate | undefined {
  return certificates.toSorted((a, b) => notAfterOf(b) - notAfterOf(a))[0];
}

/** The leaf, and then each issuer in turn. The rest are no part of its chain, and some servers refuse them. */
function chainOf(leaf: X509Certificate, all: X509Certificate[]): X509Certificate[] {
  const others = all.filter((one) => one !== leaf);
  const issuer =
    leaf.issuer === leaf.subject ? undefined : latest(others.filter((one) => one.subject === leaf.issuer));
  return issuer ? [leaf, ...chainOf(issuer, others)] : [leaf];
}

/** Node has no name for a certificate that has only alternative ones. */
function oneLine(name: string | undefined): string {
  return (name ?? "").split("\n").join(", ").slice(0, MAX_NAME_LENGTH);
}

export function refuseExpired(field: string, notAfter: number, now: number): void {
  if (notAfter <= now) throw new PemFault(field, `expired on ${formatTime(notAfter)} UTC`);
}

function refuseOutOfDate(field: string, certificate: X509Certificate, now: number): void {
  refuseExpired(field, notAfterOf(certificate), now);
  const notBefore = Date.parse(certificate.validFrom);
  if (notBefore > now + CLOCK_SKEW_MS)
    throw new PemFault(field, `is not valid until ${formatTime(notBefore)} UTC`);
}

/** OpenSSL refuses some that it can read, such as a short key. */
function refuseUnusable(field: string, pems: { cert: string; key: string }): void {
  try {
    createSecureContext(pems);
  } catch (error) {
    throw new PemFault(
      field,
      `cannot be used for TLS: ${(error as { reason?: string }).reason ?? "it was refused"}`,
    );
  }
}

/** Either text may have both the certificates and the key. */
export function readClientCertificate(given: { cert: string; key: string }, now: number): ClientCertificate {
  const all = certificatesIn("cert", given.cert);
  const privateKey = keyIn("key", given.key);
  const leaf = latest(all.filter((one) => one.checkPrivateKey(privateKey)));
  if (!leaf) throw new PemFault("key", "does not match the certificate");
  refuseOutOfDate("cert", leaf, now);
  const cert = chainOf(leaf, all).join("");
  const key = privateKey.export({ format: "pem", type: "pkcs8" }) as string;
  refuseUnusable("cert", { cert, key });
  const facts = {
    subject: oneLine(leaf.subject ?? leaf.subjectAltName),
    issuer: oneLine(leaf.issuer),
    fingerprint: leaf.fingerprint256,
    notAfter: notAfterOf(leaf),
  };
  return { cert, key, facts };
}

/** A bundle may have expired roots in it, as long as it has another. */
export function readAuthorities(text: string, now: number): string {
  const all = certificatesIn("ca", text);
  refuseExpired("ca", Math.max(...all.map(notAfterOf)), now);
  return all.join("");
}
