import { holdStartOf, triggerOf } from "../model/flow.ts";
import { attemptOf } from "../model/outcome.ts";
import { lapse } from "../model/polling.ts";
import type { Subscription } from "../model/subscription.ts";
import { expireHold, park, type Webhook } from "../model/webhook.ts";
import { logFailedAttempt } from "../store/attempts.ts";
import { logOutcome } from "./attempt.ts";
import type { DispatchContext } from "./context.ts";

// What time alone does to a waiting webhook. Runners and polls both find it out when they read one.

/** A week of short leases would be more attempts than an answer can list. Later ones are only counted. */
const MAX_LAPSES_LOGGED = 100;

/** A retry that is due joins the queue, and a hold that has run out is ended or renewed. */
export function afterWaiting(
  { clock, config }: DispatchContext,
  subscription: Subscription,
  webhook: Webhook,
): Webhook {
  const heldSince = config.paused ? undefined : holdStartOf(subscription);
  return expireHold(park(webhook, clock.now()), heldSince, clock.now());
}

/** If a consumer's lease on it has run out, logs that as a failed attempt. The caller is to store the result. */
export async function afterLapse(
  call: DispatchContext,
  subscription: Subscription,
  webhook: Webhook,
): Promise<Webhook> {
  const lapsed = lapse(webhook, call.clock.now());
  if (!lapsed) return webhook;
  if (webhook.failures < MAX_LAPSES_LOGGED)
    await logFailedAttempt(call.table, webhook, attemptOf(lapsed.outcome, triggerOf(webhook, subscription)));
  logOutcome(call, webhook, lapsed.outcome);
  return lapsed.webhook;
}
