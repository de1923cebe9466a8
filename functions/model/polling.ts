import { triggerOf } from "./flow.ts";
import type { Outcome } from "./outcome.ts";
import type { Subscription } from "./subscription.ts";
import { SECOND_MS } from "./time.ts";
import { idleStateOf, isOpen, settle, type Webhook } from "./webhook.ts";

/*
 * A poll is an attempt that the consumer ends. The webhook is stored as a retry that is due when the lease ends, with
 * an attempt under way. So it leaves the queue's index, where later polls would have to read past it, and the due
 * index shows it again when its time is up, with no timer.
 *
 *   polled                   30 s                               the lease ends
 *     |-- a cancellation waits --|-- a cancellation ends it at once --|-- the next poll takes it
 */
const CANCELLATION_WAITS_MS = 30 * SECOND_MS;

/** Only a webhook in the queue can be leased. */
export function leaseToConsumer(webhook: Webhook, leaseMs: number, now: number): Webhook {
  if (webhook.state.kind !== "queued") return webhook;
  return {
    ...webhook,
    polled: { at: now, since: webhook.state.since },
    state: {
      kind: "sending",
      leaseUntil: now + Math.min(leaseMs, CANCELLATION_WAITS_MS),
      from: { kind: "retrying", retryAt: now + leaseMs },
    },
  };
}

function consumerLeaseEnd(webhook: Webhook): number | undefined {
  const idle = idleStateOf(webhook);
  return webhook.polled && idle?.kind === "retrying" ? idle.retryAt : undefined;
}

function requeue(webhook: Webhook): Webhook {
  return webhook.polled ? { ...webhook, state: { kind: "queued", since: webhook.polled.since } } : webhook;
}

/** Back in the queue, with no attempt counted. A lease that has run out is left to count as a failure. */
export function release(webhook: Webhook, now: number): Webhook {
  return (consumerLeaseEnd(webhook) ?? 0) > now ? requeue(webhook) : webhook;
}

export interface Ended {
  webhook: Webhook;
  outcome: Outcome;
}

/** If its lease has run out: the failed attempt, and the webhook back in the queue. */
export function lapse(webhook: Webhook, now: number): Ended | undefined {
  const endedAt = consumerLeaseEnd(webhook);
  if (!webhook.polled || endedAt === undefined || endedAt > now) return undefined;
  const startedAt = webhook.polled.at;
  const message = `Not acknowledged within ${(endedAt - startedAt) / SECOND_MS} s`;
  return {
    outcome: { startedAt, endedAt, failure: { code: "timeout", message } },
    webhook: {
      ...requeue(webhook),
      failures: webhook.failures + 1,
      firstAttemptAt: webhook.firstAttemptAt ?? startedAt,
      lastAttemptAt: startedAt,
      lastError: message,
      lastErrorCode: "timeout",
    },
  };
}

/** A late acknowledgement counts too: the consumer has done the work, whoever holds the lease by now. */
export function acknowledge(webhook: Webhook, subscription: Subscription, now: number): Ended | undefined {
  if (!webhook.polled || !isOpen(webhook)) return undefined;
  const outcome = { startedAt: webhook.polled.at, endedAt: now };
  const trigger = triggerOf(webhook, subscription);
  return {
    outcome,
    webhook: settle({ ...webhook, polled: undefined }, { outcome, trigger, retryPolicy: [] }),
  };
}
