import { together } from "../async/together.ts";
import { digestOf, type EventRecord, withPayload } from "../model/event.ts";
import { ALL_IDS } from "../model/ids.ts";
import { eraseExcerpts } from "../store/attempts.ts";
import { unlistReferences } from "../store/event-lists.ts";
import { changeEvent } from "../store/events.ts";
import { removePayload } from "../store/payloads.ts";
import { type Cancelled, cancelEvent } from "./cancel.ts";
import type { EventContext } from "./context.ts";
import { plannedFor } from "./siblings.ts";

function erased(event: EventRecord, now: number): EventRecord {
  if (event.erasedAt !== undefined) return event;
  const whole = withPayload(event);
  const digest = event.digest ?? (whole && digestOf(whole));
  return { ...event, data: undefined, references: undefined, orderingKey: undefined, digest, erasedAt: now };
}

/** Safe to repeat, and it must be: an attempt that is under way may still log a response. */
export async function eraseEvent(call: EventContext, found: EventRecord, batch: string): Promise<Cancelled> {
  const { table, clock } = call;
  // Only the event tells where its pointers are, so they go first.
  await unlistReferences(table, found);
  const event = await changeEvent(table, found, (current) => erased(current, clock.now()));
  await removePayload(table, { tenantId: found.tenantId, eventId: found.id });
  const cancelled = await cancelEvent(call, event ?? found, ALL_IDS, batch);
  // A webhook's attempts are kept for longer than it is, so those that have expired count too.
  const planned = await plannedFor(call, found);
  await together(planned.map(({ id }) => eraseExcerpts(table, { tenantId: found.tenantId, id })));
  return cancelled;
}
