import { deflateRawSync, inflateRawSync } from "node:zlib";
import type { StoredEvent } from "../model/event.ts";
import { fieldsOf, type Item, ttlOf } from "./items.ts";
import { keys } from "./keys.ts";
import { createOnce, newRevision } from "./revisions.ts";
import { take } from "./streams.ts";
import type { Table } from "./table.ts";

/** Below this the item fits one write unit anyway, and deflating would only cost time. */
const DEFLATE_FROM_BYTES = 600;

type EventItem = Omit<StoredEvent, "id" | "tenantId" | "data"> & {
  /** Only if it differs from the sort key, as a UUID in capitals does. */
  id?: string;
  data?: Uint8Array;
  deflated?: Uint8Array;
};

/** False if the tenant already has an event of this id. */
export function createEvent(
  table: Table,
  { id, tenantId, data, ...event }: StoredEvent,
  now: number,
): Promise<boolean> {
  const key = keys.event(tenantId, id);
  const payload = data.length < DEFLATE_FROM_BYTES ? { data } : { deflated: deflateRawSync(data) };
  return createOnce(table, { ...key, ...event, ...payload, id: id === key.sk ? undefined : id }, now);
}

// Readers that shared a request share its item, so a fan-out inflates its payload once.
const decoded = new WeakMap<Item, StoredEvent>();

function decode(item: Item, tenantId: string): StoredEvent {
  const { id = item.sk, data = new Uint8Array(), deflated, ...event } = fieldsOf<EventItem>(item);
  return { ...event, id, tenantId, data: deflated ? inflateRawSync(deflated) : Buffer.from(data) };
}

/** Returns an expired event too, for as long as DynamoDB has it. */
export async function readEvent(
  table: Table,
  tenantId: string,
  eventId: string,
): Promise<StoredEvent | undefined> {
  const item = await table.get(keys.event(tenantId, eventId));
  if (!item) return undefined;
  const event = decoded.get(item) ?? decode(item, tenantId);
  decoded.set(item, event);
  return event;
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
