import { breachesOf, readEnforcementAhead } from "../catalogue/enforcement.ts";
import type { DispatchContext } from "../dispatch/context.ts";
import type { Urgency } from "../dispatch/dispatch.ts";
import type { Tenant } from "../model/tenant.ts";
import { inOrder, type Place } from "../publish/in-order.ts";
import { type Publication, type Published, publish } from "../publish/publish.ts";
import { readAudienceAhead } from "../publish/read-ahead.ts";
import { ApiError, refusal } from "./errors.ts";
import { findEvent, requireTenant } from "./lookups.ts";
import type { Addressed } from "./publication.ts";

/** An event's tenant, read in one request with whatever else `accept` needs first. */
export function requireAddressee(
  call: DispatchContext,
  { tenantKey, publication }: Addressed,
): Promise<Tenant> {
  const tenant = requireTenant(call, tenantKey);
  readEnforcementAhead(call, publication.type);
  readAudienceAhead(call, tenantKey, publication);
  return tenant;
}

/** An id that is taken is a repeat or a conflict, whatever the schema says now: its webhooks may be still to make. */
async function refusalOf(
  call: DispatchContext,
  tenant: Tenant,
  publication: Publication,
): Promise<ApiError | undefined> {
  const breaches = await breachesOf(call, publication);
  if (breaches.length === 0) return undefined;
  if (publication.id !== undefined && (await findEvent(call, tenant, publication.id))) return undefined;
  return refusal(
    "invalid",
    breaches.map(({ path, message }) => ({ field: ["event_data", ...path].join("."), message })),
  );
}

/**
 * Publishes on a publisher's behalf, over HTTP or from the ingest queue. The event takes its place in its key's order
 * at once, before anything is read for it: reads are answered in any order. A conflict is the publisher's error.
 */
export async function accept(
  call: DispatchContext,
  addressed: Addressed,
  urgency: Urgency,
  { tenant: known, after }: { tenant?: Tenant; after?: Promise<unknown> } = {},
): Promise<Exclude<Published, { result: "conflict" }>> {
  const { tenantKey, publication } = addressed;
  const work = async (place: Place): Promise<Published | ApiError> => {
    const tenant = known ?? (await requireAddressee(call, addressed));
    // A refusal is returned, since whatever is thrown here fails the key's later events too.
    return (await refusalOf(call, tenant, publication)) ?? publish(call, tenant, publication, urgency, place);
  };
  const published = await inOrder(call, tenantKey, publication.orderingKey, work, after);
  if (published instanceof ApiError) throw published;
  if (published.result === "conflict") throw new ApiError("eventConflict");
  return published;
}
