import type { DispatchContext } from "../dispatch/context.ts";
import { advance, type Job } from "../model/job.ts";
import { eraseSome } from "../store/erasure.ts";
import { removeTenant, removeTombstone } from "../store/tenants.ts";

/** What has been deleted is not found again, so the cursor only says that there may be more. */
export async function eraseStep(call: DispatchContext, job: Job): Promise<Job> {
  if (job.cursor === undefined) await removeTenant(call.table, job.tenantKey, job.space);
  const erased = await eraseSome(call.table, job.space, job.key);
  const next = advance(job, erased > 0 ? "more" : undefined, call.clock.now());
  if (next.dueAt === undefined) await removeTombstone(call.table, job.tenantKey, job.space);
  return next;
}
