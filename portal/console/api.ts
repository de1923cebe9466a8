import { type Answer, request } from "../api.ts";
import { withQuery } from "../router.ts";

export type Tenant = Answer<"Tenant">;
export type FoundEvent = Answer<"EventList">["data"][number];

export const PAGE_SIZE = "25";

// A path cannot carry every key and id, so a `-` holds their place and they go in the query.

export const tenantPath = (tenant_key: string, rest = ""): string =>
  withQuery(`/v1/tenants/-${rest}`, { tenant_key });

export const eventPath = (tenant_key: string, event_id: string, rest = ""): string =>
  withQuery(`/v1/events/-${rest}`, { tenant_key, event_id });

export const readTenant = (key: string): Promise<Tenant> => request("GET", tenantPath(key));
