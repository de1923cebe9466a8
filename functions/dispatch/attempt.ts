import { sendWebhook } from "../destinations/http/signed-request.ts";
import { openCredentials } from "../endpoints/credentials.ts";
import { noteOutcome } from "../endpoints/health.ts";
import type { Message } from "../model/event.ts";
import { webhookKeyOf } from "../model/ids.ts";
import { attemptOf, type Outcome, type Trigger } from "../model/outcome.ts";
import { laneOf, type Subscription } from "../model/subscription.ts";
import { SECOND_MS } from "../model/time.ts";
import { enqueue, leaseCovers, settle, type Webhook } from "../model/webhook.ts";
import { logFailedAttempt } from "../store/attempts.ts";
import { saveWebhook } from "../store/webhooks.ts";
import { METRICS } from "../telemetry/metrics.ts";
import { bestEffort } from "../telemetry/telemetry.ts";
import type { DispatchContext } from "./context.ts";

export interface Leased {
  webhook: Webhook;
  subscription: Subscription;
  message: Message;
  trigger: Trigger;
}

function logAttempt(call: DispatchContext, webhook: Webhook, webhookKey: string, outcome: Outcome): void {
  call.telemetry.log("attempt", {
    tenant: webhook.tenantKey,
    webhook: webhookKey,
    n: webhook.failures + 1,
    ms: outcome.endedAt - outcome.startedAt,
    status: outcome.status,
    error: outcome.failure?.code,
  });
  if (webhook.ping) return;
  call.telemetry.count(METRICS.attempts);
  if (outcome.failure) call.telemetry.count(METRICS.failedAttempts);
}

/**
 * Makes the attempt that a lease was taken for, and stores its outcome. Undefined if the lease has passed
 * to someone else; the attempt then does not count.
 */
export async function attempt(call: DispatchContext, leased: Leased): Promise<Webhook | undefined> {
  const { webhook, subscription, message, trigger } = leased;
  const credentials = await openCredentials(call, subscription);
  const timeoutMs = subscription.timeoutSeconds * SECOND_MS;
  const lane = laneOf(subscription);
  const now = call.clock.now();
  if (!leaseCovers(webhook, timeoutMs, now) || call.timeLeftMs() < timeoutMs + SECOND_MS / 2) {
    return saveWebhook(call.table, enqueue(webhook, { dueAt: now, lane }), now);
  }

  const webhookKey = webhookKeyOf(webhook.id);
  const attemptNumber = webhook.failures + 1;
  const outcome = await sendWebhook(call, { subscription, credentials, message, webhookKey, attemptNumber });
  call.socketsLeft++;
  logAttempt(call, webhook, webhookKey, outcome);

  const retryLane = outcome.failure?.code === "timeout" ? lane : "timers";
  const next = settle(webhook, { outcome, trigger, retryPolicy: subscription.retryPolicy, retryLane });
  if (outcome.failure) await logFailedAttempt(call.table, webhook, attemptOf(outcome, trigger));
  // Health goes first. The other way round, a crash could hide the very failure or success that decides ERROR.
  await bestEffort(call, "note health", noteOutcome(call, subscription, outcome, next));
  return saveWebhook(call.table, next, call.clock.now());
}
