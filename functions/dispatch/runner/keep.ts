import { MINUTE_MS } from "../../model/time.ts";
import {
  isBlocked,
  isOpen,
  isQueuedSinceCreation,
  leasedUntil,
  MAX_HOLD_MS,
  type Webhook,
} from "../../model/webhook.ts";
import { belongsToRunner } from "../../store/webhook-items.ts";
import { readWebhook, saveWebhook } from "../../store/webhooks.ts";
import { announceAndSave } from "../announce.ts";
import { afterLapse, afterWaiting } from "../hold.ts";
import { reportEnd } from "../report.ts";
import type { Candidate } from "./backlog.ts";
import type { StepState } from "./state.ts";

// How a step reads and stores a webhook that is not being sent, and keeps track of when to come back to it.

/** The webhook, if it is waiting and nobody is working on it. If it is busy, the step will look again. */
export async function readIdle(
  step: StepState,
  { id, announced }: Candidate,
): Promise<Webhook | "busy" | "over"> {
  const { call, subscription, backlog } = step;
  const webhook = await readWebhook(call.table, subscription.tenantId, id);
  if (webhook ? !isOpen(webhook) : !announced) return "over";
  const now = call.clock.now();
  const isOurs = webhook !== undefined && belongsToRunner(webhook);
  const leaseEnd = webhook && leasedUntil(webhook, now);
  if (isOurs && leaseEnd === undefined) return webhook;
  // The write that was announced has not landed yet.
  if (announced) backlog.expectUnnamed(now);
  if (isOurs && leaseEnd !== undefined) backlog.addTimed({ id, dueAt: leaseEnd });
  return "busy";
}

/** Notes when the step, or the next one, must come back to a webhook. */
function remember({ call, backlog }: StepState, webhook: Webhook): void {
  const { id, state } = webhook;
  if (state.kind === "retrying") backlog.addTimed({ id, dueAt: state.retryAt });
  if (state.kind !== "queued") return;
  if (!isBlocked(webhook)) backlog.addQueued(id);
  // A runner searches the index for holds that began at creation, twice in any 7 days, and misses a webhook that is
  // moving in it. It wakes within any 7 days for the others. An older hold may end before then.
  const safeAgeMs = isQueuedSinceCreation(webhook) ? MAX_HOLD_MS / 2 : MINUTE_MS;
  if (state.since < call.clock.now() - safeAgeMs) backlog.addTimed({ id, dueAt: state.since + MAX_HOLD_MS });
}

/** Stores a state that has no lease. */
export async function store(step: StepState, webhook: Webhook): Promise<boolean> {
  const { call, subscription, backlog } = step;
  const stored = step.handedOver
    ? await announceAndSave(call, subscription, webhook)
    : await saveWebhook(call.table, webhook, call.clock.now());
  if (!stored) backlog.addTimed({ id: webhook.id, dueAt: call.clock.now() });
  else if (!isOpen(stored)) await reportEnd(call, stored, (next) => remember(step, next));
  else remember(step, stored);
  return stored !== undefined;
}

export async function leaveWaiting(step: StepState, webhook: Webhook): Promise<boolean> {
  const { call, subscription } = step;
  const unleased = webhook.polled ? await afterLapse(call, subscription, webhook) : webhook;
  const next = afterWaiting(call, subscription, unleased);
  if (next !== webhook) return store(step, next);
  remember(step, webhook);
  return true;
}

/** For a webhook that is due but cannot be sent now. False if someone else is working on it. */
export async function postpone(step: StepState, candidate: Candidate): Promise<boolean> {
  const webhook = await readIdle(step, candidate);
  if (typeof webhook === "string") return webhook === "over";
  // What was announced is its unblocking, which has not landed yet.
  if (candidate.announced && isBlocked(webhook)) step.backlog.expectUnnamed(step.call.clock.now());
  return leaveWaiting(step, webhook);
}
