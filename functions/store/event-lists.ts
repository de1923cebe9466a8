import { hash } from "node:crypto";
import { together } from "../async/together.ts";
import type { EventRef } from "../model/cancellation.ts";
import type { EventRecord } from "../model/event.ts";
import { ALL_IDS } from "../model/ids.ts";
import {
  type Key,
  keys,
  listingPartitions,
  referencePartition,
  referencePartitions,
  tenantIdOf,
} from "./keys.ts";
import { STATE_INDEX } from "./schema.ts";
import { mergeById, pageSizeFor } from "./streams.ts";
import type { Table } from "./table.ts";

// Events are stored by id. Each reference has a list of pointers to its events, and so do those that matched nothing.

const UNMATCHED = "unmatched";

/** With no reference, it is the tenant's unmatched events. With no tenant, it is every tenant's. */
export type EventList = { tenantId?: string; reference: string } | { tenantId: string; reference?: string };

/** The reference itself is only in the event, where erasure finds it. */
function nameOf(reference: string | undefined): string {
  return reference === undefined ? UNMATCHED : hash("sha256", reference.toLowerCase()).slice(0, 32);
}

function pointerKey({ tenantId, id, listId = "" }: EventRecord, reference: string | undefined): Key {
  return keys.listing(tenantId, listId, `${nameOf(reference)}#${listId}#${id}`);
}

/** Every copy of a pointer is the same but for its expiry, so it needs no condition. */
export async function listEvent(
  table: Table,
  event: EventRecord,
  tenantKey: string,
  expiresAt: number,
): Promise<void> {
  const { listId, references = [], plan } = event;
  if (listId === undefined) return;
  const pointers = references.map((reference) => ({
    ...pointerKey(event, reference),
    state_pk: referencePartition(nameOf(reference), listId),
    state_sk: listId,
  }));
  const all = plan.length > 0 ? pointers : [...pointers, pointerKey(event, undefined)];
  await together(all.map((pointer) => table.put({ ...pointer, tenantKey, expiresAt })));
}

export async function unlistReferences(table: Table, event: EventRecord): Promise<void> {
  await together((event.references ?? []).map((reference) => table.discard(pointerKey(event, reference))));
}

export interface Pointer extends EventRef {
  /** The event's `listId`. */
  id: string;
  tenantKey: string;
}

/** Newest first, from below `before`. The event itself decides whether it belongs. */
export function scanEventList(
  table: Table,
  { tenantId, reference }: EventList,
  { before = ALL_IDS.to, expect }: { before?: string; expect: number },
): AsyncGenerator<Pointer> {
  const name = nameOf(reference);
  const partitions = tenantId ? listingPartitions(tenantId) : referencePartitions(name);
  const ends = tenantId
    ? { from: `${name}#`, to: `${name}#${before}` }
    : { index: STATE_INDEX, from: ALL_IDS.from, to: before };
  async function* shard(partition: string): AsyncGenerator<Pointer> {
    for await (const item of table.query({
      ...ends,
      partition,
      newestFirst: true,
      pageSize: pageSizeFor(expect, partitions.length),
    })) {
      const [, id = "", ...eventId] = item.sk.split("#");
      if (id !== before)
        yield {
          id,
          tenantId: tenantIdOf(item),
          tenantKey: item.tenantKey as string,
          eventId: eventId.join("#"),
        };
    }
  }
  return mergeById(partitions.map(shard), true);
}
