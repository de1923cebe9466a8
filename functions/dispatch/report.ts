import { together } from "../async/together.ts";
import { noteDeadLetter } from "../endpoints/health.ts";
import { findNext } from "../events/order.ts";
import { reconcileOne } from "../events/siblings.ts";
import { isAdmitted, withTurn } from "../model/order.ts";
import { earliest, NEVER } from "../model/time.ts";
import { isDeadLetter, isUnreported, markReported, standsAlone, type Webhook } from "../model/webhook.ts";
import { noteJobResult } from "../store/job-results.ts";
import { readSubscription } from "../store/subscriptions.ts";
import { changeWebhook } from "../store/webhooks.ts";
import { METRICS } from "../telemetry/metrics.ts";
import { announceAndSave } from "./announce.ts";
import type { DispatchContext } from "./context.ts";

/** Hands the next webhook of its ordering key to the runner. Returns a time if that must be tried again then. */
async function unblockNext(
  call: DispatchContext,
  ended: Webhook,
  onUnblocked?: (next: Webhook) => void,
): Promise<number | undefined> {
  const { webhook: next, lookAt } = (await findNext(call, ended)) ?? {};
  if (!next || isAdmitted(next)) return lookAt;
  const subscription = await readSubscription(call.table, ended.tenantId, ended.subscriptionKey);
  if (!subscription) return undefined;
  const unblocked = await announceAndSave(call, subscription, withTurn(next, undefined));
  if (!unblocked) return unblockNext(call, ended, onUnblocked);
  onUnblocked?.(unblocked);
  return undefined;
}

/**
 * Sees to what follows from a webhook's end: its siblings, its payload, the next of its ordering key, the job that made it and, for a dead letter,
 * the endpoint's status and the platform's notice. It stays in the due index until then, so a crash leaves none undone.
 * Returns the webhook as it now stands.
 */
export async function reportEnd(
  call: DispatchContext,
  ended: Webhook,
  onUnblocked?: (next: Webhook) => void,
): Promise<Webhook> {
  if (!isUnreported(ended)) return ended;
  const { table, clock } = call;
  const hasSiblings = !standsAlone(ended) || isDeadLetter(ended);
  const [{ webhook, busyUntil }, lookAt] = await together([
    hasSiblings ? reconcileOne(call, ended) : { webhook: ended, busyUntil: undefined },
    unblockNext(call, ended, onUnblocked),
    noteJobResult(table, ended, clock.now()),
  ]);
  const againAt = earliest(busyUntil, lookAt);
  if (againAt !== NEVER) {
    await call.timers.arm({ kind: "webhook", tenantId: webhook.tenantId, key: webhook.id }, againAt);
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
