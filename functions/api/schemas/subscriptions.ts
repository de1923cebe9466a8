import * as z from "zod";
import { retryPolicySchema } from "../../config/config.ts";
import { isSigningSecret } from "../../model/signature.ts";
import { time, word } from "../../requests/fields.ts";
import { headers, url } from "./destination.ts";
import { eventTypes, filter } from "./routing.ts";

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

export const recoverRequest = z.strictObject({
  since: time("start").nullish(),
  until: time("end").nullish(),
});
