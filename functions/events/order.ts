import { together } from "../async/together.ts";
import { createdAtOf, newWebhookId } from "../model/ids.ts";
import {
  fills,
  hasHadItsTurn,
  isAdmitted,
  type Order,
  type Slot,
  sequenceOf,
  turnAfter,
} from "../model/order.ts";
import { HOUR_MS, SECOND_MS } from "../model/time.ts";
import { isOpen, PLAN_GOES_STALE_MS, SETTLED_AFTER_MS, type Webhook } from "../model/webhook.ts";
import { readSlot, scanSlots, takeSlot } from "../store/slots.ts";
import { take } from "../store/streams.ts";
import { movePlanned, readWebhook } from "../store/webhooks.ts";
import type { EventContext } from "./context.ts";
import { linkExpiry } from "./siblings.ts";

// Finding a webhook's neighbours in its sequence. `model/order.ts` has the rules.

/** A publish stores its webhook a round trip or two after it has taken the slot. */
const GLANCES_MS = [10, 20, 40];
const PAGE_SIZE = 100;
/** Well within the shortest retention. No slot after that of so young a webhook can have expired. */
const YOUNG_MS = HOUR_MS;

/** Puts a webhook that is about to be stored at the end of its key's sequence. */
export async function joinSequence(
  call: EventContext,
  webhook: Webhook,
  orderingKey: string,
): Promise<Webhook> {
  const sequence = sequenceOf(orderingKey);
  const { position, number, after } = await takeSlot(
    call.table,
    { ...webhook, sequence },
    webhook.id,
    call.clock.now(),
    linkExpiry(call),
  );
  // After the slot is taken: if the one before is still open now, whoever ends it will find this slot.
  const previous = after === undefined ? undefined : await readWebhook(call.table, webhook.tenantId, after);
  const turn =
    after === undefined
      ? "admitted"
      : turnAfter(fills(previous, { position: position - 1 }) ? previous : undefined);
  return { ...webhook, order: { sequence, position, number, after, turn } };
}

/** A slot's webhook or, if a publish may still be about to store one, the time to look again. */
export type Neighbour = { webhook: Webhook; lookAt?: undefined } | { webhook?: undefined; lookAt: number };

/** Undefined if the slot will stay empty. A publish that has crashed is fenced out, and its repeat takes a new id. */
async function occupantOf(
  call: EventContext,
  tenantId: string,
  slot: Pick<Slot, "id" | "position">,
  glances = GLANCES_MS,
): Promise<Neighbour | undefined> {
  const { table, clock } = call;
  const webhook = await readWebhook(table, tenantId, slot.id);
  const now = clock.now();
  const ageMs = now - createdAtOf(slot.id);
  if (webhook || ageMs > SETTLED_AFTER_MS) return fills(webhook, slot) ? { webhook } : undefined;
  const [waitMs, ...later] = glances;
  if (waitMs !== undefined && ageMs < SECOND_MS) {
    await clock.sleep(waitMs);
    return occupantOf(call, tenantId, slot, later);
  }
  if (ageMs < PLAN_GOES_STALE_MS) return { lookAt: now + Math.min(SECOND_MS, PLAN_GOES_STALE_MS - ageMs) };
  await movePlanned(table, {
    tenantId,
    id: slot.id,
    movedTo: newWebhookId(now),
    expiresAt: linkExpiry(call),
  });
  const landed = await readWebhook(table, tenantId, slot.id);
  return fills(landed, slot) ? { webhook: landed } : undefined;
}

/** Nearest first. Usually the first is all that is wanted, but a cancellation can leave thousands to pass over. */
async function* neighboursOf(
  call: EventContext,
  webhook: Webhook,
  order: Order,
  side: "earlier" | "later",
): AsyncGenerator<Neighbour> {
  const known = side === "earlier" && order.after ? [{ id: order.after, position: order.position - 1 }] : [];
  if (side === "later" && call.clock.now() - createdAtOf(webhook.id) < YOUNG_MS) {
    // Most are the last of their key. Unlike a query, this read is shared with those made for other webhooks.
    const slot = await readSlot(call.table, { ...webhook, ...order }, order.position + 1);
    if (!slot) return;
    known.push(slot);
  }
  const slots = scanSlots(call.table, { ...webhook, ...order }, known[0]?.position ?? order.position, side);
  for (
    let page = known.length > 0 ? known : await take(slots, 1);
    page.length > 0;
    page = await take(slots, PAGE_SIZE)
  ) {
    const occupants = await together(page.map((slot) => occupantOf(call, webhook.tenantId, slot)));
    yield* occupants.filter((occupant) => occupant !== undefined);
  }
}

/** Beyond one that has had its turn, all earlier ones have ended, and it has seen to the later ones itself. */
async function nearestOpen(
  call: EventContext,
  webhook: Webhook,
  side: "earlier" | "later",
): Promise<Neighbour | undefined> {
  for await (const neighbour of webhook.order ? neighboursOf(call, webhook, webhook.order, side) : []) {
    if (!neighbour.webhook || isOpen(neighbour.webhook)) return neighbour;
    if (hasHadItsTurn(neighbour.webhook)) break;
  }
  return undefined;
}

/** What keeps a webhook from being admitted, if anything does. */
export async function findAhead(call: EventContext, webhook: Webhook): Promise<Neighbour | undefined> {
  return isAdmitted(webhook) ? undefined : nearestOpen(call, webhook, "earlier");
}

export function findNext(call: EventContext, webhook: Webhook): Promise<Neighbour | undefined> {
  return nearestOpen(call, webhook, "later");
}

/** The webhook in the very next slot. Unlike `findNext`, its reads are shared with those made for other webhooks. */
export async function readAdjacent({ table }: EventContext, webhook: Webhook): Promise<Webhook | undefined> {
  const { order, tenantId } = webhook;
  const slot = order && (await readSlot(table, { ...webhook, ...order }, order.position + 1));
  const next = slot && (await readWebhook(table, tenantId, slot.id));
  return slot && fills(next, slot) ? next : undefined;
}
