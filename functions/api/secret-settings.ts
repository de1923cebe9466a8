import {
  isSameSecret,
  MAX_OLD_SECRETS,
  rotate,
  type SigningSecret,
  type SigningSecrets,
} from "../model/credentials.ts";
import type { Format } from "../model/format/format.ts";
import { newSigningSecret, type Signing, signingOf } from "../model/signature.ts";
import { SECOND_MS } from "../model/time.ts";
import type { FieldError } from "../requests/errors.ts";
import { DEFAULT_OVERLAP_SECONDS } from "./schemas/secrets.ts";

// What `secret`, `plain_secret` and `signing` come to, in a create, a change or a rotation.

interface SecretFields {
  secret?: string | null;
  plain_secret?: string | null;
  signing?: Signing | null;
}

export function givenSecret({ secret, plain_secret }: SecretFields): SigningSecret | undefined {
  if (plain_secret) return { secret: plain_secret, plain: true };
  return secret ? { secret } : undefined;
}

export function secretErrors(fields: SecretFields): FieldError[] {
  if (fields.secret && fields.plain_secret)
    return [{ field: "plain_secret", message: "cannot be given with secret" }];
  const given = givenSecret(fields);
  if (!given || !fields.signing || fields.signing === signingOf(given)) return [];
  const message =
    fields.signing === "ed25519"
      ? "is ed25519, which takes a secret that starts with whsk_, or none"
      : "is hmac, but the secret is an Ed25519 key";
  return [{ field: "signing", message }];
}

export function signingErrors(secret: SigningSecret, format: Format | undefined): FieldError[] {
  if (!format?.signature || signingOf(secret) === "hmac") return [];
  return [
    {
      field: "signing",
      message: `cannot be ed25519 with the format ${format.key}, which signs with an HMAC`,
    },
  ];
}

/** Each old secret adds a signature to every request. */
export function hasTooManySecrets({ oldSecrets }: SigningSecrets): boolean {
  return oldSecrets.length > MAX_OLD_SECRETS;
}

/**
 * A secret that is given is one that the receiver has, so it replaces the present one at once. A change of `signing`
 * makes one that the receiver has yet to get, so the present one goes on signing, as after a rotation.
 */
export function nextSecrets(
  fields: SecretFields,
  present: SigningSecrets | undefined,
  now: number,
): SigningSecrets {
  const given = givenSecret(fields);
  const signing = fields.signing ?? undefined;
  if (!present) return { ...(given ?? { secret: newSigningSecret(signing) }), oldSecrets: [] };
  if (given) return isSameSecret(given, present) ? present : rotate(present, given, 0, now);
  if (!signing || signing === signingOf(present)) return present;
  return rotate(present, { secret: newSigningSecret(signing) }, DEFAULT_OVERLAP_SECONDS * SECOND_MS, now);
}
