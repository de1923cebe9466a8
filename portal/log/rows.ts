import { type Answer, get, listWebhooks, orMissing, UUID, type Webhook } from "../api.ts";
import type { Filters } from "./filters.ts";

export interface Position {
  page: number;
  cursor?: string;
}

export interface Rows {
  webhooks: Webhook[];
  total?: number | null;
  nextCursor?: string | null;
  /** The id that was asked for exists. */
  idFound?: boolean;
}

/** `id` is an event's id or a webhook's key: a receiver's log may have either. */
async function findById(id: string): Promise<Webhook[] | undefined> {
  // Anything else is no event's id, and could lead to another route.
  if (!/^[\w:-]+$/.test(id)) return undefined;
  const event = await orMissing(get<Answer<"Event">>(`/v1/events/${id}`));
  if (event || !UUID.test(id)) return event?.webhooks.reverse();
  const webhook = await orMissing(get<Webhook>(`/v1/webhooks/${id}`));
  return webhook && [webhook];
}

export async function loadRows(
  { event_id, ...filters }: Filters,
  { page, cursor }: Position,
  subscription_key?: string,
): Promise<Rows> {
  if (event_id) {
    const found = await findById(event_id);
    const here = found?.filter((one) => one.subscription_key === (subscription_key ?? one.subscription_key));
    return { webhooks: here ?? [], idFound: !!found };
  }
  const query = { ...filters, subscription_key, page_size: "50" };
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
