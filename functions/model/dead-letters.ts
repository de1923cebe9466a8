import { webhookKeyOf } from "./ids.ts";
import { notify, type Subscription } from "./subscription.ts";
import { formatTime, HOUR_MS } from "./time.ts";
import type { FailureReason, Webhook } from "./webhook.ts";

const DEAD_LETTER_NOTICES_AN_HOUR = 10;

/** The last notice of the hour says that more may follow untold. */
export function announceDeadLetter(
  subscription: Subscription,
  webhook: Webhook,
  reason: FailureReason,
  now: number,
): Subscription {
  const told = subscription.deadLetterNotices;
  const { since, count } = told && now - told.since < HOUR_MS ? told : { since: now, count: 0 };
  if (count >= DEAD_LETTER_NOTICES_AN_HOUR) return subscription;
  const webhookKey = webhookKeyOf(webhook.id);
  return notify(
    { ...subscription, deadLetterNotices: { since, count: count + 1 } },
    {
      type: "reknock.webhook.failed",
      id: `failed_${webhookKey}`,
      at: now,
      data: {
        webhook_key: webhookKey,
        event_id: webhook.eventId,
        event_type: webhook.eventType,
        failure_reason: reason,
        last_error: webhook.lastError ?? null,
        muted_until: count + 1 === DEAD_LETTER_NOTICES_AN_HOUR ? formatTime(since + HOUR_MS) : null,
      },
    },
  );
}
