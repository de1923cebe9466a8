import * as z from "zod";
import { WAIT_REASONS } from "../../model/flow.ts";
import { ERROR_CODES, TRIGGERS } from "../../model/outcome.ts";
import { FAILURE_REASONS, WEBHOOK_STATUSES } from "../../model/webhook.ts";
import { error, nextCursor, time } from "./fields.ts";

const eventHead = { event_type: z.string(), event_datetime: z.string().describe("UTC, ending in Z.") };

const webhook = z.object({
  webhook_key: z.string(),
  tenant_key: z.string(),
  status: z.enum(WEBHOOK_STATUSES),
  number_of_attempts: z.int().describe("Failed attempts only."),
  next_attempt_at: time.nullable(),
  webhook_data: z
    .unknown()
    .optional()
    .describe("The delivered body, byte for byte. One that is not JSON is given as a string."),
  content_type: z
    .string()
    .optional()
    .describe("That of webhook_data. Absent in the built-in reknock format, which is JSON."),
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

export const HISTORY_ANSWERS = {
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
