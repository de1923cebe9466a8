import { type EventRecord, type StoredEvent, withPayload } from "../model/event.ts";
import { cancel, cancellationOf } from "../model/outstanding.ts";
import { fail, type Webhook } from "../model/webhook.ts";
import { readEvent } from "../store/events.ts";
import { saveWebhook } from "../store/webhooks.ts";
import type { DispatchContext } from "./context.ts";
import { reportEnd } from "./report.ts";

// Ending an open webhook without an attempt.

export async function end(call: DispatchContext, ended: Webhook): Promise<undefined> {
  const stored = await saveWebhook(call.table, ended, call.clock.now());
  if (stored) await reportEnd(call, stored);
}

export function endAsDeleted(call: DispatchContext, webhook: Webhook): Promise<undefined> {
  return end(call, fail(webhook, "subscription_deleted", call.clock.now()));
}

/** The event to send. If that has been cancelled or is gone, it ends the webhook instead. */
export async function eventToSend(
  call: DispatchContext,
  webhook: Webhook,
  found: EventRecord | undefined,
): Promise<StoredEvent | undefined> {
  // A payload that is stored apart is read after its event, and an erasure may have come in between.
  const event = found && !found.data ? await readEvent(call.table, found.tenantId, found.id) : found;
  const mark = event && cancellationOf(event, webhook);
  if (mark) return end(call, cancel(webhook, mark, call.clock.now()));
  return withPayload(event) ?? end(call, fail(webhook, "event_expired", call.clock.now()));
}
