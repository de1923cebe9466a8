import { together } from "../async/together.ts";
import { retentionMs } from "../config/config.ts";
import type { Leased } from "../dispatch/attempt.ts";
import type { DispatchContext } from "../dispatch/context.ts";
import { proceed, remind, stage, type Urgency } from "../dispatch/dispatch.ts";
import { wakeWebhook } from "../dispatch/wake-webhook.ts";
import { currentBodyOf } from "../endpoints/formats.ts";
import { joinSequence } from "../events/order.ts";
import type { StoredEvent } from "../model/event.ts";
import { createdAtOf, newWebhookId } from "../model/ids.ts";
import type { Subscription } from "../model/subscription.ts";
import {
  type BodyPin,
  expiryOf,
  isCutShort,
  MAX_HOLD_MS,
  PLAN_GOES_STALE_MS,
  statusOf,
  type Webhook,
} from "../model/webhook.ts";
import { movePlanned, readPlanned } from "../store/webhooks.ts";
import { bestEffort } from "../telemetry/telemetry.ts";
import type { Place } from "./in-order.ts";

/** A webhook whose id has been written down, and which must exist once. */
export interface Planned {
  id: string;
  event: StoredEvent;
  /** Absent if it is not to be made when missing. */
  subscription: Subscription | undefined;
  urgency: Urgency;
  /** Set unless this is the event's first publish. An earlier request may then have made it. */
  madeBy?: Webhook["madeBy"];
  /** The minute of its id has a marker. */
  marked?: boolean;
  replay?: Pick<Webhook, "replayOf" | "job" | "superseded" | "overrides">;
  /** An earlier webhook whose body it is to have. Otherwise it gets that of the subscription's current format. */
  sameBodyAs?: BodyPin;
}

type Created = { staged: Leased } | { existing: Webhook } | undefined;

function draft(
  call: DispatchContext,
  id: string,
  { event, madeBy, marked, replay }: Planned,
  subscription: Subscription,
): Webhook {
  return {
    tenantId: event.tenantId,
    id,
    tenantKey: subscription.tenantKey,
    subscriptionKey: subscription.key,
    eventId: event.id,
    eventType: event.type,
    state: { kind: "new", marked },
    failures: 0,
    keepUntil: createdAtOf(id) + retentionMs(call.config),
    bodyUntil: event.expiresAt,
    payload: event.digest === undefined ? undefined : "apart",
    madeBy,
    ...replay,
    ping: event.ping,
  };
}

async function createWebhook(
  call: DispatchContext,
  planned: Planned,
  mayExist: boolean,
  place?: Place,
): Promise<Created> {
  const { event, subscription, urgency } = planned;
  const { tenantId } = event;
  const found = mayExist ? await readPlanned(call.table, tenantId, planned.id) : { id: planned.id };
  if (found.webhook) return { existing: found.webhook };
  if (!subscription) return undefined;

  const { bodyVersion } = planned.sameBodyAs ?? (await currentBodyOf(call, subscription));
  const orderingKey = subscription.ordered ? event.orderingKey : undefined;
  if (orderingKey !== undefined) await place?.earlierStored;
  const now = call.clock.now();
  const webhook = { ...draft(call, found.id, planned, subscription), bodyVersion };
  if (now - createdAtOf(found.id) < PLAN_GOES_STALE_MS) {
    const placed = orderingKey === undefined ? webhook : await joinSequence(call, webhook, orderingKey);
    const staged = await stage(call, { webhook: placed, subscription, message: event, urgency });
    if (staged) return { staged };
  } else {
    const expiresAt = Math.max(now + retentionMs(call.config), expiryOf(webhook, now + 2 * MAX_HOLD_MS));
    await movePlanned(call.table, { tenantId, id: found.id, movedTo: newWebhookId(now), expiresAt });
  }
  return createWebhook(call, { ...planned, id: found.id, marked: false }, true);
}

/**
 * A marker's minute is looked through only once it has settled, which a write that was held up can miss. So a first
 * attempt that has lapsed is put in its queue before the publisher is answered.
 */
async function start(call: DispatchContext, created: NonNullable<Created>): Promise<Webhook> {
  const webhook = "staged" in created ? created.staged.webhook : created.existing;
  if (isCutShort(webhook, call.clock.now())) await wakeWebhook(call, webhook.tenantId, webhook.id);
  else if ("staged" in created) return proceed(call, created.staged);
  else if (statusOf(webhook) === "on_queue") await bestEffort(call, "remind", remind(call, webhook));
  return webhook;
}

/** Stores every planned webhook that is missing, and only then starts any of them. */
export async function createWebhooks(
  call: DispatchContext,
  plan: Planned[],
  place?: Place,
): Promise<Webhook[]> {
  const created = await together(
    plan.map((planned) => createWebhook(call, planned, planned.madeBy !== undefined, place)),
  );
  place?.stored();
  return together(created.flatMap((result) => (result ? start(call, result) : [])));
}
