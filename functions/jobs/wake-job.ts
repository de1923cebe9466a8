import { together } from "../async/together.ts";
import { TIMEOUT_SECONDS } from "../config/timeouts.ts";
import { wakeRunnerNow } from "../dispatch/announce.ts";
import type { DispatchContext } from "../dispatch/context.ts";
import { finish, type Job, type JobKind } from "../model/job.ts";
import type { Subscription } from "../model/subscription.ts";
import { SECOND_MS } from "../model/time.ts";
import { readJob, removeJob, saveJob } from "../store/jobs.ts";
import { readSubscription } from "../store/subscriptions.ts";
import { readOwner } from "../store/tenants.ts";
import { cancelStep } from "./cancel.ts";
import { closeStep } from "./close.ts";
import { eraseStep } from "./erase.ts";
import { pauseStep } from "./pause.ts";
import { recoverStep } from "./recover.ts";
import { armJob } from "./start.ts";

/** Longer than any step. A step is safe to repeat, so this only keeps two from running side by side. */
const STEP_LEASE_MS = (TIMEOUT_SECONDS.worker + 5) * SECOND_MS;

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
  cancel: cancelStep,
  pause: pauseStep,
};

/** Takes one bounded step and goes to the back of the queue, so that jobs take turns. */
export async function wakeJob(
  call: DispatchContext,
  tenantId: string,
  key: string,
  armedFor: number,
): Promise<void> {
  const { table } = call;
  const found = await readJob(table, tenantId, key);
  if (found?.dueAt === undefined) return;
  if (call.config.paused && found.kind === "recover") return;
  const startAt = Math.max(found.dueAt, found.leaseUntil ?? 0);
  if (startAt > call.clock.now()) {
    // Whoever moves the time arms another timer, so spare ones end here. The right one stands behind a step that may crash.
    if (armedFor === found.dueAt) await armJob(call, { ...found, dueAt: startAt });
    return;
  }
  const job = await saveJob(table, { ...found, leaseUntil: call.clock.now() + STEP_LEASE_MS });
  if (!job) return;

  const erasing = job.kind === "erase";
  const [tenant, subscription] = erasing
    ? []
    : await together([
        readOwner(table, job),
        job.subscriptionKey ? readSubscription(table, tenantId, job.subscriptionKey) : undefined,
      ]);
  if (!erasing && !tenant) return removeJob(table, job);
  const next = await STEPS[job.kind](call, job, subscription);
  if (erasing && next.dueAt === undefined) return removeJob(table, job);
  if (await saveJob(table, { ...next, leaseUntil: undefined })) await armJob(call, next);
}
