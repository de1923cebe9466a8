import { nextSlot, type Slot } from "../model/order.ts";
import { isOpen, type Webhook } from "../model/webhook.ts";
import { fieldsOf } from "./items.ts";
import { type Key, keys } from "./keys.ts";
import { revise } from "./revisions.ts";
import { take } from "./streams.ts";
import type { Table } from "./table.ts";

/** One ordering key at one subscription. */
export type SequenceRef = Pick<Webhook, "tenantId" | "subscriptionKey"> & { sequence: string };

export type StoredSlot = Slot & { after?: string; expiresAt: number };

function keyOf({ tenantId, subscriptionKey, sequence }: SequenceRef, position: number): Key {
  return keys.slot(tenantId, subscriptionKey, sequence, position);
}

/** The slots on one side of a position, nearest first. Old ones expire, in no order. */
export async function* scanSlots(
  table: Table,
  ref: SequenceRef,
  position: number,
  side: "earlier" | "later",
): AsyncGenerator<StoredSlot> {
  const [from, to] = side === "earlier" ? [0, position - 1] : [position + 1, Number.MAX_SAFE_INTEGER];
  const { pk, sk } = keyOf(ref, from);
  const query = {
    partition: pk,
    from: sk,
    to: keyOf(ref, to).sk,
    newestFirst: side === "earlier",
    pageSize: 1,
  };
  for await (const item of table.query(query)) yield fieldsOf<StoredSlot>(item);
}

export async function readSlot(
  table: Table,
  ref: SequenceRef,
  position: number,
): Promise<StoredSlot | undefined> {
  const item = await table.get(keyOf(ref, position));
  return item && fieldsOf<StoredSlot>(item);
}

/** False if it is taken: also by a second maker of the same webhook, since the next slot's number follows from the first one's. */
export function putSlot(table: Table, ref: SequenceRef, slot: StoredSlot): Promise<boolean> {
  const condition = {
    expression: "attribute_not_exists(pk) OR #id = :id AND #number = :number",
    values: { ":id": slot.id, ":number": slot.number },
  };
  return table.put({ ...slot, ...keyOf(ref, slot.position) }, condition);
}

/** Gives a webhook the slot after the last, unless it has the last already. */
export async function takeSlot(
  table: Table,
  ref: SequenceRef,
  id: string,
  now: number,
  expiresAt: number,
): Promise<StoredSlot> {
  const none = { position: 0, id: "", number: 0, expiresAt };
  const taken = await revise<StoredSlot>(
    async () => (await take(scanSlots(table, ref, Number.MAX_SAFE_INTEGER, "earlier"), 1))[0] ?? none,
    (last) =>
      last.id === id ? last : { ...nextSlot(last, id, now), after: last.id || undefined, expiresAt },
    async (slot) => ((await putSlot(table, ref, slot)) ? slot : undefined),
  );
  return taken?.after ?? none;
}

/** A slot must last while its webhook is open, or the one before would not find it. */
export async function keepSlot(table: Table, webhook: Webhook, until: number): Promise<void> {
  if (!webhook.order || !isOpen(webhook)) return;
  const { sequence, position, number, after } = webhook.order;
  await putSlot(
    table,
    { ...webhook, sequence },
    { id: webhook.id, position, number, after, expiresAt: until },
  );
}
