import { logOutcome } from "../dispatch/attempt.ts";
import type { DispatchContext } from "../dispatch/context.ts";
import { reportEnd } from "../dispatch/report.ts";
import { acknowledge, type Ended, release } from "../model/polling.ts";
import type { Subscription } from "../model/subscription.ts";
import type { Webhook } from "../model/webhook.ts";
import { changeWebhook } from "../store/webhooks.ts";

// How a consumer ends its lease. Both are safe to repeat, and leave a webhook that has ended as it is.

export async function acknowledgeOne(
  call: DispatchContext,
  subscription: Subscription,
  known: Webhook,
): Promise<void> {
  const { table, clock } = call;
  let ended: Ended | undefined;
  const change = (webhook: Webhook): Webhook => {
    ended = acknowledge(webhook, subscription, clock.now());
    return ended?.webhook ?? webhook;
  };
  const stored = await changeWebhook(table, known, change, clock.now());
  if (ended) logOutcome(call, known, ended.outcome);
  if (stored) await reportEnd(call, stored);
}

export async function releaseOne({ table, clock }: DispatchContext, known: Webhook): Promise<void> {
  // If the answer to our write is lost, the row is read again, and may have another consumer's lease by then.
  const change = (webhook: Webhook): Webhook =>
    webhook.polled?.at === known.polled?.at ? release(webhook, clock.now()) : webhook;
  await changeWebhook(table, known, change, clock.now());
}
