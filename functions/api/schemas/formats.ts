import * as z from "zod";
import { ALGORITHMS, ENCODINGS } from "../../model/format/format.ts";
import { publishRequest } from "../../requests/event-schemas.ts";
import { word } from "../../requests/fields.ts";
import { headers, url } from "./destination.ts";
import { entriesOf } from "./records.ts";
import { plainSecret } from "./secrets.ts";

const MAX_BODY_LENGTH = 16_384;
const MAX_SIGNS_LENGTH = 1024;
/** The last second of the year 9999. */
const LAST_TIMESTAMP = 253_402_300_799;

export const formatKey = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z0-9][a-z0-9_.-]{0,63}$/, "must be 1-64 of a-z 0-9 _ . -, starting with a letter or digit");

/** Half of a surrogate pair has no UTF-8. */
function template(maxLength: number): z.ZodString {
  const notText = (issue: { input: unknown }): string | undefined =>
    typeof issue.input === "object" && issue.input !== null
      ? 'must be a string that holds the template, such as "{\\"data\\":{{data}}}"'
      : undefined;
  return z
    .string({ error: notText })
    .min(1)
    .max(maxLength)
    .refine((text) => !/\p{Surrogate}/u.test(text), "must be well-formed Unicode");
}

const signature = z.strictObject({
  algorithm: word(ALGORITHMS).default("hmac-sha256"),
  signs: template(MAX_SIGNS_LENGTH).default("{{body}}"),
  encoding: word(ENCODINGS).default("hex"),
  join: z
    .string()
    .regex(/^[\x20-\x7e]{1,32}$/, "must be 1-32 printable ASCII characters")
    .nullish()
    .describe(
      "What stands between two signatures during a rotation. Without it, the old secret alone signs.",
    ),
});

const contentType = z
  .string()
  .trim()
  .max(200)
  .regex(/^[\w.+-]+\/[\w.+-]+( *;[\x20-\x7e]*)?$/, "must be a media type, such as application/json")
  .refine((type) => !/^multipart\//i.test(type), "cannot be multipart, as an event could hold the boundary")
  .refine(
    (type) => !/charset=(?!"?utf-?8)/i.test(type),
    "can have no charset but utf-8, in which bodies are sent",
  );

export const formatRequest = z.strictObject({
  body: template(MAX_BODY_LENGTH).describe("A template. {{data}} alone sends the publisher's text as it is."),
  headers: entriesOf(z.string().trim()).nullish().describe("Templates, by name."),
  signature: signature.nullish(),
  content_type: contentType.default("application/json"),
  pings: z.boolean().default(true).describe("With false, its endpoints are never pinged, and start ACTIVE."),
  default: z.boolean().default(false).describe("For new subscriptions that name no format."),
  format_key: z.string().optional().describe("Ignored, so that an answer can be sent back."),
  built_in: z.boolean().optional().describe("Ignored, so that an answer can be sent back."),
});

export type FormatRequest = z.output<typeof formatRequest>;

/** `event` is read as a publish is. `format` is checked on its own, since a union would hide what is wrong with it. */
export const previewRequest = z.strictObject({
  format: z.unknown(),
  event: z.looseObject({}),
  secret: plainSecret
    .nullish()
    .describe("Any text. One that is no whsec_ or whsk_ secret is taken as a plain_secret."),
  plain_secret: plainSecret.nullish(),
  old_secret: plainSecret.nullish().describe("Shows a rotation's overlap."),
  url: url.default("https://example.com/hooks"),
  headers: headers.nullish().describe("A subscription's own."),
  timestamp: z
    .int()
    .min(0)
    .max(LAST_TIMESTAMP)
    .nullish()
    .describe("The attempt's, in seconds. Now by default."),
});

export const documentedPreviewRequest = previewRequest.extend({
  format: z.union([formatKey, formatRequest]).describe("A key, or a format that is not saved."),
  event: publishRequest.partial({ tenant_key: true }),
});
