import { deflateRawSync, inflateRawSync } from "node:zlib";
import type { Content, EventType } from "../model/event-type.ts";
import { fieldsOf } from "./items.ts";
import { type Key, keys } from "./keys.ts";
import { newRevision, swap } from "./revisions.ts";
import type { Table } from "./table.ts";

/** An item takes 400 KB. */
export const MAX_PACKED_BYTES = 380 * 1024;

const ENFORCING = keys.catalogue("settings", "enforcing");
const SETTINGS = keys.catalogue("settings", "settings");

function typeKey(name: string): Key {
  return keys.catalogue("types", name.toLowerCase());
}

/** A partition each, so that large items do not share one partition's throughput. */
function contentKey(contentId: string): Key {
  return keys.catalogue(contentId, "content");
}

function deleteAsRead(table: Table, key: Key, rev: string | undefined): Promise<boolean> {
  return table.delete(key, { expression: "rev = :read", values: { ":read": rev } });
}

export async function readEventType(table: Table, name: string): Promise<EventType | undefined> {
  const item = await table.get(typeKey(name));
  return item && fieldsOf<EventType>(item);
}

/** In the order of their names in lower case. */
export async function* eventTypesAfter(table: Table, after = "", pageSize = 1000): AsyncGenerator<EventType> {
  const { pk, sk } = typeKey(`${after}!`);
  for await (const item of table.query({ partition: pk, from: sk, to: "~", pageSize }))
    yield fieldsOf<EventType>(item);
}

export function swapEventType(table: Table, type: EventType): Promise<EventType | undefined> {
  return swap(table, type, (next) => ({ ...next, ...typeKey(next.name) }));
}

export function removeEventType(table: Table, { name, rev }: EventType): Promise<boolean> {
  return deleteAsRead(table, typeKey(name), rev);
}

export function packContent({ schema, example }: Content): Buffer {
  return deflateRawSync(JSON.stringify({ schema, example }));
}

export async function putContent(table: Table, contentId: string, deflated: Buffer): Promise<void> {
  await table.put({ ...contentKey(contentId), deflated });
}

export async function readContent(table: Table, contentId: string): Promise<Content | undefined> {
  const item = await table.get(contentKey(contentId));
  return item && JSON.parse(inflateRawSync(item.deflated as Buffer).toString());
}

export function discardContent(table: Table, contentId: string): Promise<undefined> {
  return table.discard(contentKey(contentId));
}

/** The revision of a marker that exists while any type is enforced. */
export async function readEnforcing(table: Table): Promise<string | undefined> {
  return (await table.get(ENFORCING))?.rev as string | undefined;
}

export async function markEnforcing(table: Table): Promise<void> {
  await table.put({ ...ENFORCING, rev: newRevision() });
}

/** Does nothing if it has been marked again since `rev` was read. */
export async function unmarkEnforcing(table: Table, rev: string): Promise<void> {
  await deleteAsRead(table, ENFORCING, rev);
}

export async function readIsComplete(table: Table): Promise<boolean> {
  return (await table.get(SETTINGS))?.complete === true;
}

export async function putIsComplete(table: Table, complete: boolean): Promise<void> {
  await table.put({ ...SETTINGS, complete });
}
