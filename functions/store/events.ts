import type { EventRecord, StoredEvent } from "../model/event.ts";
import { decodedOnce, fieldsOf, ttlOf } from "./items.ts";
import { type Key, keys } from "./keys.ts";
import { type Packed, pack, readPayload, unpack } from "./payloads.ts";
import { createOnce, newRevision, revise, swap } from "./revisions.ts";
import { take } from "./streams.ts";
import type { Table } from "./table.ts";

type EventItem = Omit<EventRecord, "id" | "tenantId" | "data"> &
  Packed & {
    /** Only if it differs from the sort key, as a UUID in capitals does. */
    id?: string;
  };

function toItem({ id, tenantId, data, payloadUntil, ...event }: EventRecord): Key & EventItem {
  const key = keys.event(tenantId, id);
  const payload = data && event.digest === undefined ? pack(data) : {};
  return { ...key, ...event, ...payload, id: id === key.sk ? undefined : id };
}

/** False if the tenant already has an event of this id. */
export function createEvent(table: Table, event: StoredEvent, now: number): Promise<boolean> {
  return createOnce(table, toItem(event), now);
}

const decode = decodedOnce(async (item, table: Table, tenantId: string): Promise<EventRecord> => {
  const { id = item.sk, data, deflated, ...fields } = fieldsOf<EventItem>(item);
  const event = { ...fields, id, tenantId, data: unpack({ data, deflated }) };
  const isApart = event.digest !== undefined && event.erasedAt === undefined;
  return isApart ? { ...event, ...(await readPayload(table, { tenantId, eventId: id })) } : event;
});

/** Returns an expired event too, for as long as DynamoDB has it. */
export async function readEvent(
  table: Table,
  tenantId: string,
  eventId: string,
): Promise<EventRecord | undefined> {
  const item = await table.get(keys.event(tenantId, eventId));
  return item && decode(item, table, tenantId);
}

/** `known` saves the first read. */
export async function changeEvent(
  table: Table,
  known: EventRecord,
  change: (event: EventRecord) => EventRecord,
): Promise<EventRecord | undefined> {
  const read = (): Promise<EventRecord | undefined> => readEvent(table, known.tenantId, known.id);
  return (await revise(read, change, (next) => swap(table, next, toItem), known))?.after;
}

/**
 * Extends an event's life; it never shortens it, or brings back an event that is gone. It also changes `rev`.
 * Otherwise a delayed copy of the put that created the event would pass its condition and restore the old expiry.
 */
export async function keepEvent(
  table: Table,
  tenantId: string,
  eventId: string,
  until: number,
): Promise<void> {
  await table.update(keys.event(tenantId, eventId), "SET expiresAt = :until, #ttl = :ttl, rev = :rev", {
    expression: "expiresAt < :until",
    values: { ":until": until, ":ttl": ttlOf(until), ":rev": newRevision() },
  });
}

interface ReplayLink {
  tenantId: string;
  eventId: string;
  webhookId: string;
  expiresAt: number;
}

/** An item of its own beside the event, because updating the event would be billed for its whole payload. */
export async function linkReplay(
  table: Table,
  { tenantId, eventId, webhookId, expiresAt }: ReplayLink,
): Promise<void> {
  const { pk, sk } = keys.event(tenantId, eventId);
  await table.put({ pk, sk: `${sk}#${webhookId}`, expiresAt });
}

export async function listReplayIds(
  table: Table,
  tenantId: string,
  eventId: string,
  most: number,
): Promise<string[]> {
  const { pk, sk } = keys.event(tenantId, eventId);
  const query = { partition: pk, from: `${sk}#`, to: `${sk}#~`, newestFirst: true, pageSize: 100 };
  return (await take(table.query(query), most)).map((item) => item.sk.slice(sk.length + 1)).reverse();
}
