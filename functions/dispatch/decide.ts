import { batcher } from "../async/batcher.ts";
import { perInvocation } from "../async/per-invocation.ts";
import { holds, isSlow, laneOf, type Subscription } from "../model/subscription.ts";
import { SECOND_MS } from "../model/time.ts";
import { enqueue, fail, hold, lease, type Webhook } from "../model/webhook.ts";
import { reserveSlots } from "../store/rate-slots.ts";
import type { DispatchContext } from "./context.ts";

/** How the caller wants an attempt made. */
export type Urgency =
  /** Now, unless a hold, a rate limit, a slow endpoint or our own limits stand in the way. */
  | "normal"
  /** From the queue. */
  | "deferred"
  /** Now, if we can at all: a person asked. */
  | "forced";

/** For the writes on either side of the request. */
const BOOKKEEPING_MS = 2.5 * SECOND_MS;
/** Timers count whole seconds, so a slot this near is taken at once. */
const SLOT_NEAR_MS = 100;
/** Slots missed in an outage are given up, or they would all be used at once. */
const SLOT_STALE_MS = 5 * SECOND_MS;

export function hasRoomFor(call: DispatchContext, subscription: Subscription): boolean {
  return (
    call.socketsLeft > 0 && call.timeLeftMs() >= subscription.timeoutSeconds * SECOND_MS + BOOKKEEPING_MS
  );
}

const slotQueue = perInvocation<(request: undefined) => Promise<number>>();

function reserveSlot(
  call: DispatchContext,
  { tenantId, key }: Subscription,
  perSecond: number,
): Promise<number> {
  const reserve = (requests: undefined[]): Promise<number[]> =>
    reserveSlots(call.table, { tenantId, key, perSecond, count: requests.length, now: call.clock.now() });
  return slotQueue(call, `${key} ${perSecond}`, () => batcher(reserve))(undefined);
}

/**
 * Decides the next state of a webhook that is new or due: leased, queued, held or failed. It stores no
 * webhook. A leased one has taken one of the invocation's sockets.
 */
export async function admit(
  call: DispatchContext,
  webhook: Webhook,
  subscription: Subscription | undefined,
  urgency: Urgency,
): Promise<Webhook> {
  const now = call.clock.now();
  if (!subscription) return fail(webhook, "subscription_deleted", now);
  const forced = urgency === "forced" || webhook.ping === true;
  if (!forced && holds(subscription, webhook)) {
    return webhook.held ? fail(webhook, "held_too_long", now) : hold(webhook, now);
  }

  const lane = call.lane === "bulk" ? "bulk" : laneOf(subscription);
  const hasSlot = webhook.slotted && now - (webhook.dueAt ?? 0) < SLOT_STALE_MS ? true : undefined;
  const behindBulkhead = isSlow(subscription) && call.lane !== "bulk" && !forced;
  if (urgency === "deferred" || behindBulkhead || call.config.paused) {
    return enqueue(webhook, { dueAt: now, lane, slotted: hasSlot });
  }

  if (subscription.rateLimit !== undefined && !forced && !hasSlot) {
    const slotAt = await reserveSlot(call, subscription, subscription.rateLimit);
    if (slotAt > call.clock.now() + SLOT_NEAR_MS)
      return enqueue(webhook, { dueAt: slotAt, lane, slotted: true });
  }

  if (!hasRoomFor(call, subscription)) return enqueue(webhook, { dueAt: now, lane, slotted: hasSlot });
  call.socketsLeft--;
  return lease(webhook, subscription.timeoutSeconds * SECOND_MS, call.clock.now());
}
