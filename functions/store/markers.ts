import { hash } from "node:crypto";
import { type IdRange, idFloor } from "../model/ids.ts";
import { MINUTE_MS } from "../model/time.ts";
import { SETTLED_AFTER_MS } from "../model/webhook.ts";
import { duePartition, keys } from "./keys.ts";
import type { Table } from "./table.ts";

// A marker's key is the start of its minute, and all else follows from that. So its puts need no condition.

/** From the start of its minute until no more rows can appear in it. */
export const MARKER_DUE_AFTER_MS = MINUTE_MS + SETTLED_AFTER_MS;

export function markerKeyAt(at: number): string {
  return String(at - (at % MINUTE_MS));
}

export function minuteOf(key: string): IdRange {
  return { from: idFloor(Number(key)), to: idFloor(Number(key) + MINUTE_MS) };
}

export function markerDueAt(key: string): number {
  return Number(key) + MARKER_DUE_AFTER_MS;
}

export async function hasMarker(table: Table, tenantId: string, key: string): Promise<boolean> {
  return (await table.get(keys.marker(tenantId, key))) !== undefined;
}

export async function putMarker(table: Table, tenantId: string, key: string): Promise<void> {
  const due = { due_pk: duePartition(hash("sha256", tenantId)), dueAt: markerDueAt(key) };
  await table.put({ ...keys.marker(tenantId, key), ...due });
}

export function removeMarker(table: Table, tenantId: string, key: string): Promise<undefined> {
  return table.discard(keys.marker(tenantId, key));
}
