import * as z from "zod";
import { once } from "../../async/once.ts";
import { retryPolicySchema } from "../../config/config.ts";
import { isAwsType, SUBSCRIPTION_TYPES } from "../../model/destination.ts";
import { canonicalKey } from "../../model/ids.ts";
import { SUBSCRIPTION_STATUSES } from "../../model/subscription.ts";
import { directoryPage, flag, time, word } from "../../requests/fields.ts";
import { headers, url } from "./destination.ts";
import { oauth2, tls } from "./endpoint-auth.ts";
import { formatKey } from "./formats.ts";
import { eventTypes, filter } from "./routing.ts";
import { secretFields } from "./secrets.ts";

const externalIdText = z
  .string()
  .trim()
  .min(1)
  .max(256)
  .regex(/^[^\p{Cc}\p{Surrogate}]*$/u, "must be text on one line")
  .overwrite(canonicalKey)
  .describe("The platform's own name for it, unique in the tenant.");

/** Platforms' ids are often integers. */
const externalId: z.ZodType<string, string> = z.preprocess(
  (input: string) => (Number.isSafeInteger(input) ? String(input) : input),
  externalIdText,
);

const arn = z.string().trim().max(2048);

const settings = {
  type: word(SUBSCRIPTION_TYPES).optional().describe("http unless given. It cannot change."),
  url: url.optional().describe("Required for http."),
  target_arn: arn.optional().describe("The queue or the event bus. Required for sqs and eventbridge."),
  role_arn: arn.optional().describe("The role that sends to it. Required for sqs and eventbridge."),
  idle_timeout_seconds: z
    .int()
    .min(30)
    .max(30 * 86_400)
    .nullish()
    .describe("For poll: it is deleted once it has not been polled for this long."),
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
  ordered: z
    .boolean()
    .optional()
    .describe("With true, the events of one ordering_key come one at a time, in order."),
  accepts_examples: z.boolean().optional().describe("With true, a test may send it an event type's example."),
  description: z.string().max(1000).nullish(),
  verify: z.boolean().default(true).describe("With false, a new URL is ACTIVE at once, with no ping."),
  status: word(["ACTIVE", "DISABLED"]).optional(),
  format: formatKey.optional(),
  external_id: externalId.nullish(),
  ...secretFields,
  tls: tls.nullish().describe("A member that is left out stays as it is, and null clears it."),
  oauth2: oauth2.nullish().describe("A member that is left out stays as it is, and null clears it."),
};

export const changeRequest = z.strictObject(settings);

const httpRequest = once(() => changeRequest.extend({ url }));
const awsRequest = once(() => changeRequest.extend({ target_arn: arn, role_arn: arn }));

/** A create is a change in which the address is required, and which fields hold that depends on the type. */
export function createRequestFor(body: unknown): typeof changeRequest {
  const { data: type, success } = settings.type.safeParse(Object(body).type);
  if (!success || type === "poll") return changeRequest;
  return (isAwsType(type) ? awsRequest() : httpRequest()) as unknown as typeof changeRequest;
}

export type SettingsRequest = z.output<typeof changeRequest>;

export const saveQuery = z.strictObject({
  dry_run: flag.optional().describe("Checks everything, and stores nothing."),
});

export const listQuery = z.strictObject({
  status: word(SUBSCRIPTION_STATUSES).optional(),
  external_id: externalId.optional(),
  failing: flag.optional().describe("Only those that are failing, worst first."),
  ...directoryPage,
});

export const recoverRequest = z.strictObject({
  since: time("start").nullish(),
  until: time("end").nullish(),
});
