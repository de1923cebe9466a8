import { randomUUID } from "node:crypto";
import { together } from "../../async/together.ts";
import { sendWebhook } from "../../destinations/http/signed-request.ts";
import { noteCheck } from "../../endpoints/health.ts";
import { wantsPing } from "../../model/checks.ts";
import { pingFor } from "../../model/event.ts";
import { withHealth } from "../../model/health.ts";
import { idAfter } from "../../model/ids.ts";
import type { Outcome } from "../../model/outcome.ts";
import { chooseProbe, type Held } from "../../model/probes.ts";
import { take } from "../../store/streams.ts";
import { scanEndpoint } from "../../store/unsent.ts";
import { deliver } from "./deliver.ts";
import type { StepState } from "./state.ts";

/** A longer queue is searched for event types a stretch at a time, one for each probe. */
const STRETCH = 1000;
const NEWEST = 100;

/** An automatic ping is not stored. */
async function ping({ call, subscription, credentials }: StepState): Promise<Outcome> {
  const message = { ...pingFor(subscription.key), id: randomUUID(), occurredAt: call.clock.now() };
  const outcome = await sendWebhook(call, {
    subscription,
    credentials,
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
  const { call, subscription, gate } = step;
  const outcome = wantsPing(subscription) ? await gate.send(() => ping(step), { learn: false }) : undefined;
  await step.follow(await noteCheck(call, subscription, outcome));
}

/** The webhook to probe with, if there is one. */
async function findProbe(step: StepState): Promise<string | undefined> {
  const { call, subscription, probed } = step;
  const scan = (groups: ["held" | "waiting"], expect: number, more = {}): Promise<Held[]> =>
    take(scanEndpoint(call.table, subscription, { groups, expect, ...more }), expect);
  const [stretch, newest] = await together([
    scan(["held"], STRETCH, { from: probed?.from }),
    scan(["held"], NEWEST, { newestFirst: true }),
  ]);
  const held = [...new Map([...stretch, ...newest].map((one) => [one.id, one])).values()];
  const chosen = chooseProbe(
    held.sort((a, b) => (a.id < b.id ? -1 : 1)),
    probed?.types ?? [],
  );
  const last = stretch[STRETCH - 1];
  step.probed = chosen && { types: chosen.probed, from: last && idAfter(last.id) };
  if (chosen || subscription.health.probe !== "open") return chosen?.id;
  // The newest is the least likely to be an event that the endpoint will never take.
  return (await scan(["waiting"], 1, { newestFirst: true }))[0]?.id;
}

/** The second half of a check. A probe that the step had no time left for stays due. */
export async function probe(step: StepState): Promise<void> {
  const id = await findProbe(step);
  const result = id === undefined ? "skipped" : await deliver(step, { id, extra: "probe" });
  if (result === "postponed") return;
  await step.change((current) =>
    current.health.probe ? withHealth(current, { probe: undefined }) : current,
  );
}
