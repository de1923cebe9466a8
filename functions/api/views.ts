import { together } from "../async/together.ts";
import type { SignedRequest } from "../destinations/http/signed-request.ts";
import { bodyFormatOf } from "../endpoints/formats.ts";
import { findAhead } from "../events/order.ts";
import type { Found } from "../events/search.ts";
import { checked } from "../events/siblings.ts";
import { type EventRecord, eventDatetime, isExample, publishedAtOf, withPayload } from "../model/event.ts";
import { type WaitReason, waitReasonOf } from "../model/flow.ts";
import { bodyOf } from "../model/format/body.ts";
import { createdAtOf, webhookKeyOf } from "../model/ids.ts";
import { isAdmitted } from "../model/order.ts";
import type { Attempt } from "../model/outcome.ts";
import { isOutstanding } from "../model/outstanding.ts";
import type { Subscription } from "../model/subscription.ts";
import { isHighVolume, type Tenant } from "../model/tenant.ts";
import { formatTime, INDEFINITELY } from "../model/time.ts";
import {
  attemptsMade,
  idleStateOf,
  leasedUntil,
  skipsQueue,
  statusOf,
  type Webhook,
} from "../model/webhook.ts";
import { withRawMember } from "../requests/raw-json.ts";
import { readSubscription } from "../store/subscriptions.ts";
import type { Token } from "../store/tokens.ts";
import type { Answer } from "./answers/index.ts";
import type { ApiContext } from "./context.ts";

export function timeOrNull(at: number | undefined): string | null {
  return at === undefined ? null : formatTime(at);
}

export function pauseView(
  until: number | undefined,
  now: number,
): Pick<Answer<"Tenant">, "paused" | "paused_until"> {
  const paused = until !== undefined && until > now;
  return { paused, paused_until: paused && until < INDEFINITELY ? formatTime(until) : null };
}

export function tenantView({ key, id, name, pause, createdAt }: Tenant, now: number): Answer<"Tenant"> {
  return {
    tenant_key: key,
    name: name ?? null,
    high_volume: isHighVolume(id),
    ...pauseView(pause?.until, now),
    created_at: formatTime(createdAt),
  };
}

export function tokenView({ id, createdAt }: Token): Answer<"Token"> {
  return { token_id: id, created_at: formatTime(createdAt) };
}

/** A crash can leave a lease on one that is held, and the next of a key is leased before its turn has come. */
function isWaiting(webhook: Webhook, now: number): boolean {
  return idleStateOf(webhook)?.kind === "queued" && !(leasedUntil(webhook, now) && isAdmitted(webhook));
}

function waitReasonFor(
  call: ApiContext,
  webhook: Webhook,
  subscription: Subscription | undefined,
): WaitReason | undefined {
  if (!isWaiting(webhook, call.clock.now())) return undefined;
  if (call.config.paused) return "paused";
  return subscription && !skipsQueue(webhook) ? waitReasonOf(subscription, call.clock.now()) : "queued";
}

/** One that was ended under a consumer's lease has no failed attempt to show that the consumer has it. */
function lastErrorOf({ lastError, polled, state }: Webhook): string | undefined {
  return lastError ?? (polled && state.kind === "failed" ? "Polled, and not acknowledged" : undefined);
}

type Known = (Subscription | undefined)[];

const HELD_FOR: (WaitReason | undefined)[] = ["down", "pending", "disabled"];

/** One that has not been sent needs its subscription, which is read unless it is in `known`. */
export async function webhookView(
  call: ApiContext,
  stored: Webhook,
  known: Known = [],
): Promise<Answer<"Webhook">> {
  const webhook = await checked(call, stored);
  const { state, tenantId, subscriptionKey } = webhook;
  const waits = isWaiting(webhook, call.clock.now());
  const subscription =
    waits || isOutstanding(webhook)
      ? (known.find((one) => one?.key === subscriptionKey) ??
        (await readSubscription(call.table, tenantId, subscriptionKey)))
      : undefined;
  const ahead = waits ? (await findAhead(call, webhook))?.webhook : undefined;
  const reason = waitReasonFor(call, webhook, subscription);
  const waitReason = ahead && (reason === "queued" || reason === "paced") ? "order" : reason;
  return {
    webhook_key: webhookKeyOf(webhook.id),
    tenant_key: webhook.tenantKey,
    status: statusOf(webhook),
    number_of_attempts: webhook.failures,
    next_attempt_at: state.kind === "retrying" ? formatTime(state.retryAt) : null,
    created_at: formatTime(createdAtOf(webhook.id)),
    event_id: webhook.eventId,
    event_type: webhook.eventType,
    is_example: isExample(webhook),
    subscription_key: webhook.subscriptionKey,
    attempts_made: attemptsMade(webhook),
    delivered_at:
      state.kind === "sent" ? formatTime(state.attempt.startedAt + state.attempt.durationMs) : null,
    last_error: lastErrorOf(webhook) ?? null,
    last_error_code: webhook.lastErrorCode ?? null,
    failure_reason: state.kind === "failed" ? state.reason : null,
    held: HELD_FOR.includes(waitReason),
    wait_reason: waitReason ?? null,
    waiting_for: ahead ? webhookKeyOf(ahead.id) : null,
    replay_of: webhook.replayOf ? webhookKeyOf(webhook.replayOf) : null,
    outstanding: subscription !== undefined && isOutstanding(webhook),
    resolved_by: webhook.resolvedBy ? webhookKeyOf(webhook.resolvedBy) : null,
  };
}

function payloadView(
  call: ApiContext,
  event: EventRecord | undefined,
): { erased_at: string | null; payload_expired: boolean } {
  const erasedAt = event?.erasedAt;
  return {
    erased_at: timeOrNull(erasedAt),
    payload_expired: erasedAt === undefined && !withPayload(event, call.clock.now()),
  };
}

/** JSON text, because `webhook_data` is the delivered body byte for byte. One that is not JSON is given as a string. */
export async function webhookWithData(
  call: ApiContext,
  webhook: Webhook,
  event: EventRecord | undefined,
): Promise<string> {
  const [view, format] = await together([webhookView(call, webhook), bodyFormatOf(call, webhook)]);
  const message = withPayload(event, call.clock.now());
  const body = message && bodyOf(format, message, webhook.tenantKey).toString();
  return withRawMember(
    { ...view, ...payloadView(call, event), content_type: webhook.bodyVersion && format.contentType },
    "webhook_data",
    body !== undefined && format.syntax === "json" ? body : JSON.stringify(body ?? null),
  );
}

export function requestView({ url, headers, body }: SignedRequest): Answer<"SignedRequest"> {
  return { url: url.origin + url.pathname + url.search, headers, body: body.toString() };
}

export async function publishedView(
  call: ApiContext,
  tenantKey: string,
  { event, webhooks, audience }: { event: EventRecord; webhooks: Webhook[]; audience?: Known },
): Promise<Answer<"Published">> {
  return {
    event_id: event.id,
    tenant_key: tenantKey,
    event_type: event.type,
    event_datetime: eventDatetime(event),
    webhooks: await together(webhooks.map((webhook) => webhookView(call, webhook, audience))),
  };
}

/** Without its data. */
export async function eventView(
  call: ApiContext,
  { tenantKey, event, webhooks }: Found,
): Promise<Answer<"EventList">["data"][number]> {
  return {
    ...(await publishedView(call, tenantKey, { event, webhooks })),
    references: event.references ?? [],
    ordering_key: event.orderingKey ?? null,
    created_at: formatTime(publishedAtOf(event)),
    ...payloadView(call, event),
  };
}

export function attemptView(
  attempt: Attempt & { number: number },
  url: string | undefined,
): Answer<"Attempt"> {
  return {
    number: attempt.number,
    started_at: formatTime(attempt.startedAt),
    duration_ms: attempt.durationMs,
    trigger: attempt.trigger,
    url: url || null,
    redirect_to: attempt.redirectTo ?? null,
    response_status: attempt.status ?? null,
    response_body: attempt.responseBody ?? null,
    error: attempt.error ?? null,
    error_code: attempt.errorCode ?? null,
  };
}
