import { hash } from "node:crypto";
import { canonicalKey } from "./ids.ts";
import { isOpen, type Webhook } from "./webhook.ts";

/*
 * The webhooks of one ordering key at an ordered subscription form a sequence. Each takes the next slot of it
 * before it is stored, and then looks at the webhook in the slot before:
 *
 *   that one                 the new one is   and is sent
 *   has had its turn         admitted         like any other
 *   is open                  blocked          once an earlier one's end has unblocked it
 *   is cancelled or missing  neither          from the queue, once a look further back finds nothing open
 *
 * Only admission lets a webhook be sent, and it rests on consistent reads. Blocking just keeps a long sequence out
 * of the runner's sight, so unblocking too early is harmless. The end of any webhook that is not blocked unblocks
 * the next that is open, and stays due until it has.
 */

export interface Slot {
  position: number;
  /** Of its webhook. A crash can leave a slot with none. */
  id: string;
  /** For `reknock-sequence`. It follows the clock, so it still rises after all of a key's slots have expired. */
  number: number;
}

export interface Order extends Omit<Slot, "id"> {
  /** A digest of the ordering key. */
  sequence: string;
  /** The id in the slot before. */
  after?: string;
  turn?: "blocked" | "admitted";
}

export function sequenceOf(orderingKey: string): string {
  return hash("sha256", canonicalKey(orderingKey)).slice(0, 24);
}

export function nextSlot(last: Slot, id: string, now: number): Slot {
  return { position: last.position + 1, id, number: Math.max(last.number + 1, now) };
}

/** A publish that is repeated after a crash takes a second slot, and its first stays empty. */
export function fills(webhook: Webhook | undefined, slot: Pick<Slot, "position">): webhook is Webhook {
  return webhook?.order?.position === slot.position;
}

/** It has ended, and so have all before it. */
export function hasHadItsTurn(webhook: Webhook): boolean {
  return !isOpen(webhook) && webhook.order?.turn === "admitted";
}

export function turnAfter(previous: Webhook | undefined): Order["turn"] {
  return previous && (hasHadItsTurn(previous) ? "admitted" : isOpen(previous) ? "blocked" : undefined);
}

export function isAdmitted({ order }: Webhook): boolean {
  return order === undefined || order.turn === "admitted";
}

export function withTurn(webhook: Webhook, turn: Order["turn"]): Webhook {
  return webhook.order && webhook.order.turn !== turn
    ? { ...webhook, order: { ...webhook.order, turn } }
    : webhook;
}
