import { randomUUID } from "node:crypto";
import { together } from "../../async/together.ts";
import { sendWebhook } from "../../destinations/send.ts";
import { noteCheck } from "../../endpoints/health.ts";
import { findAhead } from "../../events/order.ts";
import { afterProbe, wantsPing, withoutPing } from "../../model/checks.ts";
import { pingFor } from "../../model/event.ts";
import { idAfter } from "../../model/ids.ts";
import type { Outcome } from "../../model/outcome.ts";
import { chooseProbe, type Held } from "../../model/probes.ts";
import { take } from "../../store/streams.ts";
import { scanEndpoint, type UnsentGroup } from "../../store/unsent.ts";
import { readWebhook } from "../../store/webhooks.ts";
import { type Delivery, deliver } from "./deliver.ts";
import type { StepState } from "./state.ts";

/** A longer queue is searched for event types a stretch at a time, one for each probe. */
const STRETCH = 1000;
const NEWEST = 100;

/** An automatic ping is not stored. */
async function ping({ call, subscription, credentials, format }: StepState): Promise<Outcome> {
  const message = { ...pingFor(subscription.key), id: randomUUID(), occurredAt: call.clock.now() };
  const outcome = await sendWebhook(call, {
    subscription,
    credentials,
    format,
    bodyFormat: format,
    message,
    webhookKey: randomUUID(),
    attemptNumber: 1,
  });
  const about = { tenant: subscription.tenantKey, subscription: subscription.key };
  call.telemetry.log("ping", { ...about, status: outcome.status, error: outcome.failure?.code });
  return outcome;
}

/** The first half of a check, for which the gate must be open. It leaves word on the subscription if a probe is to follow. */
export async function check(step: StepState): Promise<void> {
  const { call, subscription, format, gate } = step;
  if (!format.pings) await step.change((current) => withoutPing(current, call.clock.now()));
  const isPinged = format.pings && wantsPing(subscription);
  const outcome = isPinged ? await gate.send(() => ping(step), { learn: false }) : undefined;
  await step.follow(await noteCheck(call, subscription, outcome));
}

function scan(
  { call, subscription }: StepState,
  group: UnsentGroup,
  count: number,
  order: { from?: string; newestFirst?: true },
): Promise<Held[]> {
  return take(scanEndpoint(call.table, subscription, { groups: [group], expect: count, ...order }), count);
}

async function chooseHeld(step: StepState): Promise<string | undefined> {
  const { probed } = step;
  const [stretch, newest] = await together([
    scan(step, "held", STRETCH, { from: probed?.from }),
    scan(step, "held", NEWEST, { newestFirst: true }),
  ]);
  const held = [...new Map([...stretch, ...newest].map((one) => [one.id, one])).values()];
  const chosen = chooseProbe(
    held.sort((a, b) => (a.id < b.id ? -1 : 1)),
    probed?.types ?? [],
  );
  const last = stretch[STRETCH - 1];
  step.probed = chosen && { types: chosen.probed, from: last && idAfter(last.id) };
  return chosen?.id;
}

/** The head of the line that the oldest held webhook is in, if it has an ordering key and that head is held too. */
async function firstInLine(step: StepState): Promise<string | undefined> {
  const { call, subscription } = step;
  const [oldest] = await scan(step, "held", 1, {});
  let webhook = oldest && (await readWebhook(call.table, subscription.tenantId, oldest.id));
  while (webhook?.order) {
    const ahead = await findAhead(call, webhook);
    if (!ahead) return webhook.state.kind === "queued" ? webhook.id : undefined;
    webhook = ahead.webhook;
  }
  return undefined;
}

/** Publishes of one key that overlap leave any number in the queue whose turn has not come. None may waste a check. */
async function probeWith(step: StepState, id: string): Promise<Delivery> {
  const delivery = await deliver(step, { id, extra: "probe" });
  const otherId = delivery === "skipped" && (await firstInLine(step));
  return otherId && otherId !== id ? deliver(step, { id: otherId, extra: "probe" }) : delivery;
}

/** The second half of a check. A probe that the step had no time left for stays due. */
export async function probe(step: StepState): Promise<void> {
  const heldId = await chooseHeld(step);
  // The newest retry is the least likely to be of an event that the endpoint will never take.
  const [retry] = heldId ? [] : await scan(step, "waiting", 1, { newestFirst: true });
  const id = heldId ?? (step.subscription.health.probe === "open" ? retry?.id : undefined);
  if (id && (await probeWith(step, id)) === "postponed") return;
  await step.change((current) => afterProbe(current, (heldId ?? retry) !== undefined));
}
