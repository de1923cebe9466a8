import { together } from "../async/together.ts";
import type { DispatchContext } from "../dispatch/context.ts";
import type { Urgency } from "../dispatch/dispatch.ts";
import { linkExpiry, reconcile, siblingsIn } from "../events/siblings.ts";
import type { StoredEvent } from "../model/event.ts";
import { isClosed } from "../model/outstanding.ts";
import type { Subscription } from "../model/subscription.ts";
import { type BodyPin, isOpen, type Webhook } from "../model/webhook.ts";
import { listEvent } from "../store/event-lists.ts";
import { linkReplay } from "../store/events.ts";
import { changeWebhook } from "../store/webhooks.ts";
import { bestEffort } from "../telemetry/telemetry.ts";
import { createWebhooks } from "./create-webhooks.ts";
import { inOrder, type Place } from "./in-order.ts";

/**
 * Records on a dead letter the id that its replay will have, before the replay is made. A second recover, or
 * the same one after a crash, finds that id and reuses it, so the dead letter gets only one replay.
 */
export function markReplayed(
  call: DispatchContext,
  old: Webhook,
  mark: Pick<Webhook, "replayId" | "recoveredBy">,
): Promise<Webhook | undefined> {
  const change = (webhook: Webhook): Webhook =>
    webhook.state.kind === "failed" && !webhook.replayId ? { ...webhook, ...mark } : webhook;
  return changeWebhook(call.table, old, change, call.clock.now());
}

export interface Replay extends Pick<Webhook, "id" | "job" | "overrides"> {
  subscription: Subscription;
  /** The id of the webhook that it repeats, if this subscription had one. */
  replayOf?: string;
  /** Without it, the body is that of the subscription's current format. */
  sameBodyAs?: BodyPin;
  /** The event's webhooks for this subscription so far. */
  siblings: Webhook[];
}

async function replayInPlace(
  call: DispatchContext,
  event: StoredEvent,
  replays: Replay[],
  urgency: Urgency,
  place: Place,
): Promise<Webhook[]> {
  const { tenantId } = event;
  const expiresAt = linkExpiry(call);
  const tenantKey = replays[0]?.subscription.tenantKey;
  await together([
    ...replays.map(({ id }) =>
      linkReplay(call.table, { tenantId, eventId: event.id, webhookId: id, expiresAt }),
    ),
    // A replay makes its event last longer, and it must be found by its references until then.
    tenantKey && listEvent(call.table, event, tenantKey, expiresAt),
  ]);
  const webhooks = await createWebhooks(
    call,
    replays.map(({ id, subscription, siblings, replayOf, job, overrides, sameBodyAs }) => {
      const superseded = isClosed(siblings) || undefined;
      return {
        id,
        event,
        subscription,
        urgency,
        sameBodyAs,
        madeBy: "replay",
        replay: { replayOf, job, overrides, superseded },
      };
    }),
    place,
  );
  // A replay's end sees to its siblings in any case. Until then, this keeps its event from being counted twice.
  const supersede = (made: Webhook): Promise<unknown> => {
    const earlier = replays.flatMap(({ siblings }) => siblingsIn(siblings, made.subscriptionKey));
    return bestEffort(
      call,
      "supersede",
      reconcile(call, event, [...earlier.filter(({ id }) => id !== made.id), made]),
    );
  };
  await together(webhooks.filter(isOpen).map(supersede));
  return webhooks;
}

/** Makes new webhooks for an event. Their ids come from the caller, so doing it twice makes each once. */
export function replay(
  call: DispatchContext,
  event: StoredEvent,
  replays: Replay[],
  urgency: Urgency,
): Promise<Webhook[]> {
  return inOrder(call, event.tenantId, event.orderingKey, (place) =>
    replayInPlace(call, event, replays, urgency, place),
  );
}
