import type { DispatchContext } from "../dispatch/context.ts";
import type { Notice } from "../model/subscription.ts";
import { PLATFORM_TENANT } from "../model/tenant.ts";
import { publish } from "../publish/publish.ts";
import { readTenant } from "../store/tenants.ts";

/** Its id is the event's, so doing this twice sends it once. */
export async function publishNotice(call: DispatchContext, { id, type, at, data }: Notice): Promise<void> {
  const platform = await readTenant(call.table, PLATFORM_TENANT);
  if (platform)
    await publish(call, platform, { id, type, occurredAt: at, data: Buffer.from(data) }, "deferred");
}
