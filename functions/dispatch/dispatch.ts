import { reportDeadLetter } from "../endpoints/health.ts";
import type { Message } from "../model/event.ts";
import type { Trigger } from "../model/outcome.ts";
import type { Subscription } from "../model/subscription.ts";
import { triggerOf, type Webhook } from "../model/webhook.ts";
import { readSubscription } from "../store/subscriptions.ts";
import { saveWebhook } from "../store/webhooks.ts";
import { armWebhook } from "./arm-webhook.ts";
import { attempt } from "./attempt.ts";
import type { DispatchContext } from "./context.ts";
import { admit, type Urgency } from "./decide.ts";

// Every webhook moves in two steps, whether a publish, timer, resend, replay or ping moves it: `stage`
// stores what is to happen, and `proceed` does it. A publish stages all its webhooks before any proceeds.

export interface Work {
  webhook: Webhook;
  /** Absent if it has been deleted. */
  subscription: Subscription | undefined;
  message: Message;
  urgency: Urgency;
  trigger?: Trigger;
}

export interface Staged extends Work {
  trigger: Trigger;
}

/** Undefined if someone else wrote the webhook first. */
export async function stage(call: DispatchContext, work: Work): Promise<Staged | undefined> {
  const next = await admit(call, work.webhook, work.subscription, work.urgency);
  const webhook = await saveWebhook(call.table, next, call.clock.now());
  if (!webhook && next.leaseUntil !== undefined) call.socketsLeft++;
  return webhook && { ...work, webhook, trigger: work.trigger ?? triggerOf(work.webhook) };
}

/*
 *   publish:  reads ERROR ----------------------------- stores it held -- reads again: ACTIVE
 *   tenant:                 sets ACTIVE -- release finds nothing
 */
async function recheckHold(call: DispatchContext, webhook: Webhook): Promise<void> {
  const subscription = await readSubscription(call.table, webhook.tenantId, webhook.subscriptionKey);
  if (!subscription || subscription.status === "ACTIVE") await armWebhook(call, webhook, call.clock.now());
}

/** Sees to it that something will pick up a stored webhook that nobody is attempting. */
export async function followUp(call: DispatchContext, webhook: Webhook): Promise<void> {
  if (webhook.dueAt === undefined) return;
  if (webhook.status === "failed") return reportDeadLetter(call, webhook);
  // A hold needs no timer: a release or the sweep ends it.
  if (webhook.held) return recheckHold(call, webhook);
  if (!call.config.paused) await armWebhook(call, webhook);
}

/** Returns the webhook as it now stands. Faults are the caller's to handle, and `latest` hears of progress. */
export async function proceed(
  call: DispatchContext,
  staged: Staged,
  latest?: (webhook: Webhook) => void,
): Promise<Webhook> {
  const { subscription } = staged;
  const webhook =
    subscription && staged.webhook.leaseUntil !== undefined
      ? await attempt(call, { ...staged, subscription })
      : staged.webhook;
  if (!webhook) return staged.webhook;
  latest?.(webhook);
  await followUp(call, webhook);
  return webhook;
}

/**
 * For a caller who has been promised that the webhook is stored, and no more. It is in the due index, so a
 * fault from here on only delays it.
 */
export async function proceedQuietly(call: DispatchContext, staged: Staged): Promise<Webhook> {
  let stored = staged.webhook;
  try {
    return await proceed(call, staged, (webhook) => {
      stored = webhook;
    });
  } catch (error) {
    call.telemetry.fault("deliver", error);
    // If only the table failed, a timer is quicker than the sweep.
    if (stored.leaseUntil !== undefined) await armWebhook(call, stored).catch(() => undefined);
    return stored;
  }
}
