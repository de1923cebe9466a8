import * as z from "zod";
import { FLOW_REASONS, FLOWS, WAIT_REASONS } from "../../model/flow.ts";
import { ERROR_CODES, TRIGGERS } from "../../model/outcome.ts";
import { SUBSCRIPTION_STATUSES } from "../../model/subscription.ts";
import { FAILURE_REASONS, WEBHOOK_STATUSES } from "../../model/webhook.ts";

// Only the OpenAPI document loads these. Routes use their types.

const time = z.string().describe("UTC, written YYYY-MM-DDTHH:MM:SS.");
const nextCursor = z.object({ next_cursor: z.string().nullable() });

const error = z.object({
  code: z.string(),
  title: z.string(),
  description: z.string(),
  translation: z.string().describe("The description in pt-BR."),
  errors: z.array(z.object({ field: z.string(), message: z.string() })).optional(),
});

const tenant = z.object({ tenant_key: z.string(), name: z.string().nullable(), created_at: time });
const token = z.object({ token_id: z.string(), created_at: time });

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

const eventHead = { event_type: z.string(), event_datetime: z.string().describe("UTC, ending in Z.") };

const webhook = z.object({
  webhook_key: z.string(),
  tenant_key: z.string(),
  status: z.enum(WEBHOOK_STATUSES),
  number_of_attempts: z.int().describe("Failed attempts only."),
  next_attempt_at: time.nullable(),
  webhook_data: z
    .object({ ...eventHead, event_data: z.unknown() })
    .optional()
    .describe("The delivered body, byte for byte."),
  created_at: time,
  event_id: z.string(),
  event_type: z.string(),
  subscription_key: z.string(),
  attempts_made: z.int(),
  delivered_at: time.nullable(),
  last_error: z.string().nullable(),
  last_error_code: z.enum(ERROR_CODES).nullable(),
  failure_reason: z.enum(FAILURE_REASONS).nullable(),
  held: z.boolean(),
  wait_reason: z.enum(WAIT_REASONS).nullable().describe("Why it is in its endpoint's queue, if it is."),
  replay_of: z.string().nullable(),
});

const attempt = z.object({
  number: z.int(),
  started_at: time,
  duration_ms: z.int(),
  trigger: z.enum(TRIGGERS),
  url: z
    .string()
    .nullable()
    .describe("Where it went, without the password. Null if that is no longer known."),
  redirect_to: z.string().nullable().describe("The target of a redirect, which was not followed."),
  response_status: z.int().nullable(),
  response_body: z.string().nullable().describe("The first 1 KiB, for a failure."),
  error: z.string().nullable(),
  error_code: z.enum(ERROR_CODES).nullable(),
});

const published = z.object({
  event_id: z.string(),
  tenant_key: z.string(),
  ...eventHead,
  webhooks: z.array(webhook),
});
const counts = { sent: z.int(), failed: z.int(), pending_shipment: z.int(), on_queue: z.int() };

export const ANSWERS = {
  Error: error,
  Health: z.object({ status: z.literal("ok"), version: z.string(), paused: z.boolean() }),
  Identity: z.object({
    kind: z.enum(["admin", "tenant", "portal"]),
    tenant_key: z.string().nullable(),
    tenant_name: z.string().nullable(),
    read_only: z.boolean(),
    expires_at: time.nullable(),
  }),
  Tenant: tenant,
  TenantList: z.object({ data: z.array(tenant), pagination: nextCursor }),
  Token: token,
  TokenList: z.object({ data: z.array(token) }),
  NewToken: token.extend({ token: z.string().describe("Shown only once.") }),
  PortalLink: z.object({ url: z.string(), token: z.string(), expires_at: time }),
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
  Published: published,
  BatchResults: z.object({ results: z.array(z.union([published, z.object({ error })])) }),
  Event: published.extend({ event_data: z.unknown() }),
  Webhook: webhook,
  Replays: z.object({ webhooks: z.array(webhook) }),
  WebhookList: z.object({
    data: z.array(webhook),
    pagination: nextCursor.extend({
      current_page: z.int().nullable(),
      next_page: z.int().nullable(),
      rows_per_page: z.int(),
      total_pages: z.int().nullable(),
      total_rows: z.int().nullable(),
    }),
  }),
  Attempt: attempt,
  AttemptList: z.object({ data: z.array(attempt) }),
  NewJob: z.object({ job_key: z.string() }),
  Job: z.object({
    job_key: z.string(),
    subscription_key: z.string(),
    status: z.enum(["running", "done"]),
    replayed: z.int(),
    created_at: time,
    finished_at: time.nullable(),
  }),
  Stats: z.object({
    totals: z.object(counts),
    data: z
      .array(z.object({ hour: time, ...counts }))
      .describe("By hour of creation, oldest first, without empty hours."),
  }),
};

export type AnswerName = keyof typeof ANSWERS;
export type Answer<Name extends AnswerName> = z.infer<(typeof ANSWERS)[Name]>;
