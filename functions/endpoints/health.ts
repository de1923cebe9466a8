import { batcher } from "../async/batcher.ts";
import { perInvocation } from "../async/per-invocation.ts";
import {
  afterFailure,
  afterSuccess,
  announceDeadLetter,
  deservesError,
  deservesWarning,
  reached,
  warn,
} from "../model/health.ts";
import { idFloor } from "../model/ids.ts";
import type { Outcome } from "../model/outcome.ts";
import { type Subscription, type SubscriptionRef, setStatus } from "../model/subscription.ts";
import { MINUTE_MS } from "../model/time.ts";
import { reported, type Webhook } from "../model/webhook.ts";
import { saveWebhook, scanWebhooks } from "../store/webhooks.ts";
import { METRICS } from "../telemetry/metrics.ts";
import { changeSubscription } from "./change.ts";
import type { EndpointContext } from "./context.ts";
import { momentOf } from "./context.ts";

type Change = (subscription: Subscription) => Subscription | Promise<Subscription>;

const changeQueue = perInvocation<(change: Change) => Promise<unknown>>();

/** A hundred attempts that fail together share one read and at most one write. */
function changeHealth(call: EndpointContext, ref: SubscriptionRef, change: Change): Promise<unknown> {
  const applyAll = async (changes: Change[]): Promise<undefined[]> => {
    await changeSubscription(call, ref, async (subscription) => {
      let changed = subscription;
      if (!subscription.deleted) for (const next of changes) changed = await next(changed);
      return changed;
    });
    return changes.map(() => undefined);
  };
  return changeQueue(call, ref.key, () => batcher(applyAll, { serial: true }))(change);
}

/**
 * A first attempt that succeeds writes nothing to a subscription that it read as healthy, so one that ran
 * beside this webhook's first failure has left no trace there. Before the endpoint is blamed, look for one.
 */
async function withUnrecordedSuccess(
  call: EndpointContext,
  subscription: Subscription,
  webhook: Webhook,
): Promise<Subscription> {
  const since = webhook.firstAttemptAt ?? 0;
  const range = { from: idFloor(since - MINUTE_MS), to: idFloor(since + MINUTE_MS) };
  const filter = { status: "sent", subscriptionKey: subscription.key } as const;
  const rows = scanWebhooks(call.table, {
    tenantId: subscription.tenantId,
    range,
    filter,
    newestFirst: true,
    expect: 200,
  });
  for await (const { success } of rows) {
    const reachedAt = success ? success.startedAt + success.durationMs : 0;
    if (reachedAt >= since) return reached(subscription, reachedAt);
  }
  return subscription;
}

/** `used` is the subscription as it was read for the attempt. `webhook` is absent for an automatic ping. */
export async function noteOutcome(
  call: EndpointContext,
  used: Subscription,
  outcome: Outcome,
  webhook?: Webhook,
): Promise<void> {
  const isPing = !webhook || webhook.ping === true;
  const succeeded = (subscription: Subscription): Subscription =>
    afterSuccess(subscription, isPing, momentOf(call));
  const routine = !outcome.failure && webhook?.success?.trigger === "publish" && succeeded(used) === used;
  if (routine) return;
  await changeHealth(call, used, async (subscription) => {
    if (subscription.urlVersion !== used.urlVersion) return subscription;
    if (!outcome.failure) return succeeded(subscription);
    const now = call.clock.now();
    const failing = afterFailure(subscription, outcome, isPing);
    if (!webhook || !deservesWarning(failing, webhook, now)) return failing;
    const checked = await withUnrecordedSuccess(call, failing, webhook);
    return checked === failing ? warn(failing, webhook, now) : checked;
  });
}

/** A dead letter stays in the due index until this has been done, so a crash cannot leave it untold. */
export async function reportDeadLetter(call: EndpointContext, webhook: Webhook): Promise<void> {
  await changeHealth(
    call,
    { tenantId: webhook.tenantId, key: webhook.subscriptionKey },
    async (subscription) => {
      const checked = deservesError(subscription, webhook)
        ? await withUnrecordedSuccess(call, subscription, webhook)
        : subscription;
      const judged = deservesError(checked, webhook) ? setStatus(checked, "ERROR", momentOf(call)) : checked;
      return announceDeadLetter(judged, webhook, call.clock.now());
    },
  );
  if (await saveWebhook(call.table, reported(webhook), call.clock.now()))
    call.telemetry.count(METRICS.deadLetters);
}
