import { together } from "../async/together.ts";
import type { SignedRequest } from "../destinations/http/signed-request.ts";
import { bodyFormatOf } from "../endpoints/formats.ts";
import { eventDatetime, type Message } from "../model/event.ts";
import { type WaitReason, waitReasonOf } from "../model/flow.ts";
import { bodyOf } from "../model/format/body.ts";
import { createdAtOf, webhookKeyOf } from "../model/ids.ts";
import type { Job } from "../model/job.ts";
import type { Attempt } from "../model/outcome.ts";
import type { Subscription } from "../model/subscription.ts";
import type { Tenant } from "../model/tenant.ts";
import { formatTime } from "../model/time.ts";
import { attemptsMade, statusOf, type Webhook } from "../model/webhook.ts";
import { withRawMember } from "../requests/raw-json.ts";
import { readSubscription } from "../store/subscriptions.ts";
import type { Token } from "../store/tokens.ts";
import type { Answer } from "./answers/index.ts";
import type { ApiContext } from "./context.ts";

export function timeOrNull(at: number | undefined): string | null {
  return at === undefined ? null : formatTime(at);
}

export function tenantView({ key, name, createdAt }: Tenant): Answer<"Tenant"> {
  return { tenant_key: key, name: name ?? null, created_at: formatTime(createdAt) };
}

export function tokenView({ id, createdAt }: Token): Answer<"Token"> {
  return { token_id: id, created_at: formatTime(createdAt) };
}

/** Why a webhook is in its endpoint's queue depends on its subscription, which is read unless it is in `known`. */
async function findWaitReason(
  call: ApiContext,
  webhook: Webhook,
  known: Known,
): Promise<WaitReason | undefined> {
  if (webhook.state.kind !== "queued") return undefined;
  if (call.config.paused) return "paused";
  if (webhook.ping) return "queued";
  const subscription =
    known.find((one) => one?.key === webhook.subscriptionKey) ??
    (await readSubscription(call.table, webhook.tenantId, webhook.subscriptionKey));
  return subscription ? waitReasonOf(subscription, call.clock.now()) : "queued";
}

type Known = (Subscription | undefined)[];

const HELD_FOR: (WaitReason | undefined)[] = ["down", "pending", "disabled"];

export async function webhookView(
  call: ApiContext,
  webhook: Webhook,
  known: Known = [],
): Promise<Answer<"Webhook">> {
  const { state } = webhook;
  const waitReason = await findWaitReason(call, webhook, known);
  return {
    webhook_key: webhookKeyOf(webhook.id),
    tenant_key: webhook.tenantKey,
    status: statusOf(webhook),
    number_of_attempts: webhook.failures,
    next_attempt_at: state.kind === "retrying" ? formatTime(state.retryAt) : null,
    created_at: formatTime(createdAtOf(webhook.id)),
    event_id: webhook.eventId,
    event_type: webhook.eventType,
    subscription_key: webhook.subscriptionKey,
    attempts_made: attemptsMade(webhook),
    delivered_at:
      state.kind === "sent" ? formatTime(state.attempt.startedAt + state.attempt.durationMs) : null,
    last_error: webhook.lastError ?? null,
    last_error_code: webhook.lastErrorCode ?? null,
    failure_reason: state.kind === "failed" ? state.reason : null,
    held: HELD_FOR.includes(waitReason),
    wait_reason: waitReason ?? null,
    replay_of: webhook.replayOf ? webhookKeyOf(webhook.replayOf) : null,
  };
}

/** JSON text, because `webhook_data` is the delivered body byte for byte. One that is not JSON is given as a string. */
export async function webhookWithData(
  call: ApiContext,
  webhook: Webhook,
  message: Message | undefined,
): Promise<string> {
  const [view, format] = await together([webhookView(call, webhook), bodyFormatOf(call, webhook)]);
  const body = message && bodyOf(format, message, webhook.tenantKey).toString();
  return withRawMember(
    webhook.bodyVersion ? { ...view, content_type: format.contentType } : view,
    "webhook_data",
    body !== undefined && format.syntax === "json" ? body : JSON.stringify(body ?? null),
  );
}

export function requestView({ url, headers, body }: SignedRequest): Answer<"SignedRequest"> {
  return { url: url.origin + url.pathname + url.search, headers, body: body.toString() };
}

export async function eventView(
  call: ApiContext,
  tenant: Tenant,
  { event, webhooks, audience }: { event: Message; webhooks: Webhook[]; audience?: Known },
): Promise<Answer<"Published">> {
  return {
    event_id: event.id,
    tenant_key: tenant.key,
    event_type: event.type,
    event_datetime: eventDatetime(event),
    webhooks: await together(webhooks.map((webhook) => webhookView(call, webhook, audience))),
  };
}

export function attemptView(
  attempt: Attempt & { number: number },
  url: string | undefined,
): Answer<"Attempt"> {
  return {
    number: attempt.number,
    started_at: formatTime(attempt.startedAt),
    duration_ms: attempt.durationMs,
    trigger: attempt.trigger,
    url: url ?? null,
    redirect_to: attempt.redirectTo ?? null,
    response_status: attempt.status ?? null,
    response_body: attempt.responseBody ?? null,
    error: attempt.error ?? null,
    error_code: attempt.errorCode ?? null,
  };
}

export function jobView(job: Job): Answer<"Job"> {
  return {
    job_key: job.key,
    subscription_key: job.subscriptionKey,
    status: job.finishedAt === undefined ? "running" : "done",
    replayed: job.replayed,
    created_at: formatTime(job.createdAt),
    finished_at: timeOrNull(job.finishedAt),
  };
}
