import { batcher } from "../async/batcher.ts";
import { perInvocation } from "../async/per-invocation.ts";
import { together } from "../async/together.ts";
import { nextCheckAt } from "../model/checks.ts";
import { holdsQueue } from "../model/flow.ts";
import { type Announcement, type Arrival, expect, type Runner } from "../model/runner.ts";
import type { Subscription, SubscriptionRef } from "../model/subscription.ts";
import { earliest, NEVER, SECOND_MS } from "../model/time.ts";
import { idleStateOf, isBlocked, isQueuedSinceCreation, type Webhook } from "../model/webhook.ts";
import { changeRunner } from "../store/runners.ts";
import { belongsToRunner } from "../store/webhook-items.ts";
import { saveWebhook } from "../store/webhooks.ts";
import { bestEffort } from "../telemetry/telemetry.ts";
import type { DispatchContext } from "./context.ts";

/** A paused deployment arms none. Its runners stay overdue, and the first sweep after the pause finds them. */
export async function armRunner(
  call: DispatchContext,
  { tenantId, key }: SubscriptionRef,
  at: number,
): Promise<void> {
  if (!call.config.paused) await call.timers.arm({ kind: "runner", tenantId, key }, at);
}

export function checkAtOf(
  call: Pick<DispatchContext, "config">,
  subscription: Subscription,
): number | undefined {
  return nextCheckAt(subscription, call.config.maxPingGapSeconds * SECOND_MS);
}

interface News extends Announcement {
  /** The arrivals are new, and on hold. A runner that is due at all will stay so, and the hold's end wakes it. */
  held?: boolean;
}

function tell(runner: Runner, batch: News[], now: number): Runner {
  const needed = batch.filter(({ held }) => !held || runner.dueAt === undefined);
  const checkAt = earliest(...batch.map((news) => news.checkAt));
  const announcement = {
    arrivals: needed.flatMap(({ arrivals }) => arrivals),
    unnamed: needed.some(({ unnamed }) => unnamed),
    checkAt: checkAt === NEVER ? undefined : checkAt,
  };
  return expect(runner, announcement, now);
}

type Owner = SubscriptionRef & { tenantKey: string };

const newsQueue = perInvocation<(news: News) => Promise<number | undefined>>();

/** Webhooks that arrive together share a read and a write. One caller is told the time to arm a timer for, if any. */
function tellRunner(call: DispatchContext, owner: Owner, news: News): Promise<number | undefined> {
  const tellAll = async (batch: News[]): Promise<(number | undefined)[]> => {
    const { before, after } = await changeRunner(call.table, owner, (runner) =>
      tell(runner, batch, call.clock.now()),
    );
    const needsTimer = after.dueAt !== before.dueAt || after.rearmedAt !== before.rearmedAt;
    return batch.map((_, index) => (needsTimer && index === 0 ? after.dueAt : undefined));
  };
  return newsQueue(call, owner.key, () => batcher(tellAll, { serial: true }))(news);
}

/** The timer goes out beside `write`, so that the runner seldom wakes before there is anything to find. */
async function announce<T>(
  call: DispatchContext,
  owner: Owner,
  news: News,
  write: () => Promise<T>,
): Promise<T> {
  const armAt = await tellRunner(call, owner, news);
  const arming =
    armAt === undefined ? undefined : bestEffort(call, "arm timer", armRunner(call, owner, armAt));
  return (await together([write(), arming]))[0];
}

/** Has the runner read the subscription and its indexes afresh, now. */
export function wakeRunnerNow(call: DispatchContext, owner: Owner): Promise<void> {
  return announce(call, owner, { arrivals: [], unnamed: true }, async () => undefined);
}

/** When a waiting webhook next needs its runner. */
function arrivalOf(webhook: Webhook, now: number): Arrival | undefined {
  const idle = belongsToRunner(webhook) && !isBlocked(webhook) ? idleStateOf(webhook) : undefined;
  return idle && { id: webhook.id, dueAt: idle.kind === "retrying" ? idle.retryAt : now };
}

/**
 * Stores a webhook's next state, having first told the runner of any work that this leaves for it: the webhook
 * itself if it is to wait, and a check if the endpoint is failing. Undefined if someone else wrote first.
 */
export function announceAndSave(
  call: DispatchContext,
  subscription: Subscription,
  webhook: Webhook,
): Promise<Webhook | undefined> {
  const save = (): Promise<Webhook | undefined> => saveWebhook(call.table, webhook, call.clock.now());
  // A resend's lease is announced too: it may be the write that takes a webhook of format 1 out of the sweep's sight.
  const isFirstAttempt = webhook.state.kind === "sending" && !belongsToRunner(webhook);
  if (isFirstAttempt || webhook.state.kind === "sent") return save();
  const arrival = arrivalOf(webhook, Math.max(call.clock.now(), subscription.load.pausedUntil ?? 0));
  const checkAt = checkAtOf(call, subscription);
  if (!arrival && checkAt === undefined) return save();
  const news = {
    arrivals: arrival ? [arrival] : [],
    checkAt,
    held: isQueuedSinceCreation(webhook) && holdsQueue(subscription),
  };
  return announce(call, subscription, news, save);
}
