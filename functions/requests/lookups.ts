import type { DispatchContext } from "../dispatch/context.ts";
import { type EventRecord, type StoredEvent, withPayload } from "../model/event.ts";
import { webhookIdOf } from "../model/ids.ts";
import { ruleOf, type Tenant } from "../model/tenant.ts";
import { isExpired, type Webhook } from "../model/webhook.ts";
import { readEvent } from "../store/events.ts";
import { readSubscription } from "../store/subscriptions.ts";
import { readTenant } from "../store/tenants.ts";
import { readWebhook } from "../store/webhooks.ts";
import type { SubscriptionWithRule } from "../subscriptions/manage.ts";
import { ApiError } from "./errors.ts";
import { EVENT_ID } from "./fields.ts";

// Each looks only in the tenant's own partitions, so another tenant's key is simply not found.

export async function requireTenant(call: DispatchContext, tenantKey: string): Promise<Tenant> {
  const tenant = await readTenant(call.table, tenantKey);
  if (!tenant) throw new ApiError("tenantNotFound");
  return tenant;
}

export async function findSubscription(
  call: DispatchContext,
  tenant: Tenant,
  key: string,
): Promise<SubscriptionWithRule | undefined> {
  const entry = ruleOf(tenant, key);
  const subscription = entry && (await readSubscription(call.table, tenant.id, key));
  const rule = subscription?.rule ?? entry?.rule;
  return subscription && rule && { subscription, rule };
}

export async function requireSubscription(
  call: DispatchContext,
  tenant: Tenant,
  key: string,
): Promise<SubscriptionWithRule> {
  const routed = await findSubscription(call, tenant, key);
  if (!routed) throw new ApiError("subscriptionNotFound");
  return routed;
}

export async function requireWebhook(
  call: DispatchContext,
  tenant: Tenant,
  webhookKey: string,
): Promise<Webhook> {
  const id = webhookIdOf(webhookKey);
  const webhook = id && (await readWebhook(call.table, tenant.id, id));
  if (!webhook || isExpired(webhook, call.clock.now())) throw new ApiError("webhookNotFound");
  return webhook;
}

export async function findEvent(
  call: DispatchContext,
  tenant: Tenant,
  eventId: string,
): Promise<EventRecord | undefined> {
  const event = EVENT_ID.test(eventId) ? await readEvent(call.table, tenant.id, eventId) : undefined;
  return event && !isExpired(event, call.clock.now()) ? event : undefined;
}

export async function requireEvent(
  call: DispatchContext,
  tenant: Tenant,
  eventId: string,
): Promise<EventRecord> {
  const event = await findEvent(call, tenant, eventId);
  if (!event) throw new ApiError("eventNotFound");
  return event;
}

export function requirePayload(call: DispatchContext, event: EventRecord | undefined): StoredEvent {
  const whole = withPayload(event, call.clock.now());
  if (!whole) throw new ApiError("payloadGone");
  return whole;
}
