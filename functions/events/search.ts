import { together } from "../async/together.ts";
import type { EventRecord } from "../model/event.ts";
import { isExpired, type Webhook } from "../model/webhook.ts";
import { type EventList, type Pointer, scanEventList } from "../store/event-lists.ts";
import { readEvent } from "../store/events.ts";
import { take } from "../store/streams.ts";
import { readOwner } from "../store/tenants.ts";
import type { EventContext } from "./context.ts";
import { webhooksOfEvent } from "./siblings.ts";

export interface Found {
  tenantKey: string;
  event: EventRecord;
  webhooks: Webhook[];
}

async function follow(
  call: EventContext,
  { reference }: EventList,
  pointer: Pointer,
): Promise<Found | undefined> {
  const { tenantId, tenantKey, eventId, id } = pointer;
  const [event, tenant] = await together([
    readEvent(call.table, tenantId, eventId),
    readOwner(call.table, pointer),
  ]);
  if (!tenant || event?.listId !== id || isExpired(event, call.clock.now())) return undefined;
  // Erasure takes an event's references, and a replay can give webhooks to one that matched nothing.
  if (reference !== undefined && !event.references) return undefined;
  const webhooks = await webhooksOfEvent(call, event);
  return reference === undefined && webhooks.length > 0 ? undefined : { tenantKey, event, webhooks };
}

/** A page that has passed over this many pointers to nothing ends short, with a cursor. */
const MAX_POINTERS = 2000;

/** Newest first. `next` is the `before` of the next page, if there may be one. */
export async function findEvents(
  call: EventContext,
  list: EventList,
  { before, size }: { before?: string; size: number },
): Promise<{ found: Found[]; next?: string }> {
  const pointers = scanEventList(call.table, list, { before, expect: size + 1 });
  const found: Found[] = [];
  let next: string | undefined;
  for (let read = 0; found.length < size && read < MAX_POINTERS; ) {
    const page = await take(pointers, size - found.length);
    if (page.length === 0) return { found };
    read += page.length;
    next = page.at(-1)?.id;
    const followed = await together(page.map((pointer) => follow(call, list, pointer)));
    found.push(...followed.filter((one) => one !== undefined));
  }
  return { found, next: (await pointers.next()).done ? undefined : next };
}
