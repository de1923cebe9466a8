import * as z from "zod";
import { FLOW_REASONS, FLOWS } from "../../model/flow.ts";
import { ERROR_CODES } from "../../model/outcome.ts";
import { SUBSCRIPTION_STATUSES } from "../../model/subscription.ts";
import { nextCursor, time } from "./fields.ts";

const subscription = z.object({
  subscription_key: z.string(),
  tenant_key: z.string(),
  version: z.string().describe("The ETag, without its quotes. It changes only when the settings do."),
  url: z.string().describe("Without its password. Masked for a read-only token."),
  description: z.string(),
  event_types: z.array(z.string()),
  filter: z
    .record(
      z.string(),
      z.array(z.union([z.string(), z.number(), z.boolean(), z.null(), z.record(z.string(), z.unknown())])),
    )
    .nullable(),
  retry_policy: z.union([z.enum(["standard", "fast", "extended"]), z.array(z.int())]),
  retry_gaps_seconds: z.array(z.int()),
  timeout_seconds: z.int(),
  headers: z.record(z.string(), z.string()).describe("Values are masked."),
  rate_limit: z.int().nullable(),
  max_concurrency: z.int().nullable(),
  catch_up: z.boolean(),
  status: z.enum(SUBSCRIPTION_STATUSES),
  status_changed_at: time,
  flow: z.enum(FLOWS),
  flow_reason: z.enum(FLOW_REASONS).nullable(),
  waiting_since: time.nullable().describe("When the oldest webhook that is waiting its turn was created."),
  failing_since: time.nullable(),
  last_error: z.string().nullable().describe("Of an attempt or a ping. Null once the endpoint works again."),
  last_error_code: z.enum(ERROR_CODES).nullable(),
  next_check_at: time.nullable().describe("The next automatic ping or probe."),
  created_at: time,
});

export const SUBSCRIPTION_ANSWERS = {
  Subscription: subscription,
  NewSubscription: subscription.extend({ secret: z.string() }),
  SubscriptionList: z.object({
    data: z.array(subscription),
    pagination: nextCursor.optional().describe("Only when listing every tenant's."),
  }),
  Secret: z.object({ secret: z.string() }),
  Secrets: z.object({
    secret: z.string(),
    old_secrets: z.array(z.string()).describe("Those that still sign, during an overlap."),
  }),
};
