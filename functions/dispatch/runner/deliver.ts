import { together } from "../../async/together.ts";
import { bodyFormatOf } from "../../endpoints/formats.ts";
import { deservesCatchUp, extraAllowedAt } from "../../model/catch-up.ts";
import { wantsProbe } from "../../model/checks.ts";
import { holds, triggerOf } from "../../model/flow.ts";
import type { FormatVersion } from "../../model/format/format.ts";
import { withTurn } from "../../model/order.ts";
import type { Outcome } from "../../model/outcome.ts";
import { idleStateOf, lease, type Webhook } from "../../model/webhook.ts";
import { readEvent } from "../../store/events.ts";
import { saveWebhook } from "../../store/webhooks.ts";
import { type Leased, mayStart, recordAttempt, sendAttempt, timeoutMsOf } from "../attempt.ts";
import { eventToSend } from "../give-up.ts";
import type { Candidate } from "./backlog.ts";
import { leaveWaiting, readIdle, store } from "./keep.ts";
import { admit, admitAfter, blockedBehind, hasRoomForNext, storeSuccess } from "./order.ts";
import type { StepState } from "./state.ts";

// What a step does with one webhook: read it, then either leave it waiting or lease it, send it and store the result.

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

/** Leases a webhook and reads what its request needs. `confirm` has the last word on the lease, or on its failure. */
async function leaseToSend(
  step: StepState,
  idle: Webhook,
  extra: Candidate["extra"],
  confirm = async (leased: Webhook | undefined): Promise<Webhook | undefined> => leased,
): Promise<Claimed | undefined> {
  const { call, backlog } = step;
  const now = call.clock.now();
  const [event, bodyFormat, leased] = await together([
    readEvent(call.table, idle.tenantId, idle.eventId),
    bodyFormatOf(call, idle),
    saveWebhook(call.table, lease(idle, timeoutMsOf(step.subscription), now), now),
  ]);
  if (!leased) backlog.addTimed({ id: idle.id, dueAt: now });
  const webhook = await confirm(leased);
  const message = webhook && (await eventToSend(call, webhook, event));
  return (
    webhook &&
    message && { webhook, message, bodyFormat, trigger: extra ?? triggerOf(idle, step.subscription) }
  );
}

async function claim(step: StepState, candidate: Candidate): Promise<Claimed | undefined> {
  const found = await readIdle(step, candidate);
  if (typeof found === "string") return undefined;
  // A webhook that has fallen due meanwhile gets its scheduled attempt instead of an extra one.
  const extra = isDue(step, found) ? undefined : candidate.extra;
  if (extra ? !mayHaveExtra(step, found, extra) : !isDue(step, found)) {
    if (!extra || found.state.kind === "sending") await leaveWaiting(step, found);
    return undefined;
  }
  const admitted = found.order ? await admit(step, found) : found;
  return admitted && leaseToSend(step, admitted, extra);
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

/** It has no outcome if its turn did not come. */
interface Sent {
  leased: Leased;
  outcome?: Outcome;
}

async function send(
  step: StepState,
  claimOne: () => Promise<Claimed | undefined>,
  { first = false } = {},
): Promise<Sent | undefined> {
  const { call, line, resources } = step;
  const ticket = line.join({ first });
  let bytes = 0;
  try {
    const claimed = await claimOne();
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

/** Stores what an attempt has left of a webhook. After a success it may send the next of its key, which is returned. */
async function storeAndGoOn(step: StepState, webhook: Webhook, mayGoOn: boolean): Promise<Sent | undefined> {
  if (!webhook.order || webhook.state.kind !== "sent") return void (await store(step, webhook));
  const next = await blockedBehind(step, webhook);
  if (!next || !mayGoOn || !hasRoomForNext(step)) return void (await storeSuccess(step, webhook, next));
  return send(step, () =>
    leaseToSend(step, withTurn(next, undefined), undefined, (leased) => admitAfter(step, webhook, leased)),
  );
}

async function conclude(step: StepState, { leased, outcome }: Sent): Promise<Sent | undefined> {
  const { call, catchUp } = step;
  if (!outcome) {
    if (leased.trigger === "catch_up") catchUp.comeBack(call.clock.now(), call.clock.now());
    await leaveWaiting(step, leased.webhook);
    return undefined;
  }
  if (leased.trigger === "catch_up") catchUp.ended(leased.webhook.id, !outcome.failure);
  const { webhook, subscription } = await recordAttempt(call, leased, outcome);
  const [next] = await together([
    // A check waits for its probe to end.
    storeAndGoOn(step, webhook, leased.trigger !== "probe"),
    subscription && step.follow(subscription),
  ]);
  return next;
}

/** `skipped` if it was not to have an attempt, and `postponed` if it was but its turn did not come. */
export type Delivery = "sent" | "failed" | "skipped" | "postponed";

export async function deliver(step: StepState, candidate: Candidate): Promise<Delivery> {
  const sent = await send(step, () => claim(step, candidate), { first: candidate.extra === "probe" });
  for (let last = sent; last; ) last = await conclude(step, last);
  if (!sent) return "skipped";
  if (!sent.outcome) return "postponed";
  return sent.outcome.failure ? "failed" : "sent";
}
