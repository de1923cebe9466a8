import { together } from "../async/together.ts";
import type { DispatchContext } from "../dispatch/context.ts";
import { webhooksOfEvent } from "../events/siblings.ts";
import { withPayload } from "../model/event.ts";
import { newWebhookId } from "../model/ids.ts";
import { advance, finish, type Job, jobKeyOf, STEP_SIZE } from "../model/job.ts";
import { cancellationOf } from "../model/outstanding.ts";
import { toRecover } from "../model/recovery.ts";
import type { Subscription } from "../model/subscription.ts";
import { markReplayed, replay } from "../publish/replay.ts";
import { readEvent } from "../store/events.ts";
import { noteJobResult } from "../store/job-results.ts";
import { readPlanned, readWebhook } from "../store/webhooks.ts";
import { nextCandidates } from "./candidates.ts";

/** Chooses the replay for a dead letter, and returns the work of making it. */
async function planRecovery(
  call: DispatchContext,
  job: Job,
  subscription: Subscription,
  id: string,
): Promise<(() => Promise<void>) | undefined> {
  const { table, clock } = call;
  const found = await readWebhook(table, job.tenantId, id);
  if (found?.state.kind !== "failed" || found.ping) return;
  const event = withPayload(await readEvent(table, job.tenantId, found.eventId));
  if (!event) return;
  const siblings = await webhooksOfEvent(call, event, subscription.key);
  const last = toRecover(job, id, siblings);
  if (!last || cancellationOf(event, last)) return;

  const dead = await markReplayed(call, last, { replayId: newWebhookId(clock.now()), recoveredBy: job.key });
  if (!dead?.replayId) return;
  // Whoever chose the id may have crashed before making the replay.
  const { webhook: made } = await readPlanned(table, job.tenantId, dead.replayId);
  const planned = {
    id: dead.replayId,
    subscription,
    replayOf: dead.id,
    sameBodyAs: job.currentBody ? undefined : dead,
    siblings: siblings.map((sibling) => (sibling === last ? dead : sibling)),
    job: jobKeyOf(dead.recoveredBy ?? job.key),
    overrides: dead.overrides,
  };
  return async () => {
    const [webhook] = made ? [made] : await replay(call, event, [planned], "deferred");
    if (webhook) await noteJobResult(table, webhook, clock.now());
  };
}

/** Queues replays of the next few of a subscription's dead letters. Its runner sends them. */
export async function recoverStep(
  call: DispatchContext,
  job: Job,
  subscription: Subscription | undefined,
): Promise<Job> {
  if (!subscription) return finish(job, call.clock.now());
  const { ids, cursor } = await nextCandidates(call, job, ["failed"], STEP_SIZE);
  const recoveries = await together(ids.map((id) => planRecovery(call, job, subscription, id)));
  // They start in the order of their events, which those of one ordering key then keep.
  await together(recoveries.map((recover) => recover?.()));
  return advance(job, cursor, call.clock.now());
}
