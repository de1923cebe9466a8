import * as z from "zod";
import { word } from "../../requests/fields.ts";
import { url } from "./destination.ts";

const MAX_PEM_LENGTH = 32 * 1024;
const MAX_PFX_LENGTH = 64 * 1024;

export const certificateKey = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z0-9][a-z0-9_.-]{0,63}$/, "must be 1-64 of a-z 0-9 _ . - and start with a letter or digit");

const pem = z.string().trim().max(MAX_PEM_LENGTH);

export const tls = z.strictObject({
  ca: pem.nullish().describe("PEM. Trusted in place of the public roots."),
  cert: pem.nullish().describe("PEM: the client certificate, with its chain in any order."),
  key: pem.nullish().describe("PEM, not encrypted. It may be in `cert` instead."),
  certificate_key: certificateKey
    .nullish()
    .describe("One of the platform's, which only the admin may attach."),
});

function line(maxLength: number): z.ZodString {
  return z
    .string()
    .trim()
    .max(maxLength)
    .regex(/^[^\p{Cc}\p{Surrogate}]*$/u, "must be text on one line");
}

export const oauth2 = z.strictObject({
  token_url: url.optional().describe("Required at first, like `client_id` and `client_secret`."),
  client_id: line(512).min(1).optional(),
  client_secret: line(2048).min(1).optional(),
  scope: line(1024).nullish(),
  audience: line(1024).nullish(),
  auth_method: word(["basic", "body"]).nullish(),
});

export const certificateRequest = z.strictObject({
  cert: tls.shape.cert,
  key: tls.shape.key,
  pfx: z.string().max(MAX_PFX_LENGTH).nullish().describe("A PKCS #12 file in base64, in place of both."),
  passphrase: z.string().max(1024).nullish().describe("Of the PFX file. It is not stored."),
});
