import { randomUUID } from "node:crypto";
import { together } from "../async/together.ts";
import { Unavailable } from "../aws/fault.ts";
import { payloadRetentionMs, retentionMs } from "../config/config.ts";
import type { DispatchContext } from "../dispatch/context.ts";
import type { Urgency } from "../dispatch/dispatch.ts";
import { markIfBusy } from "../dispatch/markers.ts";
import { readFormatsAhead } from "../endpoints/formats.ts";
import { linkExpiry, webhooksOfEvent } from "../events/siblings.ts";
import { countSometimes } from "../history/count-timer.ts";
import {
  digestOf,
  type EventRecord,
  isRepeatOf,
  publishedAtOf,
  randomIdOf,
  type StoredEvent,
  withPayload,
} from "../model/event.ts";
import { newWebhookId } from "../model/ids.ts";
import type { Subscription } from "../model/subscription.ts";
import type { Tenant } from "../model/tenant.ts";
import type { Webhook } from "../model/webhook.ts";
import { listEvent } from "../store/event-lists.ts";
import { createEvent, readEvent } from "../store/events.ts";
import { createPayload } from "../store/payloads.ts";
import { readPlanned } from "../store/webhooks.ts";
import { audienceOf } from "./audience.ts";
import { createWebhooks, type Planned } from "./create-webhooks.ts";
import type { Place } from "./in-order.ts";
import { noteAudience, readRecipient } from "./read-ahead.ts";

export interface Publication {
  id?: string;
  type: string;
  occurredAt?: number;
  /** The publisher's own JSON text. */
  data: Buffer;
  references?: string[];
  orderingKey?: string;
  /** Makes it a ping to this subscription, whatever the filters say. */
  pingTo?: string;
}

export type Published =
  | {
      result: "created" | "repeated";
      event: EventRecord;
      webhooks: Webhook[];
      audience: (Subscription | undefined)[];
    }
  | { result: "conflict" };

async function planEvent(
  call: DispatchContext,
  tenant: Tenant,
  publication: Publication,
  place: Place | undefined,
): Promise<StoredEvent> {
  const { id = randomUUID(), type, data, references, pingTo, occurredAt = call.clock.now() } = publication;
  const message = { id, type, data, occurredAt };
  const audience = pingTo ? [pingTo] : await audienceOf(call, tenant, message);
  if (place) await place.earlierPlanned;
  const now = call.clock.now();
  const event: StoredEvent = {
    ...message,
    tenantId: tenant.id,
    plan: audience.map((subscriptionKey) => [subscriptionKey, newWebhookId(now)]),
    expiresAt: now + retentionMs(call.config),
    ping: pingTo ? true : undefined,
    references,
    orderingKey: publication.orderingKey,
    listId: references || audience.length === 0 ? newWebhookId(now) : undefined,
  };
  return payloadRetentionMs(call.config) < retentionMs(call.config)
    ? { ...event, digest: digestOf(event) }
    : event;
}

/** Without those for which the event has been cancelled, so that a repeated publish makes them no webhook. */
function readAudience(
  call: DispatchContext,
  publication: Publication,
  { tenantId, plan, cancelled }: EventRecord,
): Promise<(Subscription | undefined)[]> {
  return together(
    plan.map(([subscriptionKey]) =>
      cancelled?.[subscriptionKey] ? undefined : readRecipient(call, publication, tenantId, subscriptionKey),
    ),
  );
}

/**
 * Stores the event, unless its id is taken: then it returns the event that has it. A publisher repeats all of a
 * batch that failed in part, and a put that fails its condition is throttled like any other. So while the table
 * is failing, a read comes first, and what capacity there is goes to the events that are missing.
 */
async function storeOrFind(call: DispatchContext, event: StoredEvent): Promise<EventRecord | undefined> {
  const find = (): Promise<EventRecord | undefined> => readEvent(call.table, event.tenantId, event.id);
  const known = call.table.failedLately ? await find() : undefined;
  if (known && known.expiresAt > call.clock.now()) return known;
  if (await createEvent(call.table, event, call.clock.now())) return undefined;
  const first = await find();
  if (!first) throw new Unavailable("An event was deleted while it was being published again");
  return first;
}

/**
 * After the event, so that a publish that conflicts with it leaves no payload behind. A repeat brings back one
 * that has expired only if there is a webhook still to make.
 */
async function storePayload(call: DispatchContext, event: StoredEvent): Promise<void> {
  const { table, clock, config } = call;
  const until = publishedAtOf(event) + payloadRetentionMs(config);
  if (until <= clock.now()) {
    const planned = await together(event.plan.map(([, id]) => readPlanned(table, event.tenantId, id)));
    if (planned.every(({ webhook }) => webhook)) return;
  }
  await createPayload(table, event, until, clock.now());
}

/**
 * The event is written first, with the ids of its webhooks. So a publisher's retry, after a crash at any
 * point, finds the same plan and completes it.
 */
export async function publish(
  call: DispatchContext,
  tenant: Tenant,
  publication: Publication,
  urgency: Urgency,
  place?: Place,
): Promise<Published> {
  const planned = await planEvent(call, tenant, publication, place);
  place?.planned();
  noteAudience(call, tenant.key, planned);
  let event = planned;
  let [first, audience, marked] = await together([
    storeOrFind(call, event),
    readAudience(call, publication, event),
    markIfBusy(call, event),
    readFormatsAhead(call, event),
  ]);
  const created = !first;
  // If the answer to our put was lost, the SDK sent it again, and that copy fails if anyone has changed the
  // event in between. The event is ours all the same if it holds the random ids that we chose.
  const result = !first || randomIdOf(first) === randomIdOf(planned) ? "created" : "repeated";
  if (first) {
    if (!isRepeatOf(first, planned)) return { result: "conflict" };
    if (first.erasedAt !== undefined)
      return { result, event: first, webhooks: await webhooksOfEvent(call, first), audience };
    event = { ...first, data: planned.data };
    // A planned webhook that is missing was either never stored or has expired. We cannot tell which, so it
    // is made again: a duplicate is better than a loss.
    audience = await readAudience(call, publication, first);
  }
  await together([
    event.digest !== undefined && !withPayload(first, call.clock.now()) && storePayload(call, event),
    listEvent(call.table, event, tenant.key, linkExpiry(call)),
  ]);
  const plan = event.plan.map(
    ([, id], index): Planned => ({
      id,
      event,
      subscription: audience[index],
      urgency,
      madeBy: created ? undefined : "repeat",
      marked: created && marked,
    }),
  );
  const [webhooks] = await together([
    createWebhooks(call, plan, place),
    !marked && countSometimes(call, tenant.id, plan.length),
  ]);
  return { result, event, webhooks, audience };
}
