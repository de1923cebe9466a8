import { together } from "../async/together.ts";
import { countsBySubscription, openOf, totalOf, type WebhookFilter } from "../model/tally.ts";
import { isExpired, statusOf, type Webhook } from "../model/webhook.ts";
import { take } from "../store/streams.ts";
import { FAILED_GROUPS, OPEN_GROUPS, scanUnsent, type UnsentGroup } from "../store/unsent.ts";
import { readWebhook, scanWebhooks } from "../store/webhooks.ts";
import type { HistoryContext } from "./context.ts";
import { coverWithTallies, type Span } from "./spans.ts";

export interface Search {
  tenantId: string;
  filter: WebhookFilter;
  /** About how many the caller will read. */
  expect: number;
}

const GROUPS_OF: Record<string, readonly UnsentGroup[] | undefined> = {
  failed: FAILED_GROUPS,
  pending_shipment: ["waiting"],
  on_queue: OPEN_GROUPS,
};

/** Below one match in this many rows, it pays to ask smaller tallies where the matches are. */
const SPARSE = 50;

/** The most matches that each subscription can have in a span. One that was open may have any status by now. */
function possibleMatches({ tally }: Span, filter: WebhookFilter): Map<string, number> {
  const possible = new Map<string, number>();
  for (const [subscriptionKey, counts] of tally ? countsBySubscription(tally, filter) : []) {
    const { status } = filter;
    const final = status === "sent" || status === "failed" ? counts[status] : 0;
    const most = status ? final + openOf(counts) : totalOf(counts);
    if (most > 0) possible.set(subscriptionKey, most);
  }
  return possible;
}

async function* fromIndex(
  call: HistoryContext,
  search: Search,
  span: Span,
  groups: readonly UnsentGroup[],
): AsyncGenerator<Webhook> {
  const { tenantId, filter, expect } = search;
  const subscriptionKeys = [...possibleMatches(span, filter).keys()];
  const candidates = scanUnsent(call.table, {
    tenantId,
    subscriptionKeys,
    groups,
    range: span,
    newestFirst: true,
    expect,
  });
  let lastId = "";
  async function* matchingIds(): AsyncGenerator<string> {
    for (let next = await candidates.next(); !next.done; next = await candidates.next()) {
      const { id, status, eventType } = next.value;
      if (id === lastId || status !== filter.status || eventType !== (filter.eventType ?? eventType))
        continue;
      lastId = id;
      yield id;
    }
  }
  for (let ids = await take(matchingIds(), expect); ids.length > 0; ids = await take(matchingIds(), expect)) {
    for (const webhook of await together(ids.map((id) => readWebhook(call.table, tenantId, id)))) {
      if (webhook && statusOf(webhook) === filter.status) yield webhook;
    }
  }
}

async function* inSpan(call: HistoryContext, search: Search, span: Span): AsyncGenerator<Webhook> {
  const { tenantId, filter } = search;
  const { tally } = span;
  const most = [...possibleMatches(span, filter).values()].reduce((sum, count) => sum + count, 0);
  if (tally && most === 0) return;
  const groups = GROUPS_OF[filter.status ?? ""];
  if (tally && !span.current && groups) return yield* fromIndex(call, search, span, groups);
  const rowsPerMatch = tally ? tally.rows / most : 1;
  if (tally && tally.level > 0 && rowsPerMatch > SPARSE) {
    return yield* findWebhooks(call, search, await coverWithTallies(call, tenantId, span, tally.level - 1));
  }
  const range = { from: span.from, to: span.to };
  yield* scanWebhooks(call.table, {
    tenantId,
    range,
    filter,
    newestFirst: true,
    expect: search.expect * rowsPerMatch,
  });
}

/** The matching webhooks in `spans`, newest first. Tallies say which stretches can be passed over. */
export async function* findWebhooks(
  call: HistoryContext,
  search: Search,
  spans: Span[],
): AsyncGenerator<Webhook> {
  for (const span of spans.toReversed()) {
    for await (const webhook of inSpan(call, search, span))
      if (!isExpired(webhook, call.clock.now())) yield webhook;
  }
}
