import { MASK } from "../model/credentials.ts";
import { bodyOf, eventDatetime, type Message } from "../model/event.ts";
import { createdAtOf, webhookKeyOf } from "../model/ids.ts";
import type { Job } from "../model/job.ts";
import type { Attempt } from "../model/outcome.ts";
import { gapsOf } from "../model/retry-policy.ts";
import type { Tenant } from "../model/tenant.ts";
import { formatTime } from "../model/time.ts";
import type { Webhook } from "../model/webhook.ts";
import { withRawMember } from "../requests/raw-json.ts";
import type { Token } from "../store/tokens.ts";
import type { SubscriptionWithRule } from "../subscriptions/manage.ts";
import type { Answer } from "./schemas/answers.ts";

export function timeOrNull(at: number | undefined): string | null {
  return at === undefined ? null : formatTime(at);
}

export function tenantView({ key, name, createdAt }: Tenant): Answer<"Tenant"> {
  return { tenant_key: key, name: name ?? null, created_at: formatTime(createdAt) };
}

export function tokenView({ id, createdAt }: Token): Answer<"Token"> {
  return { token_id: id, created_at: formatTime(createdAt) };
}

export function subscriptionView({ subscription, rule }: SubscriptionWithRule): Answer<"Subscription"> {
  return {
    subscription_key: subscription.key,
    tenant_key: subscription.tenantKey,
    url: subscription.url,
    description: subscription.description,
    event_types: rule.eventTypes,
    filter: rule.filter ? Object.fromEntries(rule.filter) : null,
    retry_policy: subscription.retryPolicy,
    retry_gaps_seconds: [...gapsOf(subscription.retryPolicy)],
    timeout_seconds: subscription.timeoutSeconds,
    headers: Object.fromEntries(subscription.headerNames.map((name) => [name, MASK])),
    rate_limit: subscription.rateLimit ?? null,
    status: subscription.status,
    status_changed_at: formatTime(subscription.statusChangedAt),
    failing_since: timeOrNull(subscription.health.failingSince),
    created_at: formatTime(subscription.createdAt),
  };
}

export function webhookView(webhook: Webhook): Answer<"Webhook"> {
  const { success, failures } = webhook;
  return {
    webhook_key: webhookKeyOf(webhook.id),
    tenant_key: webhook.tenantKey,
    status: webhook.status,
    number_of_attempts: failures,
    next_attempt_at: webhook.status === "pending_shipment" ? timeOrNull(webhook.dueAt) : null,
    created_at: formatTime(createdAtOf(webhook.id)),
    event_id: webhook.eventId,
    event_type: webhook.eventType,
    subscription_key: webhook.subscriptionKey,
    attempts_made: success ? failures + 1 : failures,
    delivered_at: timeOrNull(success && success.startedAt + success.durationMs),
    last_error: webhook.lastError ?? null,
    last_error_code: webhook.lastErrorCode ?? null,
    failure_reason: webhook.failureReason ?? null,
    held: webhook.held === true,
    replay_of: webhook.replayOf ? webhookKeyOf(webhook.replayOf) : null,
  };
}

/** JSON text, because `webhook_data` is the delivered body byte for byte. */
export function webhookWithData(webhook: Webhook, message: Message | undefined): string {
  return withRawMember(webhookView(webhook), "webhook_data", message ? bodyOf(message).toString() : "null");
}

export function eventView(tenant: Tenant, message: Message, webhooks: Webhook[]): Answer<"Published"> {
  return {
    event_id: message.id,
    tenant_key: tenant.key,
    event_type: message.type,
    event_datetime: eventDatetime(message),
    webhooks: webhooks.map(webhookView),
  };
}

export function attemptView(attempt: Attempt & { number: number }): Answer<"Attempt"> {
  return {
    number: attempt.number,
    started_at: formatTime(attempt.startedAt),
    duration_ms: attempt.durationMs,
    trigger: attempt.trigger,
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
