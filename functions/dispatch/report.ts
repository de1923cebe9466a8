import { together } from "../async/together.ts";
import { noteDeadLetter } from "../endpoints/health.ts";
import { reconcileOne } from "../events/siblings.ts";
import { isDeadLetter, isUnreported, markReported, type Webhook } from "../model/webhook.ts";
import { noteJobResult } from "../store/job-results.ts";
import { changeWebhook } from "../store/webhooks.ts";
import { METRICS } from "../telemetry/metrics.ts";
import type { DispatchContext } from "./context.ts";

/**
 * Sees to what follows from a webhook's end: its siblings, its payload, the job that made it and, for a dead letter,
 * the endpoint's status and the platform's notice. It stays in the due index until then, so a crash leaves none undone.
 * Returns the webhook as it now stands.
 */
export async function reportEnd(call: DispatchContext, ended: Webhook): Promise<Webhook> {
  if (!isUnreported(ended)) return ended;
  const { table, clock } = call;
  const [{ webhook, busyUntil }] = await together([
    reconcileOne(call, ended),
    noteJobResult(table, ended, clock.now()),
  ]);
  if (busyUntil !== undefined) {
    await call.timers.arm({ kind: "webhook", tenantId: webhook.tenantId, key: webhook.id }, busyUntil);
    return webhook;
  }
  const isNews = isDeadLetter(webhook) && isUnreported(webhook);
  if (isNews) await noteDeadLetter(call, webhook);
  // A cancellation that has ended it anew since is left to be reported by itself.
  const report = (current: Webhook): Webhook =>
    isDeadLetter(current) === isDeadLetter(webhook) ? markReported(current) : current;
  const reported = await changeWebhook(table, webhook, report, clock.now());
  if (isNews) call.telemetry.count(METRICS.deadLetters);
  return reported ?? webhook;
}
