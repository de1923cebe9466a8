import QuickLRU from "quick-lru";
import { perProcess } from "../async/per-process.ts";
import type { EndpointContext } from "../endpoints/context.ts";
import type { EventRecord } from "../model/event.ts";
import type { Subscription, SubscriptionRef } from "../model/subscription.ts";
import { readSubscription } from "../store/subscriptions.ts";

/*
 * Whom an event is for is known only once its tenant has been read. But if the last two events of its type were for
 * one and the same subscription, that is read in the same request as the tenant. A wrong guess costs only the read.
 * No more than one is guessed, since the publisher's token has not been checked yet.
 */

type Reading = Promise<Subscription | undefined>;

/** By tenant and type. */
const lastAudiences = perProcess(
  () => new QuickLRU<string, { key?: string; guess?: SubscriptionRef }>({ maxSize: 1000 }),
);
/** By publication. */
const readings = new WeakMap<object, SubscriptionRef & { reading: Reading }>();

export function noteAudience(call: EndpointContext, tenantKey: string, event: EventRecord): void {
  const audiences = lastAudiences(call);
  const name = `${tenantKey} ${event.type}`;
  const key = event.plan.length === 1 ? event.plan[0]?.[0] : undefined;
  const guess = key && key === audiences.get(name)?.key ? { tenantId: event.tenantId, key } : undefined;
  audiences.set(name, { key, guess });
}

export function readAudienceAhead(
  call: EndpointContext,
  tenantKey: string,
  publication: { type: string },
): void {
  const guess = lastAudiences(call).get(`${tenantKey} ${publication.type}`)?.guess;
  if (!guess) return;
  const reading = readSubscription(call.table, guess.tenantId, guess.key);
  // Whoever needs it hears of its failure.
  reading.catch(() => undefined);
  readings.set(publication, { ...guess, reading });
}

export function readRecipient(
  call: EndpointContext,
  publication: object,
  tenantId: string,
  key: string,
): Reading {
  const ahead = readings.get(publication);
  return ahead?.tenantId === tenantId && ahead.key === key
    ? ahead.reading
    : readSubscription(call.table, tenantId, key);
}
