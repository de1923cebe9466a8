import { together } from "../async/together.ts";
import type { DispatchContext } from "../dispatch/context.ts";
import { newWebhookId } from "../model/ids.ts";
import { advance, finish, type Job, STEP_SIZE } from "../model/job.ts";
import { passOf, toRecover } from "../model/recovery.ts";
import type { Subscription } from "../model/subscription.ts";
import type { Webhook } from "../model/webhook.ts";
import { markReplayed, replay, webhooksOfEvent } from "../publish/replay.ts";
import { readEvent } from "../store/events.ts";
import { readPlanned, readWebhook } from "../store/webhooks.ts";
import { nextCandidates } from "./candidates.ts";

/** Returns the replay if it is the doing of this pass of this job. */
async function recoverOne(
  call: DispatchContext,
  job: Job,
  subscription: Subscription,
  id: string,
): Promise<Webhook | undefined> {
  const { tenantId } = job;
  const found = await readWebhook(call.table, tenantId, id);
  if (found?.state.kind !== "failed" || found.ping) return undefined;
  const event = await readEvent(call.table, tenantId, found.eventId);
  if (!event) return undefined;
  const plan = event.plan.filter(([key]) => key === subscription.key);
  const all = await webhooksOfEvent(call, { ...event, plan });
  const last = toRecover(
    job,
    id,
    all.filter(({ subscriptionKey }) => subscriptionKey === subscription.key),
  );
  if (!last) return undefined;

  const recoveredBy = passOf(job);
  const dead = await markReplayed(call, last, { replayId: newWebhookId(call.clock.now()), recoveredBy });
  if (!dead?.replayId) return undefined;
  // Whoever chose the id may have crashed before making the replay.
  const { webhook: made } = await readPlanned(call.table, tenantId, dead.replayId);
  const [webhook] = made
    ? [made]
    : await replay(call, event, [{ id: dead.replayId, subscription, replayOf: dead.id }], "deferred");
  return dead.recoveredBy === recoveredBy ? webhook : undefined;
}

/** Queues replays of the next few of a subscription's dead letters. Its runner sends them. */
export async function recoverStep(
  call: DispatchContext,
  job: Job,
  subscription: Subscription | undefined,
): Promise<Job> {
  if (!subscription) return finish(job, call.clock.now());
  const { ids, cursor } = await nextCandidates(call, job, ["failed"], STEP_SIZE);
  const results = await together(ids.map((id) => recoverOne(call, job, subscription, id)));
  const replayed = job.replayed + results.filter((webhook) => webhook !== undefined).length;
  return advance({ ...job, replayed }, cursor, call.clock.now());
}
