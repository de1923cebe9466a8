import {
  createHmac,
  createPrivateKey,
  createPublicKey,
  type KeyObject,
  randomBytes,
  sign as signWithKey,
} from "node:crypto";
import type { SigningSecret } from "./credentials.ts";

export const SIGNINGS = ["hmac", "ed25519"] as const;
export type Signing = (typeof SIGNINGS)[number];

export const SECRET_KINDS = ["standard", "plain", "ed25519"] as const;
export type SecretKind = (typeof SECRET_KINDS)[number];

const SHARED = "whsec_";
const PRIVATE = "whsk_";
const PUBLIC = "whpk_";

/** An Ed25519 private key is a seed of this size, which Svix and libsodium write with its public key after it. */
const SEED_BYTES = 32;
/** What comes before the seed in PKCS #8 (RFC 8410). */
const PKCS8_HEAD = Buffer.from("302e020100300506032b657004220420", "hex");

/** Undefined unless it is canonical: Node's decoder skips what it does not understand, and receivers' libraries do not. */
function decode(prefix: string, text: string): Buffer | undefined {
  const bytes = Buffer.from(text.slice(prefix.length), "base64");
  return text === prefix + bytes.toString("base64") ? bytes : undefined;
}

function privateSecretOf(seed: Buffer): string {
  const key = createPrivateKey({ key: Buffer.concat([PKCS8_HEAD, seed]), format: "der", type: "pkcs8" });
  const publicKey = createPublicKey(key).export({ format: "der", type: "spki" }).subarray(-SEED_BYTES);
  return PRIVATE + Buffer.concat([seed, publicKey]).toString("base64");
}

export function newSigningSecret(signing: Signing = "hmac"): string {
  const bytes = randomBytes(32);
  return signing === "ed25519" ? privateSecretOf(bytes) : SHARED + bytes.toString("base64");
}

export function isSigningSecret(secret: string): boolean {
  const length = decode(SHARED, secret)?.length ?? 0;
  return length >= 24 && length <= 64;
}

/** A `whsk_` key as it is stored, with its public half. Undefined if it is none, or if its halves do not match. */
export function readPrivateKey(text: string): string | undefined {
  const bytes = decode(PRIVATE, text);
  if (!bytes || bytes.length < SEED_BYTES) return undefined;
  const whole = privateSecretOf(bytes.subarray(0, SEED_BYTES));
  return bytes.length === SEED_BYTES || whole === text ? whole : undefined;
}

export function secretKindOf({ secret, plain }: SigningSecret): SecretKind {
  if (plain) return "plain";
  return secret.startsWith(PRIVATE) ? "ed25519" : "standard";
}

export function signingOf(secret: SigningSecret): Signing {
  return secretKindOf(secret) === "ed25519" ? "ed25519" : "hmac";
}

function halvesOf({ secret }: SigningSecret): [seed: Buffer, publicKey: Buffer] {
  const bytes = Buffer.from(secret.slice(PRIVATE.length), "base64");
  return [bytes.subarray(0, SEED_BYTES), bytes.subarray(SEED_BYTES)];
}

export function publicKeyOf(secret: SigningSecret): string | undefined {
  return signingOf(secret) === "ed25519" ? PUBLIC + halvesOf(secret)[1].toString("base64") : undefined;
}

/** What the receiver verifies with. It never gets a private key, so nobody on its side can forge a request. */
export function verifierOf(secret: SigningSecret): string {
  return publicKeyOf(secret) ?? secret.secret;
}

/** As a JWK, because OpenSSL 3 takes far longer to read PKCS #8 than to sign. */
function privateKeyOf(secret: SigningSecret): KeyObject {
  const [d, x] = halvesOf(secret).map((half) => half.toString("base64url"));
  return createPrivateKey({ key: { kty: "OKP", crv: "Ed25519", d, x }, format: "jwk" });
}

function signOnce(secret: SigningSecret, head: string, body: Buffer): string {
  if (signingOf(secret) === "ed25519") {
    const signature = signWithKey(null, Buffer.concat([Buffer.from(head), body]), privateKeyOf(secret));
    return `v1a,${signature.toString("base64")}`;
  }
  const key = secret.plain ? secret.secret : Buffer.from(secret.secret.slice(SHARED.length), "base64");
  return `v1,${createHmac("sha256", key).update(head).update(body).digest("base64")}`;
}

/** The `webhook-signature` header of Standard Webhooks, with one signature for each secret. */
export function sign(secrets: SigningSecret[], id: string, timestampSeconds: number, body: Buffer): string {
  return secrets.map((secret) => signOnce(secret, `${id}.${timestampSeconds}.`, body)).join(" ");
}
