import { batcher } from "../async/batcher.ts";
import { perInvocation } from "../async/per-invocation.ts";
import { afterCheck, afterFailedPing, afterPassedPing } from "../model/checks.ts";
import { announceDeadLetter } from "../model/dead-letters.ts";
import {
  afterFailure,
  afterSuccess,
  deservesError,
  deservesWarning,
  reached,
  warn,
  withHealth,
  withLastError,
} from "../model/health.ts";
import { idFloor } from "../model/ids.ts";
import { afterAttempt, withPause } from "../model/load.ts";
import { isOurFault, type Outcome } from "../model/outcome.ts";
import { setStatus } from "../model/status.ts";
import { type Load, type Subscription, type SubscriptionRef, wakeRunnerSoon } from "../model/subscription.ts";
import { MINUTE_MS } from "../model/time.ts";
import type { Webhook } from "../model/webhook.ts";
import { take } from "../store/streams.ts";
import { scanEndpoint } from "../store/unsent.ts";
import { scanWebhooks } from "../store/webhooks.ts";
import { changeSubscription } from "./change.ts";
import type { EndpointContext } from "./context.ts";

type Change = (subscription: Subscription) => Subscription | Promise<Subscription>;

/** The subscription as it is now stored. Undefined if it has been deleted. */
type Noted = Promise<Subscription | undefined>;

const changeQueue = perInvocation<(change: Change) => Noted>();

/** A hundred attempts that end together share one read and at most one write. Answers come in order of time. */
export function changeHealth(call: EndpointContext, ref: SubscriptionRef, change: Change): Noted {
  const applyAll = async (changes: Change[]): Promise<(Subscription | undefined)[]> => {
    const after = await changeSubscription(call, ref, async (subscription) => {
      let changed = subscription;
      if (!subscription.deleted) for (const next of changes) changed = await next(changed);
      return changed;
    });
    return changes.map(() => (after?.deleted ? undefined : after));
  };
  return changeQueue(call, ref.key, () => batcher(applyAll, { serial: true }))(change);
}

export function withLoad(subscription: Subscription, load: Load): Subscription {
  return load === subscription.load ? subscription : { ...subscription, load };
}

/** An answer from a URL that has been replaced since says nothing about the new one. */
function noteAnswer(call: EndpointContext, used: Subscription, change: Change): Noted {
  return changeHealth(call, used, (current) =>
    current.urlVersion === used.urlVersion ? change(current) : current,
  );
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
  const rows = scanWebhooks(call.table, {
    tenantId: subscription.tenantId,
    range: { from: idFloor(since - MINUTE_MS), to: idFloor(since + MINUTE_MS) },
    filter: { status: "sent", subscriptionKey: subscription.key },
    newestFirst: true,
    expect: 200,
  });
  for await (const { state, ping } of rows) {
    const reachedAt = state.kind === "sent" && !ping ? state.attempt.startedAt + state.attempt.durationMs : 0;
    if (reachedAt < since) continue;
    const { outage } = subscription.health;
    const endsOutage = outage !== undefined && !outage.down && reachedAt >= outage.since;
    return endsOutage
      ? reached(subscription, reachedAt)
      : withHealth(subscription, { recoveredAt: reachedAt });
  }
  return subscription;
}

export interface Attempted {
  /** The subscription as it was read for the attempt. */
  used: Subscription;
  outcome: Outcome;
  /** The webhook's state after it. */
  webhook: Webhook;
  /** It was made by the request that created the webhook. */
  isFirst: boolean;
}

export async function noteAttempt(
  call: EndpointContext,
  { used, outcome, webhook, isFirst }: Attempted,
): Noted {
  const judge = (current: Subscription): Subscription => {
    const loaded = withLoad(current, afterAttempt(current.load, outcome));
    return outcome.failure ? afterFailure(loaded, webhook, outcome) : afterSuccess(loaded, call.clock.now());
  };
  // A healthy publish makes no further round trip.
  if (isFirst && !outcome.failure && judge(used) === used) return used;
  return noteAnswer(call, used, async (current) => {
    const judged = judge(current);
    const now = call.clock.now();
    if (!outcome.failure || isOurFault(outcome) || !deservesWarning(judged, webhook, now)) return judged;
    const checked = await withUnrecordedSuccess(call, judged, webhook);
    return checked === judged ? warn(judged, now) : checked;
  });
}

async function afterPing(
  call: EndpointContext,
  current: Subscription,
  outcome: Outcome,
): Promise<Subscription> {
  if (outcome.failure) {
    const paused = withLoad(current, withPause(current.load, outcome));
    return isOurFault(outcome) ? withLastError(paused, outcome.failure) : afterFailedPing(paused, outcome);
  }
  const inDoubt =
    current.status !== "PENDING" && (current.health.outage ?? current.health.refusal) !== undefined;
  const open = inDoubt
    ? await take(scanEndpoint(call.table, current, { groups: ["waiting", "held"], expect: 1 }), 1)
    : [];
  return afterPassedPing(current, open.length > 0, call.clock.now());
}

/** A ping that a person asked for. If it calls for a probe, the runner makes it at once. */
export function noteTestPing(call: EndpointContext, used: Subscription, outcome: Outcome): Noted {
  return noteAnswer(call, used, async (current) => {
    const after = await afterPing(call, current, outcome);
    return after.health.probe ? wakeRunnerSoon(after, call.clock.now()) : after;
  });
}

/** An automatic check, with the outcome of its ping if it had one. */
export function noteCheck(call: EndpointContext, used: Subscription, ping: Outcome | undefined): Noted {
  return noteAnswer(call, used, async (current) => {
    const pinged = ping ? await afterPing(call, current, ping) : current;
    const now = call.clock.now();
    return afterCheck(pinged, ping?.startedAt ?? now, now);
  });
}

/** Tells the platform, and turns a silent endpoint to ERROR. */
export async function noteDeadLetter(call: EndpointContext, webhook: Webhook): Promise<void> {
  const { state } = webhook;
  if (state.kind !== "failed") return;
  await changeHealth(
    call,
    { tenantId: webhook.tenantId, key: webhook.subscriptionKey },
    async (subscription) => {
      const checked = deservesError(subscription, webhook)
        ? await withUnrecordedSuccess(call, subscription, webhook)
        : subscription;
      const now = call.clock.now();
      const judged = deservesError(checked, webhook) ? setStatus(checked, "ERROR", now) : checked;
      return announceDeadLetter(judged, webhook, state.reason, now);
    },
  );
}
