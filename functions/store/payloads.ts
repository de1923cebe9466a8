import { deflateRawSync, inflateRawSync } from "node:zlib";
import type { EventRef } from "../model/cancellation.ts";
import type { EventRecord, StoredEvent } from "../model/event.ts";
import { HOUR_MS } from "../model/time.ts";
import type { Webhook } from "../model/webhook.ts";
import { fieldsOf } from "./items.ts";
import { keys } from "./keys.ts";
import { reviseTogether } from "./revise-together.ts";
import { createOnce } from "./revisions.ts";
import type { Table } from "./table.ts";

/** Below this the item fits one write unit anyway, and deflating would only cost time. */
const DEFLATE_FROM_BYTES = 600;
/** Most payloads deflate into one. By default each would be given 16 KiB, for the garbage collector to clear. */
const CHUNK_BYTES = 2048;

export interface Packed {
  data?: Uint8Array;
  deflated?: Uint8Array;
}

export function pack(data: Buffer): Packed {
  return data.length < DEFLATE_FROM_BYTES
    ? { data }
    : { deflated: deflateRawSync(data, { chunkSize: CHUNK_BYTES }) };
}

export function unpack({ data, deflated }: Packed): Buffer | undefined {
  return deflated ? inflateRawSync(deflated) : data && Buffer.from(data);
}

/** A payload that is to go before its event does has an item of its own, since DynamoDB expires whole items. */
interface PayloadItem extends Packed {
  /** When it goes if no webhook needs it. */
  until: number;
  /** The webhooks that do. */
  keptFor: string[];
  expiresAt: number;
  rev?: string;
}

/** Leaves alone a payload that is still there. */
export async function createPayload(
  table: Table,
  { tenantId, id, data }: StoredEvent,
  until: number,
  now: number,
): Promise<void> {
  const expiresAt = Math.max(until, now + HOUR_MS);
  await createOnce(
    table,
    { ...keys.payload(tenantId, id), ...pack(data), until, keptFor: [], expiresAt },
    now,
  );
}

export async function readPayload(
  table: Table,
  { tenantId, eventId }: EventRef,
): Promise<Pick<EventRecord, "data" | "payloadUntil">> {
  const item = await table.get(keys.payload(tenantId, eventId));
  const payload = item && fieldsOf<PayloadItem>(item);
  return { data: payload && unpack(payload), payloadUntil: payload?.expiresAt };
}

export function removePayload(table: Table, { tenantId, eventId }: EventRef): Promise<undefined> {
  return table.discard(keys.payload(tenantId, eventId));
}

/** Keeps it for as long as the webhook's event is kept, unless it is released. */
export function keepPayload(table: Table, { tenantId, eventId, id, bodyUntil }: Webhook): Promise<undefined> {
  return reviseTogether<PayloadItem>(table, keys.payload(tenantId, eventId), undefined, (payload) => ({
    ...payload,
    keptFor: [...new Set([...payload.keptFor, id])],
    expiresAt: Math.max(payload.expiresAt, bodyUntil),
  }));
}

export function releasePayload(
  table: Table,
  { tenantId, eventId, id }: Webhook,
  now: number,
): Promise<undefined> {
  return reviseTogether<PayloadItem>(table, keys.payload(tenantId, eventId), undefined, (payload) => {
    if (!payload.keptFor.includes(id)) return payload;
    const keptFor = payload.keptFor.filter((other) => other !== id);
    // The hour is for the archive, and for a replay that has just read it and is about to ask for it to be kept.
    return {
      ...payload,
      keptFor,
      expiresAt: keptFor.length > 0 ? payload.expiresAt : Math.max(payload.until, now + HOUR_MS),
    };
  });
}
