import { listWebhooks, type Webhook } from "../api.ts";
import type { Filters } from "./filters.ts";
import { search } from "./search.ts";

export interface Position {
  page: number;
  cursor?: string;
}

export interface Rows {
  webhooks: Webhook[];
  total?: number | null;
  nextCursor?: string | null;
  /** What was searched for exists. */
  idFound?: boolean;
}

export async function loadRows(
  { event_id, status, ...filters }: Filters,
  { page, cursor }: Position,
  subscription_key?: string,
): Promise<Rows> {
  if (event_id) {
    const { webhooks, exists, nextCursor } = await search(event_id, cursor);
    const here = webhooks.filter(
      (one) => one.subscription_key === (subscription_key ?? one.subscription_key),
    );
    return { webhooks: here, idFound: exists, nextCursor };
  }
  const state = status === "outstanding" ? { outstanding: "true" } : { status };
  const query = { ...filters, ...state, subscription_key, page_size: "50" };
  const [{ data, pagination }, counted] = await Promise.all([
    listWebhooks({ ...query, ...(cursor ? { cursor } : { page: String(page) }) }),
    // A page that follows a cursor comes without totals.
    cursor ? listWebhooks({ ...query, page_size: "1" }) : undefined,
  ]);
  return {
    webhooks: data,
    total: (counted?.pagination ?? pagination).total_rows,
    nextCursor: pagination.next_cursor,
  };
}
