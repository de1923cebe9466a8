import { randomUUID } from "node:crypto";
import { together } from "../async/together.ts";
import { Unavailable } from "../aws/fault.ts";
import { retentionMs } from "../config/config.ts";
import type { DispatchContext } from "../dispatch/context.ts";
import type { Urgency } from "../dispatch/dispatch.ts";
import { readFormatsAhead } from "../endpoints/formats.ts";
import { countSometimes } from "../history/count-timer.ts";
import type { StoredEvent } from "../model/event.ts";
import { newWebhookId } from "../model/ids.ts";
import type { Subscription } from "../model/subscription.ts";
import type { Tenant } from "../model/tenant.ts";
import type { Webhook } from "../model/webhook.ts";
import { createEvent, readEvent } from "../store/events.ts";
import { readSubscription } from "../store/subscriptions.ts";
import { audienceOf } from "./audience.ts";
import { createWebhooks } from "./create-webhooks.ts";

export interface Publication {
  id?: string;
  type: string;
  occurredAt?: number;
  /** The publisher's own JSON text. */
  data: Buffer;
  /** Makes it a ping to this subscription, whatever the filters say. */
  pingTo?: string;
}

export type Published =
  | {
      result: "created" | "repeated";
      event: StoredEvent;
      webhooks: Webhook[];
      audience: (Subscription | undefined)[];
    }
  | { result: "conflict" };

async function planEvent(
  call: DispatchContext,
  tenant: Tenant,
  publication: Publication,
): Promise<StoredEvent> {
  const { id = randomUUID(), type, data, pingTo, occurredAt = call.clock.now() } = publication;
  const message = { id, type, data, occurredAt };
  const audience = pingTo ? [pingTo] : await audienceOf(call, tenant, message);
  const now = call.clock.now();
  return {
    ...message,
    tenantId: tenant.id,
    plan: audience.map((subscriptionKey) => [subscriptionKey, newWebhookId(now)]),
    expiresAt: now + retentionMs(call.config),
    ping: pingTo ? true : undefined,
  };
}

function readAudience(
  call: DispatchContext,
  { tenantId, plan }: StoredEvent,
): Promise<(Subscription | undefined)[]> {
  return together(plan.map(([subscriptionKey]) => readSubscription(call.table, tenantId, subscriptionKey)));
}

/**
 * Stores the event, unless its id is taken: then it returns the event that has it. A publisher repeats all of a
 * batch that failed in part, and a put that fails its condition is throttled like any other. So while the table
 * is failing, a read comes first, and what capacity there is goes to the events that are missing.
 */
async function storeOrFind(call: DispatchContext, event: StoredEvent): Promise<StoredEvent | undefined> {
  const find = (): Promise<StoredEvent | undefined> => readEvent(call.table, event.tenantId, event.id);
  const known = call.table.failedLately ? await find() : undefined;
  if (known && known.expiresAt > call.clock.now()) return known;
  if (await createEvent(call.table, event, call.clock.now())) return undefined;
  const first = await find();
  if (!first) throw new Unavailable("An event was deleted while it was being published again");
  return first;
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
): Promise<Published> {
  const planned = await planEvent(call, tenant, publication);
  let event = planned;
  let [first, audience] = await together([
    storeOrFind(call, event),
    readAudience(call, event),
    readFormatsAhead(call, event),
  ]);
  const created = !first;
  if (first) {
    if (first.type !== event.type || !first.data.equals(event.data)) return { result: "conflict" };
    event = first;
    // A planned webhook that is missing was either never stored or has expired. We cannot tell which, so it
    // is made again: a duplicate is better than a loss.
    audience = await readAudience(call, first);
  }
  const plan = event.plan.map(([, id], index) => ({
    id,
    event,
    subscription: audience[index],
    urgency,
    mayExist: !created,
  }));
  const [webhooks] = await together([
    createWebhooks(call, plan),
    countSometimes(call, tenant.id, plan.length),
  ]);
  // If the answer to our put was lost, the SDK sent it again, and that copy fails if anyone has changed the
  // event in between. The event is ours all the same if it holds the random webhook ids that we chose.
  const isOwn = created || (plan[0] !== undefined && plan[0].id === planned.plan[0]?.[1]);
  return { result: isOwn ? "created" : "repeated", event, webhooks, audience };
}
