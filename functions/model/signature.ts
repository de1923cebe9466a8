import { createHmac, randomBytes } from "node:crypto";
import type { SigningSecret } from "./credentials.ts";

const PREFIX = "whsec_";

export function newSigningSecret(): string {
  return PREFIX + randomBytes(32).toString("base64");
}

function keyOf(secret: string): Buffer {
  return Buffer.from(secret.slice(PREFIX.length), "base64");
}

export function isSigningSecret(secret: string): boolean {
  const key = keyOf(secret);
  // Node's decoder skips what it does not understand; receivers' libraries do not.
  return secret === PREFIX + key.toString("base64") && key.length >= 24 && key.length <= 64;
}

/** The `webhook-signature` header of Standard Webhooks v1, with one signature for each secret. */
export function sign(secrets: SigningSecret[], id: string, timestampSeconds: number, body: Buffer): string {
  return secrets
    .map(({ secret }) => {
      const mac = createHmac("sha256", keyOf(secret)).update(`${id}.${timestampSeconds}.`).update(body);
      return `v1,${mac.digest("base64")}`;
    })
    .join(" ");
}
