import { randomUUID } from "node:crypto";
import type { DispatchContext } from "../dispatch/context.ts";
import { copyPause } from "../jobs/pause.ts";
import { startJob } from "../jobs/start.ts";
import { nextPause } from "../model/pause.ts";
import type { Tenant } from "../model/tenant.ts";
import { changeTenant } from "../store/tenants.ts";

/** Holds all of a tenant's webhooks until a time. One in the past ends the pause. Undefined if the tenant is gone. */
export async function pauseTenant(
  call: DispatchContext,
  tenant: Tenant,
  until: number,
): Promise<Tenant | undefined> {
  await startJob(call, { tenant, kind: "pause", key: `pause_${randomUUID()}` });
  const paused = await changeTenant(call.table, tenant, (current) => ({
    ...current,
    pause: nextPause(current.pause, until),
  }));
  if (paused) await copyPause(call, paused);
  return paused;
}
