import { ALL_IDS, type IdRange, idFloor, intersect } from "../model/ids.ts";
import { admitsType, type CountFilter } from "../model/tally.ts";
import { MINUTE_MS } from "../model/time.ts";
import { isExpired } from "../model/webhook.ts";
import { listSubscriptionKeys } from "../store/subscriptions.ts";
import { ALL_GROUPS, FAILED_GROUPS, OPEN_GROUPS, scanUnsent, type Unsent } from "../store/unsent.ts";
import type { HistoryContext } from "./context.ts";
import { coverWithTallies, type Span } from "./spans.ts";

export const MAX_PAGE_SIZE = 100;

/** The `expect` of a reader that goes on to the end. */
export const EXPECT_ALL = 4000;

export interface Search {
  tenantId: string;
  filter: CountFilter;
}

export interface SearchSpan extends Span {
  /** It has not been counted, but the state index has all its matches, under these subscriptions. */
  inIndex?: string[];
}

/** A busy tenant's tallies trail by under three minutes. */
const RECENT_MS = 10 * MINUTE_MS;

const GROUPS_OF = {
  failed: FAILED_GROUPS,
  pending_shipment: ["waiting"],
  on_queue: OPEN_GROUPS,
  sent: ALL_GROUPS,
} as const;

/**
 * Covers a range with tallies. However many recent rows there are, none is read for the two statuses that are always
 * in the state index. A first attempt is `on_queue` and is not.
 */
export async function spansFor(call: HistoryContext, search: Search, range: IdRange): Promise<SearchSpan[]> {
  const { tenantId, filter } = search;
  const spans = await coverWithTallies(call, tenantId, range);
  const [last, since] = [spans.at(-1), call.clock.now() - RECENT_MS];
  if (!last || last.tally || (filter.status !== "failed" && filter.status !== "pending_shipment"))
    return spans;
  const recent = intersect(last, { ...ALL_IDS, from: idFloor(since) });
  if (recent.from >= recent.to) return spans;
  const inIndex = filter.subscriptionKey
    ? [filter.subscriptionKey]
    : // A publish that was under way can make a webhook for one that has just been deleted.
      await listSubscriptionKeys(call.table, tenantId, since - RECENT_MS);
  const older = last.from < recent.from ? [{ from: last.from, to: recent.from }] : [];
  return [...spans.slice(0, -1), ...older, { ...recent, inIndex }];
}

/** The index's rows of the search's type and status, newest first. For `sent`, those of every other status. */
export async function* unsentIn(
  call: HistoryContext,
  { tenantId, filter, expect = EXPECT_ALL }: Search & { expect?: number },
  range: IdRange,
  subscriptionKeys: string[],
): AsyncGenerator<Unsent> {
  const { status = "sent" } = filter;
  const scan = { tenantId, subscriptionKeys, groups: GROUPS_OF[status], range, newestFirst: true, expect };
  for await (const row of scanUnsent(call.table, scan)) {
    const matches = (status === "sent" || row.status === status) && admitsType(filter, row.eventType);
    if (matches && !isExpired(row, call.clock.now())) yield row;
  }
}
