import { type Query, withQuery } from "../router.ts";
import { tenantHref } from "../session.ts";

/** One of the pages that are about no tenant in particular. */
export const platformHref = (path: string, query: Query = {}): string =>
  tenantHref(undefined, withQuery(`#${path}`, query));

export const eventHash = (id: string): string => withQuery("#/event", { id });
