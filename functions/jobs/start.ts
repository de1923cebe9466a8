import type { DispatchContext } from "../dispatch/context.ts";
import type { Cancellation } from "../model/cancellation.ts";
import { ALL_IDS, type IdRange } from "../model/ids.ts";
import type { Job, JobKind } from "../model/job.ts";
import type { Tenant } from "../model/tenant.ts";
import { saveJob } from "../store/jobs.ts";
import { bestEffort } from "../telemetry/telemetry.ts";

export async function armJob(call: DispatchContext, { tenantId, key, dueAt }: Job): Promise<void> {
  if (dueAt !== undefined) await call.timers.arm({ kind: "job", tenantId, key }, dueAt);
}

interface NewJob {
  tenant: Pick<Tenant, "id" | "key">;
  kind: JobKind;
  key: string;
  subscriptionKey?: string;
  range?: IdRange;
  cancellation?: Cancellation;
  currentBody?: boolean;
}

/** Does nothing if a job of this key exists. */
export async function startJob(
  call: DispatchContext,
  { tenant, range = ALL_IDS, ...job }: NewJob,
): Promise<void> {
  const now = call.clock.now();
  const draft: Job = {
    subscriptionKey: "",
    ...job,
    tenantId: tenant.id,
    tenantKey: tenant.key,
    range,
    createdAt: now,
    dueAt: now,
    pass: 0,
  };
  await saveJob(call.table, draft);
  await bestEffort(call, "arm timer", armJob(call, draft));
}
