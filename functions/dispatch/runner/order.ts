import { findAhead, readAdjacent } from "../../events/order.ts";
import { withTurn } from "../../model/order.ts";
import { SECOND_MS } from "../../model/time.ts";
import {
  isBlocked,
  isOpen,
  leasedUntil,
  markReported,
  standsAlone,
  type Webhook,
} from "../../model/webhook.ts";
import { saveWebhook } from "../../store/webhooks.ts";
import { afterWaiting } from "../hold.ts";
import { leaveWaiting, store } from "./keep.ts";
import type { StepState } from "./state.ts";

/** The webhook, admitted, unless an earlier one of its key is in the way. That one's end then brings the runner back. */
export async function admit(step: StepState, webhook: Webhook): Promise<Webhook | undefined> {
  const { call, backlog } = step;
  const ahead = await findAhead(call, webhook);
  if (!ahead) return withTurn(webhook, "admitted");
  const now = call.clock.now();
  // One that is being sent may have unblocked this already, as `storeSuccess` does, and will not do so again.
  const lookAt = ahead.webhook ? leasedUntil(ahead.webhook, now) && now + SECOND_MS : ahead.lookAt;
  if (lookAt !== undefined && !isBlocked(webhook)) backlog.addTimed({ id: webhook.id, dueAt: lookAt });
  const renewed = afterWaiting(call, step.subscription, webhook);
  if (renewed !== webhook) await store(step, renewed);
  return undefined;
}

/** The webhook that is blocked right behind a success, if unblocking it is all that the success has left to do. */
export async function blockedBehind(step: StepState, sent: Webhook): Promise<Webhook | undefined> {
  const next = standsAlone(sent) && !step.handedOver ? await readAdjacent(step.call, sent) : undefined;
  return next && isOpen(next) && isBlocked(next) ? next : undefined;
}

/** Whether a key's next webhook may skip the queue. While the endpoint has room, that keeps no older one from it. */
export function hasRoomForNext({ call, gate, isClosing, isHeld }: StepState): boolean {
  const now = call.clock.now();
  return !isClosing && !isHeld && gate.isOpen(now) && gate.claimsWanted(now) > 0;
}

/**
 * Stores a success. If the next of its key is there to be unblocked first, the success need not stay due, which saves
 * a write and three units. A step that crashes in between is followed by one that reads the whole queue again.
 */
export async function storeSuccess(step: StepState, sent: Webhook, next: Webhook | undefined): Promise<void> {
  const { call, backlog } = step;
  const unblocked = next && (await saveWebhook(call.table, withTurn(next, undefined), call.clock.now()));
  await store(step, unblocked && !step.handedOver ? markReported(sent) : sent);
  if (unblocked) backlog.addQueued(unblocked.id);
}

/**
 * The same, where `next` was unblocked by the write that leased it, if that succeeded. It is stored as not admitted, so
 * after a crash it waits again. Returns it, admitted, once the success is stored and can no longer be repeated.
 */
export async function admitAfter(
  step: StepState,
  sent: Webhook,
  next: Webhook | undefined,
): Promise<Webhook | undefined> {
  const isStored = await store(step, next ? markReported(sent) : sent);
  if (next && !isStored) await leaveWaiting(step, next);
  return next && isStored ? withTurn(next, "admitted") : undefined;
}
