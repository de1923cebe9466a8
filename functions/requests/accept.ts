import type { DispatchContext } from "../dispatch/context.ts";
import type { Urgency } from "../dispatch/dispatch.ts";
import type { Tenant } from "../model/tenant.ts";
import { type Publication, type Published, publish } from "../publish/publish.ts";
import { ApiError } from "./errors.ts";

/** Publishes on a publisher's behalf, over HTTP or from the ingest queue. A conflict is the publisher's error. */
export async function accept(
  call: DispatchContext,
  tenant: Tenant,
  publication: Publication,
  urgency: Urgency,
): Promise<Exclude<Published, { result: "conflict" }>> {
  const published = await publish(call, tenant, publication, urgency);
  if (published.result === "conflict") throw new ApiError("eventConflict");
  return published;
}
