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
  erased_at: time
    .nullable()
    .optional()
    .describe("When its event's data was erased. Comes with webhook_data."),
  payload_expired: z
    .boolean()
    .optional()
    .describe("Its event's data has passed its retention. Comes with webhook_data."),
  created_at: time,
  event_id: z.string(),
  event_type: z.string(),
  is_example: z.boolean().describe("It carries the catalogue's example, and no real event."),
  subscription_key: z.string(),
  attempts_made: z.int(),
  delivered_at: time.nullable(),
  last_error: z.string().nullable(),
  last_error_code: z.enum(ERROR_CODES).nullable(),
  failure_reason: z.enum(FAILURE_REASONS).nullable(),
  held: z.boolean(),
  wait_reason: z.enum(WAIT_REASONS).nullable().describe("Why it is in its endpoint's queue, if it is."),
  waiting_for: z.string().nullable().describe("The earlier webhook of its ordering key that it is behind."),
  replay_of: z.string().nullable(),
  outstanding: z
    .boolean()
    .describe("Its event has not reached this subscription, and it is the event's latest webhook there."),
  resolved_by: z.string().nullable().describe("On a dead letter, the webhook that got through."),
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
const event = published.extend({
  references: z.array(z.string()),
  ordering_key: z.string().nullable(),
  created_at: time,
  erased_at: time.nullable(),
  payload_expired: z.boolean(),
});

const job = z.object({
  job_key: z.string(),
  kind: z.enum(["recover", "cancel"]),
  subscription_key: z.string().describe("Empty for a cancellation."),
  status: z.enum(["running", "done"]).describe("A recover is done once its replays are queued."),
  replayed: z.int(),
  delivered: z.int().nullable().describe("Of a recover's replays, as are waiting and failed."),
  waiting: z.int().nullable(),
  failed: z.int().nullable(),
  cancelled: z.int().nullable().describe("The webhooks that a cancellation has ended."),
  already_sent: z.int().nullable().describe("Those that it was too late for. Final once it is done."),
  created_at: time,
  finished_at: time.nullable(),
});

const counts = { sent: z.int(), failed: z.int(), pending_shipment: z.int(), on_queue: z.int() };

export const HISTORY_ANSWERS = {
  Published: published,
  BatchResults: z.object({ results: z.array(z.union([published, z.object({ error })])) }),
  Event: event.extend({ event_data: z.unknown().describe("Null once it has been erased or has expired.") }),
  EventList: z.object({ data: z.array(event), pagination: nextCursor }),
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
  Polled: z.object({
    data: z.array(
      z.object({
        webhook_key: z.string(),
        event_id: z.string(),
        event_type: z.string(),
        headers: z
          .record(z.string(), z.string())
          .describe("As an HTTP endpoint would get them, signed as of now."),
        body: z.string().describe("The text that was signed."),
      }),
    ),
    wait_reason: z.enum(["paused", "disabled"]).optional().describe("Only while nothing may be polled."),
  }),
  Attempt: attempt,
  AttemptList: z.object({ data: z.array(attempt) }),
  NewJob: z.object({ job_key: z.string() }),
  Job: job,
  JobList: z.object({ data: z.array(job) }),
  DryRun: z.object({
    matched: z.int(),
    complete: z
      .boolean()
      .describe("False if there was no time to count them all. There are then at least this many."),
  }),
  Stats: z.object({
    totals: z.object(counts),
    data: z
      .array(z.object({ hour: time, ...counts }))
      .describe("By hour of creation, oldest first, without empty hours."),
    outstanding: z
      .int()
      .describe("Events that have not reached a subscription yet, once for each subscription."),
    outstanding_by_subscription: z.array(
      z.object({ subscription_key: z.string(), waiting: z.int(), failed: z.int() }),
    ),
    recovered: z.int().describe("How many of totals.failed have got through since."),
    cancelled: z.int().describe("How many of totals.failed were cancelled."),
    recovered_by_hour: z
      .array(z.object({ hour: time, recovered: z.int(), cancelled: z.int() }))
      .describe("Only the hours that have either."),
  }),
};
