import * as z from "zod";
import { isSigningSecret, readPrivateKey, SIGNINGS } from "../../model/signature.ts";
import { word } from "../../requests/fields.ts";

const MAX_PLAIN_SECRET_BYTES = 256;
export const DEFAULT_OVERLAP_SECONDS = 86_400;

function faultOfSecret(text: string): string {
  if (text.startsWith("whpk_")) return "is a public key; give the private one, which starts with whsk_";
  if (text.startsWith("whsk_"))
    return "must be whsk_ and the base64 of an Ed25519 key's 32 bytes, alone or followed by its own public key";
  return "must be whsec_ and the base64 of 24-64 bytes; give any other secret as plain_secret";
}

export const secret = z
  .string()
  .trim()
  .transform((text, context) => {
    const read = isSigningSecret(text) ? text : readPrivateKey(text);
    if (!read) context.addIssue(faultOfSecret(text));
    return read ?? z.NEVER;
  })
  .describe("whsec_… or, for Ed25519, whsk_…");

/** Never trimmed: the receiver already keys its check with these very bytes. */
export const plainSecret = z
  .string()
  .refine(
    (text) => text !== "" && Buffer.byteLength(text) <= MAX_PLAIN_SECRET_BYTES,
    `must have 1-${MAX_PLAIN_SECRET_BYTES} bytes`,
  )
  .refine((text) => !/\p{Surrogate}/u.test(text), "must be valid Unicode text")
  .describe("An existing secret, in place of `secret`. Its UTF-8 bytes are the key, exactly as given.");

export const secretFields = {
  secret: secret.nullish(),
  plain_secret: plainSecret.nullish(),
  signing: word(SIGNINGS).nullish(),
};

export const rotateRequest = z.strictObject({
  ...secretFields,
  overlap_seconds: z
    .int()
    .min(0)
    .max(30 * 86_400)
    .default(DEFAULT_OVERLAP_SECONDS),
});
