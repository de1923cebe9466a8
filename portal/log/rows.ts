import { listWebhooks, type Webhook } from "../api.ts";
import { gapForRows, SLOW_MS } from "../hooks.ts";
import type { Filters } from "./filters.ts";
import { search } from "./search.ts";

export interface Position {
  page: number;
  cursor?: string;
}

export interface Rows {
  webhooks: Webhook[];
  total?: number | null;
  /** When the total is next to be counted. */
  recountAt?: number;
  nextCursor?: string | null;
  /** What was searched for exists. */
  idFound?: boolean;
}

const PAGE_SIZE = 50;

/** The rows are loaded every few seconds. Their total costs far more to read, so that of `before` serves for a while. */
export async function loadRows(
  { event_id, status, ...filters }: Filters,
  { page, cursor }: Position,
  subscription_key?: string,
  before?: Rows,
): Promise<Rows> {
  if (event_id) {
    const { webhooks, exists, nextCursor } = await search(event_id, cursor);
    const here = webhooks.filter(
      (one) => one.subscription_key === (subscription_key ?? one.subscription_key),
    );
    return { webhooks: here, idFound: exists, nextCursor };
  }
  const state = status === "outstanding" ? { outstanding: "true" } : { status };
  const query = { ...filters, ...state, subscription_key, page_size: String(PAGE_SIZE) };
  const counts = (before?.recountAt ?? 0) <= Date.now();
  const [{ data, pagination }, counted] = await Promise.all([
    listWebhooks({
      ...query,
      ...(cursor ? { cursor } : { page: String(page), include_totals: String(counts) }),
    }),
    // A page that follows a cursor comes without totals.
    counts && cursor ? listWebhooks({ ...query, page_size: "1" }) : undefined,
  ]);
  const rows = { webhooks: data, nextCursor: pagination.next_cursor };
  if (page === 1 && !rows.nextCursor) return { ...rows, total: data.length };
  if (!counts) return { ...before, ...rows };
  const total = (counted?.pagination ?? pagination).total_rows;
  // The total of what is outstanding takes reading it all. Any is missing if there was too much to read.
  const rowsRead = total === null ? Number.POSITIVE_INFINITY : status === "outstanding" ? total : 0;
  return { ...rows, total, recountAt: Date.now() + gapForRows(rowsRead, SLOW_MS) };
}
