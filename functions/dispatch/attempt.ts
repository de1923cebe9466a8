import { together } from "../async/together.ts";
import { sendWebhook } from "../destinations/send.ts";
import type { Presentation, WebhookRequest } from "../destinations/signed-message.ts";
import { openForRequests } from "../endpoints/credentials.ts";
import { bodyFormatOf, formatOf } from "../endpoints/formats.ts";
import { noteAttempt, noteTestPing } from "../endpoints/health.ts";
import { isExample, type Message } from "../model/event.ts";
import { webhookKeyOf } from "../model/ids.ts";
import { attemptOf, type Outcome, type Trigger } from "../model/outcome.ts";
import type { Subscription } from "../model/subscription.ts";
import { SECOND_MS } from "../model/time.ts";
import { attemptsMade, idleStateOf, leaseCovers, settle, type Webhook } from "../model/webhook.ts";
import { logFailedAttempt } from "../store/attempts.ts";
import { METRICS } from "../telemetry/metrics.ts";
import { bestEffort } from "../telemetry/telemetry.ts";
import type { DispatchContext } from "./context.ts";

// An attempt is the same whoever makes it, a request or a runner: check the lease, send, and record the outcome.

export interface Leased {
  webhook: Webhook;
  subscription: Subscription;
  message: Message;
  trigger: Trigger;
}

export function timeoutMsOf({ timeoutSeconds }: Subscription): number {
  return timeoutSeconds * SECOND_MS;
}

/** Whether a request that starts now will end inside both its lease and the invocation. */
export function mayStart(call: DispatchContext, { webhook, subscription }: Leased): boolean {
  const timeoutMs = timeoutMsOf(subscription);
  return leaseCovers(webhook, timeoutMs, call.clock.now()) && call.timeLeftMs() >= timeoutMs + SECOND_MS / 2;
}

export async function presentationOf(
  call: DispatchContext,
  { webhook, subscription }: Pick<Leased, "webhook" | "subscription">,
): Promise<Presentation> {
  const [credentials, format, bodyFormat] = await together([
    openForRequests(call, subscription),
    formatOf(call, subscription),
    bodyFormatOf(call, webhook),
  ]);
  return { credentials, format, bodyFormat };
}

export async function sendAttempt(
  call: DispatchContext,
  leased: Leased,
  presentation: Presentation,
): Promise<Outcome> {
  const outcome = await sendWebhook(call, requestFor(leased, presentation));
  logOutcome(call, leased.webhook, outcome);
  return outcome;
}

/** The log line and the metrics of an attempt. `webhook` is as it was before. */
export function logOutcome(call: DispatchContext, webhook: Webhook, outcome: Outcome): void {
  call.telemetry.log("attempt", {
    tenant: webhook.tenantKey,
    webhook: webhookKeyOf(webhook.id),
    n: attemptsMade(webhook) + 1,
    ms: outcome.endedAt - outcome.startedAt,
    status: outcome.status,
    error: outcome.failure?.code,
  });
  if (!webhook.ping) call.telemetry.count(METRICS.attempts);
  if (!webhook.ping && outcome.failure) call.telemetry.count(METRICS.failedAttempts);
}

export interface Recorded {
  /** Its next state, which the caller is to store. */
  webhook: Webhook;
  /** As it is stored now, if it could be read. */
  subscription?: Subscription;
}

/**
 * Logs the outcome and notes it in the endpoint's health. That comes before the webhook's own write: the other
 * way round, a crash could hide the very failure or success that decides ERROR.
 */
export async function recordAttempt(
  call: DispatchContext,
  leased: Leased,
  outcome: Outcome,
): Promise<Recorded> {
  const { subscription: used, trigger } = leased;
  const webhook = settle(leased.webhook, { outcome, trigger, retryPolicy: used.retryPolicy });
  if (outcome.failure) await logFailedAttempt(call.table, leased.webhook, attemptOf(outcome, trigger));
  // A healthy receiver may rightly refuse an example, which tells of a payment that it has never heard of.
  if (isExample(webhook)) return { webhook };
  const isFirst = idleStateOf(leased.webhook)?.kind === "new";
  const noting = webhook.ping
    ? noteTestPing(call, used, outcome)
    : noteAttempt(call, { used, outcome, webhook, isFirst });
  return { webhook, subscription: await bestEffort(call, "note health", noting) };
}

/** A webhook's next attempt, whether it is sent or polled. */
export function requestFor(
  { webhook, subscription, message }: Pick<Leased, "webhook" | "subscription" | "message">,
  presentation: Presentation,
): WebhookRequest {
  return {
    ...presentation,
    subscription,
    message,
    webhookKey: webhookKeyOf(webhook.id),
    attemptNumber: attemptsMade(webhook) + 1,
    sequenceNumber: webhook.order?.number,
  };
}
