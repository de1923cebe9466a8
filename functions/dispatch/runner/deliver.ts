import { together } from "../../async/together.ts";
import { bodyFormatOf } from "../../endpoints/formats.ts";
import { deservesCatchUp, extraAllowedAt } from "../../model/catch-up.ts";
import { wantsProbe } from "../../model/checks.ts";
import { holds, triggerOf } from "../../model/flow.ts";
import type { FormatVersion } from "../../model/format/format.ts";
import type { Outcome } from "../../model/outcome.ts";
import { idleStateOf, lease, type Webhook } from "../../model/webhook.ts";
import { readEvent } from "../../store/events.ts";
import { saveWebhook } from "../../store/webhooks.ts";
import { type Leased, mayStart, recordAttempt, sendAttempt, timeoutMsOf } from "../attempt.ts";
import { eventToSend } from "../give-up.ts";
import type { Candidate } from "./backlog.ts";
import { leaveWaiting, readIdle, store } from "./keep.ts";
import { admit, storeSuccess } from "./order.ts";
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
  const admitted = found.order ? await admit(step, found) : found;
  if (!admitted) return undefined;
  const now = call.clock.now();
  const [event, bodyFormat, webhook] = await together([
    readEvent(call.table, found.tenantId, found.eventId),
    bodyFormatOf(call, found),
    saveWebhook(call.table, lease(admitted, timeoutMsOf(step.subscription), now), now),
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
  await together([
    webhook.order && !outcome.failure ? storeSuccess(step, webhook) : store(step, webhook),
    subscription && step.follow(subscription),
  ]);
  return outcome.failure ? "failed" : "sent";
}
