import { together } from "../async/together.ts";
import { retentionMs } from "../config/config.ts";
import type { DispatchContext } from "../dispatch/context.ts";
import type { Urgency } from "../dispatch/dispatch.ts";
import type { StoredEvent } from "../model/event.ts";
import type { Subscription } from "../model/subscription.ts";
import { type BodyPin, isExpired, MAX_HOLD_MS, type Webhook } from "../model/webhook.ts";
import { linkReplay, listReplayIds } from "../store/events.ts";
import { revise } from "../store/revisions.ts";
import { readPlanned, readWebhook, saveWebhook } from "../store/webhooks.ts";
import { createWebhooks } from "./create-webhooks.ts";

const MAX_REPLAYS_SHOWN = 1000;

/** An event's first webhooks, then its replays, oldest first. */
export async function webhooksOfEvent(
  call: DispatchContext,
  { tenantId, id, plan }: StoredEvent,
): Promise<Webhook[]> {
  const replayIds = await listReplayIds(call.table, tenantId, id, MAX_REPLAYS_SHOWN);
  const ids = [...plan.map(([, webhookId]) => webhookId), ...replayIds];
  const found = await together(ids.map((webhookId) => readPlanned(call.table, tenantId, webhookId)));
  return found.flatMap(({ webhook }) => (webhook && !isExpired(webhook, call.clock.now()) ? [webhook] : []));
}

/**
 * Records on a dead letter the id that its replay will have, before the replay is made. A second recover, or
 * the same one after a crash, finds that id and reuses it, so the dead letter gets only one replay.
 */
export async function markReplayed(
  call: DispatchContext,
  { tenantId, id }: Pick<Webhook, "tenantId" | "id">,
  mark: Pick<Webhook, "replayId" | "recoveredBy">,
): Promise<Webhook | undefined> {
  const revised = await revise(
    () => readWebhook(call.table, tenantId, id),
    (webhook) => (webhook.state.kind === "failed" && !webhook.replayId ? { ...webhook, ...mark } : webhook),
    (webhook) => saveWebhook(call.table, webhook, call.clock.now()),
  );
  return revised?.after;
}

export interface Replay {
  id: string;
  subscription: Subscription;
  /** The id of the webhook that it repeats, if this subscription had one. */
  replayOf?: string;
  /** Without it, the body is that of the subscription's current format. */
  sameBodyAs?: BodyPin;
}

/** Makes new webhooks for an event. Their ids come from the caller, so doing it twice makes each once. */
export async function replay(
  call: DispatchContext,
  event: StoredEvent,
  replays: Replay[],
  urgency: Urgency,
): Promise<Webhook[]> {
  const { tenantId } = event;
  const expiresAt = call.clock.now() + retentionMs(call.config) + 2 * MAX_HOLD_MS;
  await together(
    replays.map(({ id }) =>
      linkReplay(call.table, { tenantId, eventId: event.id, webhookId: id, expiresAt }),
    ),
  );
  return createWebhooks(
    call,
    replays.map((planned) => ({ ...planned, event, urgency, mayExist: true })),
  );
}
