import { flowOf, holdsQueue, isPaused, isPolled, triggerOf } from "../model/flow.ts";
import { isAdmitted } from "../model/order.ts";
import type { Subscription } from "../model/subscription.ts";
import { SECOND_MS } from "../model/time.ts";
import { fail, isOpen, lease, leasedUntil, park, type Webhook } from "../model/webhook.ts";
import { belongsToRunner } from "../store/webhook-items.ts";
import { announceAndSave, wakeRunnerNow } from "./announce.ts";
import { type Leased, mayStart, presentationOf, recordAttempt, sendAttempt, timeoutMsOf } from "./attempt.ts";
import type { DispatchContext } from "./context.ts";
import { reportEnd } from "./report.ts";

// Attempts that a caller waits for: a publish, a replay, a resend or a test ping. `stage` stores the webhook as
// leased or queued, and `proceed` makes the attempt. A publish stages all its webhooks before any proceeds.

/** How the caller wants an attempt made. */
export type Urgency =
  /** Now, if the endpoint's flow is direct. */
  | "normal"
  /** From the queue. */
  | "deferred"
  /** Now, if we can at all: a person asked. */
  | "forced";

export interface Work extends Omit<Leased, "trigger"> {
  urgency: Urgency;
  trigger?: Leased["trigger"];
}

/** For the writes on either side of the request. */
export const BOOKKEEPING_MS = 2.5 * SECOND_MS;

function goesNow(call: DispatchContext, { webhook, subscription, urgency }: Work): boolean {
  const hasRoom = call.socketsLeft > 0 && call.timeLeftMs() >= timeoutMsOf(subscription) + BOOKKEEPING_MS;
  if (!hasRoom || call.config.paused || !isAdmitted(webhook) || isPolled(subscription)) return false;
  if (urgency === "forced" || webhook.ping) return true;
  return urgency === "normal" && isDirect(subscription, call.clock.now());
}

function isDirect(subscription: Subscription, now: number): boolean {
  return !holdsQueue(subscription) && flowOf(subscription, now) === "direct";
}

/** Undefined if someone else wrote the webhook first. */
export async function stage(call: DispatchContext, asked: Work): Promise<Leased | undefined> {
  const { subscription, message } = asked;
  const forPoll = asked.webhook.ping && isPolled(subscription);
  const work = forPoll ? { ...asked, webhook: { ...asked.webhook, forPoll } } : asked;
  const now = call.clock.now();
  // A ping is never held, so a pause ends one that was replayed, or left waiting by a crash.
  const isRefused = work.webhook.ping && isPaused(subscription);
  const leasing = !isRefused && goesNow(call, work);
  if (leasing) call.socketsLeft--;
  const unsent = isRefused ? fail(work.webhook, "cancelled", now) : park(work.webhook, now);
  const next = leasing ? lease(work.webhook, timeoutMsOf(subscription), now) : unsent;
  const webhook = await announceAndSave(call, subscription, next);
  if (!webhook && leasing) call.socketsLeft++;
  return (
    webhook && {
      webhook,
      subscription,
      message,
      trigger: work.trigger ?? triggerOf(work.webhook, subscription),
    }
  );
}

/** Undefined if the lease has passed to someone else; the attempt then does not count. */
async function attempt(call: DispatchContext, leased: Leased): Promise<Webhook | undefined> {
  const presentation = await presentationOf(call, leased);
  if (!mayStart(call, leased))
    return announceAndSave(call, leased.subscription, park(leased.webhook, call.clock.now()));
  const outcome = await sendAttempt(call, leased, presentation);
  call.socketsLeft++;
  const { webhook, subscription = leased.subscription } = await recordAttempt(call, leased, outcome);
  return announceAndSave(call, subscription, webhook);
}

/**
 * Sees to a stored webhook that no runner will: one that has ended, a ping, or a first attempt that may have been cut
 * short. Returns it as it now stands.
 */
export async function followUp(call: DispatchContext, webhook: Webhook): Promise<Webhook> {
  const { tenantId, id: key } = webhook;
  if (!isOpen(webhook)) return reportEnd(call, webhook);
  const now = call.clock.now();
  if (!belongsToRunner(webhook) && !call.config.paused)
    await call.timers.arm({ kind: "webhook", tenantId, key }, leasedUntil(webhook, now) ?? now);
  return webhook;
}

/** The same for any stored webhook, when the request that wrote it may have died before it armed a timer. */
export function remind(call: DispatchContext, webhook: Webhook): Promise<unknown> {
  const { tenantId, tenantKey, subscriptionKey: key } = webhook;
  return belongsToRunner(webhook)
    ? wakeRunnerNow(call, { tenantId, tenantKey, key })
    : followUp(call, webhook);
}

/**
 * Returns the webhook as it now stands. Its caller has been promised that it is stored, and no more: a timer
 * or the sweep will find it, so a fault from here on only delays it.
 */
export async function proceed(call: DispatchContext, staged: Leased): Promise<Webhook> {
  let stored = staged.webhook;
  try {
    const after = stored.state.kind === "sending" ? await attempt(call, staged) : stored;
    if (!after) return stored;
    stored = after;
    return await followUp(call, stored);
  } catch (error) {
    call.telemetry.fault("deliver", error);
    // If only the table failed, a timer is quicker than the sweep.
    if (stored.state.kind === "sending") await followUp(call, stored).catch(() => undefined);
  }
  return stored;
}
