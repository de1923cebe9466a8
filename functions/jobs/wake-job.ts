import { together } from "../async/together.ts";
import { wakeRunnerNow } from "../dispatch/announce.ts";
import type { DispatchContext } from "../dispatch/context.ts";
import { finish, type Job, type JobKind } from "../model/job.ts";
import type { Subscription } from "../model/subscription.ts";
import { MINUTE_MS } from "../model/time.ts";
import { readJob, removeJob, saveJob } from "../store/jobs.ts";
import { readSubscription } from "../store/subscriptions.ts";
import { readOwner } from "../store/tenants.ts";
import { closeStep } from "./close.ts";
import { eraseStep } from "./erase.ts";
import { recoverStep } from "./recover.ts";
import { armJob } from "./start.ts";

/** Longer than any step. A step is safe to repeat, so this only keeps two from running side by side. */
const STEP_LEASE_MS = MINUTE_MS;

/** Format 1 sent held webhooks with a job. One that was under way leaves the rest to the endpoint's runner. */
async function releaseStep(
  call: DispatchContext,
  job: Job,
  subscription: Subscription | undefined,
): Promise<Job> {
  if (subscription) await wakeRunnerNow(call, subscription);
  return finish(job, call.clock.now());
}

const STEPS: Record<
  JobKind,
  (call: DispatchContext, job: Job, subscription: Subscription | undefined) => Promise<Job>
> = {
  release: releaseStep,
  recover: recoverStep,
  close: closeStep,
  erase: eraseStep,
};

/** Takes one bounded step and goes to the back of the queue, so that jobs take turns. */
export async function wakeJob(call: DispatchContext, tenantId: string, key: string): Promise<void> {
  const { table } = call;
  const found = await readJob(table, tenantId, key);
  if (found?.dueAt === undefined) return;
  if (call.config.paused && found.kind === "recover") return;
  if (found.dueAt > call.clock.now()) return armJob(call, found);
  const job = await saveJob(table, { ...found, dueAt: call.clock.now() + STEP_LEASE_MS });
  if (!job) return;

  const erasing = job.kind === "erase";
  const [tenant, subscription] = erasing
    ? []
    : await together([readOwner(table, job), readSubscription(table, tenantId, job.subscriptionKey)]);
  if (!erasing && !tenant) return removeJob(table, job);
  const next = await STEPS[job.kind](call, job, subscription);
  if (erasing && next.dueAt === undefined) return removeJob(table, job);
  if (await saveJob(table, next)) await armJob(call, next);
}
