import * as z from "zod";
import { retryPolicySchema } from "../../config/config.ts";
import { isSigningSecret } from "../../model/signature.ts";
import { time, word } from "../../requests/fields.ts";

const MAX_URL_LENGTH = 2048;
const MAX_HEADERS = 20;
const MAX_HEADER_VALUE_LENGTH = 4096;
const MAX_HEADER_BYTES = 8192;
/** For each of `event_types` and `filter`. Fifty subscriptions' worth must fit in the tenant's one item. */
const MAX_EVENT_TYPES_BYTES = 4096;
const MAX_FILTER_BYTES = 2048;

const url = z
  .string()
  .trim()
  .max(MAX_URL_LENGTH)
  .transform((text, context) => {
    const parsed = /^https?:\/\/[^\p{Cc}]+$/iu.test(text) ? URL.parse(text) : null;
    if (parsed && parsed.port !== "0" && parsed.href.length <= 2 * MAX_URL_LENGTH) {
      parsed.hash = "";
      return parsed.href;
    }
    context.addIssue("must be a full URL on one line, such as https://example.com/hooks");
    return z.NEVER;
  });

const jsonBytes = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

const eventTypes = z
  .array(
    z
      .string()
      .trim()
      .regex(
        /^(\*|[A-Za-z0-9_.:-]{1,126}\.\*|[A-Za-z0-9_.:-]{1,128})$/,
        "must be an event type, * or a prefix such as payment.*",
      ),
  )
  .min(1)
  .refine(
    (types) => jsonBytes(types) <= MAX_EVENT_TYPES_BYTES,
    "must be at most 4 KiB in all; a prefix such as payment.* is shorter",
  );

/** A record that sees every name. zod's own passes over `__proto__` in silence. */
function entriesOf<Value extends z.ZodType>(
  value: Value,
): z.ZodType<[string, z.output<Value>][], Record<string, z.input<Value>>> {
  const guard = (input: Record<string, z.input<Value>>, context: z.RefinementCtx): unknown => {
    if (Object.hasOwn(Object(input), "__proto__"))
      context.addIssue({ code: "custom", path: ["__proto__"], message: "is not allowed as a name" });
    return input;
  };
  return z.preprocess(guard, z.record(z.string(), value)).transform((record) => Object.entries(record));
}

const filterValue = z.union(
  [
    z.string(),
    z
      .number()
      .refine((number) => Math.abs(number) <= Number.MAX_SAFE_INTEGER, "is too large to compare exactly"),
    z.boolean(),
    z.null(),
  ],
  "must be a string, a number, true, false or null",
);

const filter = entriesOf(z.array(filterValue).min(1)).superRefine((entries, context) => {
  if (jsonBytes(entries) > MAX_FILTER_BYTES) context.addIssue("must be at most 2 KiB in all");
  for (const [path] of entries) {
    if (path.split(".").includes(""))
      context.addIssue({ code: "custom", path: [path], message: "must be a path such as amount.currency" });
  }
});

const HEADER_NAME = /^[!#$%&'*+.^_`|~0-9A-Za-z-]{1,128}$/;
const RESERVED_HEADER =
  /^(webhook-.*|reknock-.*|host|content-(length|type|encoding)|transfer-encoding|connection|keep-alive|upgrade|te|trailer|expect|user-agent|proxy-.*)$/i;

/** Why nobody may add a header of this name to our requests, if there is a reason. */
export function refuseHeaderName(name: string): string | undefined {
  if (!HEADER_NAME.test(name)) return "is not a valid header name";
  return RESERVED_HEADER.test(name) ? "is a header that Reknock controls" : undefined;
}

const headerValue = z
  .string()
  .max(MAX_HEADER_VALUE_LENGTH)
  .regex(/^[\t\x20-\x7e]*$/, "must be ASCII text with no line break")
  .trim();

const headers = entriesOf(headerValue).superRefine((entries, context) => {
  if (entries.length > MAX_HEADERS) return context.addIssue(`must have at most ${MAX_HEADERS} headers`);
  if (jsonBytes(entries) > MAX_HEADER_BYTES) context.addIssue("must be at most 8 KiB in all");
  const seen = new Set<string>();
  for (const [name] of entries) {
    const message = seen.has(name.toLowerCase()) ? "is given twice" : refuseHeaderName(name);
    if (message) context.addIssue({ code: "custom", path: [name], message });
    seen.add(name.toLowerCase());
  }
});

const secret = z.string().trim().refine(isSigningSecret, "must be whsec_ and the base64 of 24-64 bytes");

const settings = {
  event_types: eventTypes.optional(),
  filter: filter.nullish(),
  retry_policy: retryPolicySchema.optional(),
  timeout_seconds: z.int().min(1).max(25).optional(),
  headers: headers.nullish(),
  rate_limit: z.int().min(1).max(1000).nullish().describe("Attempts per second."),
  max_concurrency: z.int().min(1).max(100).nullish().describe("Requests in flight at once."),
  catch_up: z
    .boolean()
    .optional()
    .describe("With false, retries keep to their schedule when an outage ends."),
  description: z.string().max(1000).nullish(),
  verify: z.boolean().default(true).describe("With false, a new URL is ACTIVE at once, with no ping."),
};

export const createRequest = z.strictObject({ url, ...settings, secret: secret.nullish() });

export const changeRequest = z.strictObject({
  url: url.optional(),
  ...settings,
  status: word(["ACTIVE", "DISABLED"]).optional(),
});

export const rotateRequest = z.strictObject({
  secret: secret.nullish(),
  overlap_seconds: z
    .int()
    .min(0)
    .max(30 * 86_400)
    .default(86_400),
});

export const recoverRequest = z.strictObject({ since: time("start"), until: time("end").nullish() });
