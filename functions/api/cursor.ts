import * as z from "zod";
import { MAX_PAGE_SIZE } from "../history/search.ts";
import { webhookIdOf, webhookKeyOf } from "../model/ids.ts";
import { WEBHOOK_STATUSES } from "../model/webhook.ts";
import { invalid } from "../requests/errors.ts";
import { eventType, subscriptionKey } from "../requests/fields.ts";

/** A cursor carries its list's filters and shape, so that it goes on by itself. */
const listSchema = z.object({
  status: z.enum(WEBHOOK_STATUSES).optional(),
  outstanding: z.boolean().optional(),
  event_type: eventType.optional(),
  subscription_key: subscriptionKey.optional(),
  created_after: z.int().optional(),
  created_before: z.int().optional(),
  page_size: z.int().min(1).max(MAX_PAGE_SIZE).optional(),
  include_data: z.boolean().optional(),
});

export type ListQuery = z.infer<typeof listSchema>;

const FILTERS = [
  "status",
  "outstanding",
  "event_type",
  "subscription_key",
  "created_after",
  "created_before",
] as const;

export function encodeCursor(query: ListQuery, lastId: string): string {
  return Buffer.from(JSON.stringify([webhookKeyOf(lastId), query])).toString("base64url");
}

function decode(cursor: string): { beforeId: string; query: ListQuery } | undefined {
  try {
    const [key, query] = z
      .tuple([z.string(), listSchema])
      .parse(JSON.parse(Buffer.from(cursor, "base64url").toString()));
    const beforeId = webhookIdOf(key);
    return beforeId ? { beforeId, query } : undefined;
  } catch {
    return undefined;
  }
}

/** Filters may be repeated beside a cursor, but not changed. */
export function resumeList(cursor: string, given: ListQuery): { beforeId: string; query: ListQuery } {
  const decoded = decode(cursor);
  if (!decoded) throw invalid("cursor", "is not a cursor that we gave");
  const changed = FILTERS.find((name) => given[name] !== undefined && given[name] !== decoded.query[name]);
  if (changed) throw invalid(changed, "differs from the list that this cursor continues");
  return { beforeId: decoded.beforeId, query: { ...decoded.query, ...given } };
}
