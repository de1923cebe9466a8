import { together } from "../async/together.ts";
import type { DispatchContext } from "../dispatch/context.ts";
import { changeSubscription } from "../endpoints/change.ts";
import { advance, type Job } from "../model/job.ts";
import { withTenantPause } from "../model/pause.ts";
import type { Tenant } from "../model/tenant.ts";
import { readOwner } from "../store/tenants.ts";

/** Gives each of a tenant's subscriptions its copy of the pause, or of the pause's end. */
export async function copyPause(
  call: DispatchContext,
  { id: tenantId, rules, pause }: Tenant,
): Promise<void> {
  await together(
    rules.map(({ subscriptionKey: key }) =>
      changeSubscription(call, { tenantId, key }, (current) =>
        current.deleted ? current : withTenantPause(current, pause, call.clock.now()),
      ),
    ),
  );
}

/** Stands behind a request that crashed half way, and reaches a subscription that was being created meanwhile. */
export async function pauseStep(call: DispatchContext, job: Job): Promise<Job> {
  const tenant = await readOwner(call.table, job);
  if (tenant) await copyPause(call, tenant);
  return advance(job, undefined, call.clock.now());
}
