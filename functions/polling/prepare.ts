import { together } from "../async/together.ts";
import { type SignedMessage, signedMessage } from "../destinations/signed-message.ts";
import { presentationOf, requestFor } from "../dispatch/attempt.ts";
import type { DispatchContext } from "../dispatch/context.ts";
import { end, eventToSend } from "../dispatch/give-up.ts";
import { afterLapse, afterWaiting } from "../dispatch/hold.ts";
import { findAhead } from "../events/order.ts";
import { withTurn } from "../model/order.ts";
import { lapse } from "../model/polling.ts";
import type { Subscription } from "../model/subscription.ts";
import { isBlocked, isOpen, type Webhook } from "../model/webhook.ts";
import { readEvent } from "../store/events.ts";
import { saveWebhook } from "../store/webhooks.ts";

/** A webhook as a consumer will get it, if its lease can be stored. */
export interface Prepared extends SignedMessage {
  webhook: Webhook;
}

export function isAvailable(webhook: Webhook | undefined, now: number): webhook is Webhook {
  if (!webhook || isBlocked(webhook)) return false;
  return webhook.state.kind === "queued" || lapse(webhook, now) !== undefined;
}

/**
 * One that is behind another of its key is blocked, so that later polls need not read it. If the one ahead ends
 * meanwhile, its report writes this webhook as well: either that write comes last, or this one fails.
 */
async function admit(call: DispatchContext, webhook: Webhook): Promise<Webhook | undefined> {
  const ahead = await findAhead(call, webhook);
  if (!ahead) return withTurn(webhook, "admitted");
  if (ahead.webhook) await saveWebhook(call.table, withTurn(webhook, "blocked"), call.clock.now());
  return undefined;
}

/** Undefined if it must wait its turn, or if it has been ended instead: held too long, cancelled or erased. */
export async function prepare(
  call: DispatchContext,
  subscription: Subscription,
  found: Webhook,
): Promise<Prepared | undefined> {
  const waited = afterWaiting(call, subscription, await afterLapse(call, subscription, found));
  if (!isOpen(waited)) return end(call, waited);
  const webhook = await admit(call, waited);
  if (!webhook) return undefined;
  const [event, presentation] = await together([
    readEvent(call.table, webhook.tenantId, webhook.eventId),
    presentationOf(call, { webhook, subscription }),
  ]);
  const message = await eventToSend(call, webhook, event);
  if (!message) return undefined;
  const signed = signedMessage(
    call.config,
    call.clock.now(),
    requestFor({ webhook, subscription, message }, presentation),
  );
  return { ...signed, webhook };
}
