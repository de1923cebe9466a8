import { together } from "../async/together.ts";
import type { DispatchContext } from "../dispatch/context.ts";
import { wakeWebhook } from "../dispatch/wake-webhook.ts";
import { advance, finish, type Job, pace } from "../model/job.ts";
import type { Subscription } from "../model/subscription.ts";
import { nextCandidates } from "./candidates.ts";

/** Sends the next few of a subscription's held webhooks. */
export async function releaseStep(
  call: DispatchContext,
  job: Job,
  subscription: Subscription | undefined,
): Promise<Job> {
  if (subscription?.status !== "ACTIVE" || subscription.releaseKey !== job.key)
    return finish(job, call.clock.now());
  const { ids, cursor } = await nextCandidates(call, job, ["held"], job.stepSize);
  const woken = await together(ids.map((id) => wakeWebhook(call, job.tenantId, id)));
  const now = call.clock.now();
  const step = woken.filter((webhook) => webhook !== undefined);
  return pace(advance(job, cursor, now), step, subscription.health.recoveredAt, now);
}
