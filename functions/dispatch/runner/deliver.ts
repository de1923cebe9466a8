import { together } from "../../async/together.ts";
import { bodyFormatOf } from "../../endpoints/formats.ts";
import { deservesCatchUp, extraAllowedAt } from "../../model/catch-up.ts";
import { wantsProbe } from "../../model/checks.ts";
import { holds, isPaused, triggerOf } from "../../model/flow.ts";
import type { FormatVersion } from "../../model/format/format.ts";
import type { Outcome } from "../../model/outcome.ts";
import { MINUTE_MS } from "../../model/time.ts";
import {
  expireHold,
  idleStateOf,
  isOpen,
  isQueuedSinceCreation,
  lease,
  leasedUntil,
  MAX_HOLD_MS,
  park,
  type Webhook,
} from "../../model/webhook.ts";
import { readEvent } from "../../store/events.ts";
import { belongsToRunner } from "../../store/webhook-items.ts";
import { readWebhook, saveWebhook } from "../../store/webhooks.ts";
import { announceAndSave } from "../announce.ts";
import { type Leased, mayStart, recordAttempt, sendAttempt, timeoutMsOf } from "../attempt.ts";
import { eventToSend } from "../give-up.ts";
import { reportEnd } from "../report.ts";
import type { Candidate } from "./backlog.ts";
import type { StepState } from "./state.ts";

// What a step does with one webhook: read it, then either leave it waiting or lease it, send it and store the result.

/** The webhook, if it is waiting and nobody is working on it. If it is busy, the step will look again. */
async function readIdle(step: StepState, { id, announced }: Candidate): Promise<Webhook | "busy" | "over"> {
  const { call, subscription, backlog } = step;
  const webhook = await readWebhook(call.table, subscription.tenantId, id);
  if (webhook ? !isOpen(webhook) : !announced) return "over";
  const now = call.clock.now();
  const isOurs = webhook !== undefined && belongsToRunner(webhook);
  const leaseEnd = webhook && leasedUntil(webhook, now);
  if (isOurs && leaseEnd === undefined) return webhook;
  // The write that was announced has not landed yet.
  if (announced) backlog.expectUnnamed(now);
  if (isOurs && leaseEnd !== undefined) backlog.addTimed({ id, dueAt: leaseEnd });
  return "busy";
}

/** Notes when the step, or the next one, must come back to a webhook. */
function remember({ call, backlog }: StepState, webhook: Webhook): void {
  const { id, state } = webhook;
  if (state.kind === "retrying") backlog.addTimed({ id, dueAt: state.retryAt });
  if (state.kind !== "queued") return;
  backlog.addQueued(id);
  // A runner wakes within any 7 days, and watches the holds that began at creation. Any other may end before it looks again.
  const beganEarlier = !isQueuedSinceCreation(webhook) && state.since < call.clock.now() - MINUTE_MS;
  if (beganEarlier) backlog.addTimed({ id, dueAt: state.since + MAX_HOLD_MS });
}

/** Stores a state that has no lease. */
async function store(step: StepState, webhook: Webhook): Promise<boolean> {
  const { call, subscription, backlog } = step;
  const stored = step.handedOver
    ? await announceAndSave(call, subscription, webhook)
    : await saveWebhook(call.table, webhook, call.clock.now());
  if (!stored) backlog.addTimed({ id: webhook.id, dueAt: call.clock.now() });
  else if (!isOpen(stored)) await reportEnd(call, stored);
  else remember(step, stored);
  return stored !== undefined;
}

/** Leaves a webhook waiting. A retry that is due joins the queue, and a hold that has run out is ended or renewed. */
async function leaveWaiting(step: StepState, webhook: Webhook): Promise<boolean> {
  const { clock, config } = step.call;
  const heldSince = config.paused || isPaused(step.subscription) ? undefined : step.subscription.heldSince;
  const next = expireHold(park(webhook, clock.now()), heldSince, clock.now());
  if (next !== webhook) return store(step, next);
  remember(step, webhook);
  return true;
}

/** For a webhook that is due but cannot be sent now. False if someone else is working on it. */
export async function postpone(step: StepState, candidate: Candidate): Promise<boolean> {
  const webhook = await readIdle(step, candidate);
  return typeof webhook === "string" ? webhook === "over" : leaveWaiting(step, webhook);
}

function isDue({ call, subscription }: StepState, webhook: Webhook): boolean {
  const idle = idleStateOf(webhook);
  return !holds(subscription, webhook) && !(idle?.kind === "retrying" && idle.retryAt > call.clock.now());
}

function mayHaveExtra(
  { call, subscription, catchUp }: StepState,
  webhook: Webhook,
  extra: Candidate["extra"],
): boolean {
  const now = call.clock.now();
  const allowedAt = extraAllowedAt(webhook);
  if (extra === "probe") {
    // The index may have called it held although it awaits a retry by now.
    const fits = allowedAt === undefined || (subscription.health.probe === "open" && allowedAt <= now);
    return fits && wantsProbe(subscription);
  }
  if (allowedAt === undefined || !deservesCatchUp(subscription, webhook) || holds(subscription, webhook))
    return false;
  if (allowedAt > now) catchUp.comeBack(allowedAt, now);
  return allowedAt <= now;
}

interface Claimed extends Omit<Leased, "subscription"> {
  bodyFormat: FormatVersion;
}

async function claim(step: StepState, candidate: Candidate): Promise<Claimed | undefined> {
  const { call, backlog } = step;
  const found = await readIdle(step, candidate);
  if (typeof found === "string") return undefined;
  // A webhook that has fallen due meanwhile gets its scheduled attempt instead of an extra one.
  const extra = isDue(step, found) ? undefined : candidate.extra;
  if (extra ? !mayHaveExtra(step, found, extra) : !isDue(step, found)) {
    if (!extra || found.state.kind === "sending") await leaveWaiting(step, found);
    return undefined;
  }
  const now = call.clock.now();
  const [event, bodyFormat, webhook] = await together([
    readEvent(call.table, found.tenantId, found.eventId),
    bodyFormatOf(call, found),
    saveWebhook(call.table, lease(found, timeoutMsOf(step.subscription), now), now),
  ]);
  if (!webhook) backlog.addTimed({ id: found.id, dueAt: now });
  const message = webhook && (await eventToSend(call, webhook, event));
  return (
    webhook &&
    message && { webhook, message, bodyFormat, trigger: extra ?? triggerOf(found, step.subscription) }
  );
}

/** Runs when its turn comes, by which time the subscription may have changed. */
function start(step: StepState, leased: Leased & Claimed): Promise<Outcome> | undefined {
  const { call, gate, credentials, format } = step;
  const { webhook, trigger, bodyFormat } = leased;
  const allowed =
    trigger === "probe" ? mayHaveExtra(step, webhook, trigger) : !holds(leased.subscription, webhook);
  if (!allowed || !mayStart(call, leased)) return undefined;
  return gate.send(() => sendAttempt(call, leased, { credentials, format, bodyFormat }), {
    learn: trigger !== "probe",
  });
}

async function send(
  step: StepState,
  candidate: Candidate,
): Promise<{ leased: Leased; outcome?: Outcome } | undefined> {
  const { call, line, resources } = step;
  const ticket = line.join({ first: candidate.extra === "probe" });
  let bytes = 0;
  try {
    const claimed = await claim(step, candidate);
    if (!claimed) return undefined;
    bytes = claimed.message.data.length;
    resources.payloadBytes += bytes;
    let leased = { ...claimed, subscription: step.subscription };
    const outcome = await line.wait(ticket, call.clock.now(), () => {
      leased = { ...claimed, subscription: step.subscription };
      return start(step, leased);
    });
    return { leased, outcome };
  } finally {
    resources.payloadBytes -= bytes;
    line.leave(ticket);
  }
}

/** `skipped` if it was not to have an attempt, and `postponed` if it was but its turn did not come. */
export type Delivery = "sent" | "failed" | "skipped" | "postponed";

export async function deliver(step: StepState, candidate: Candidate): Promise<Delivery> {
  const { call, catchUp } = step;
  const sent = await send(step, candidate);
  if (!sent) return "skipped";
  const { leased, outcome } = sent;
  if (!outcome) {
    if (leased.trigger === "catch_up") catchUp.comeBack(call.clock.now(), call.clock.now());
    await leaveWaiting(step, leased.webhook);
    return "postponed";
  }
  if (leased.trigger === "catch_up") catchUp.ended(candidate.id, !outcome.failure);
  const { webhook, subscription } = await recordAttempt(call, leased, outcome);
  await together([store(step, webhook), subscription && step.follow(subscription)]);
  return outcome.failure ? "failed" : "sent";
}
