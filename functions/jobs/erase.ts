import type { DispatchContext } from "../dispatch/context.ts";
import { advance, type Job } from "../model/job.ts";
import { eraseSome } from "../store/erasure.ts";
import { removeTenant, removeTombstone } from "../store/tenants.ts";

/** Each step starts from the top, since what it deleted is gone. The cursor is only a flag for "more to do". */
export async function eraseStep(call: DispatchContext, job: Job): Promise<Job> {
  if (job.cursor === undefined) await removeTenant(call.table, job.tenantKey, job.tenantId);
  const erased = await eraseSome(call.table, job.tenantId, job.key);
  const next = advance(job, erased > 0 ? "more" : undefined, call.clock.now());
  if (next.dueAt === undefined) await removeTombstone(call.table, job.tenantKey, job.tenantId);
  return next;
}
