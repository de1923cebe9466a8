import { together } from "../async/together.ts";
import { checked } from "../events/siblings.ts";
import type { IdRange } from "../model/ids.ts";
import { isOutstanding } from "../model/outstanding.ts";
import { isExpired, type Webhook } from "../model/webhook.ts";
import { take } from "../store/streams.ts";
import { OPEN_GROUPS, scanUnsent, type Unsent } from "../store/unsent.ts";
import { readWebhook } from "../store/webhooks.ts";
import type { HistoryContext } from "./context.ts";
import { checkTime, OutOfTime } from "./count.ts";
import type { Listing, Page } from "./list.ts";

// What is outstanding changes long after it has been tallied, so it is read from the state index each time.

const CHUNK_SIZE = 200;

interface Scope {
  tenantId: string;
  /** Of subscriptions that exist. */
  subscriptionKeys: string[];
  range: IdRange;
}

/** One row for each event that is outstanding for a subscription, newest first. Throws OutOfTime. */
export async function* scanOutstanding(
  call: HistoryContext,
  scope: Scope,
  expect: number,
): AsyncGenerator<Unsent> {
  const rows = scanUnsent(call.table, {
    ...scope,
    groups: [...OPEN_GROUPS, "failed"],
    newestFirst: true,
    expect,
  });
  const check = async (row: Unsent): Promise<void> => {
    const webhook = await readWebhook(call.table, scope.tenantId, row.id);
    row.outstanding = webhook && isOutstanding(await checked(call, webhook));
  };
  const size = Math.min(expect, CHUNK_SIZE);
  let lastId = "";
  for (let chunk = await take(rows, size); chunk.length > 0; chunk = await take(rows, size)) {
    const live = chunk.filter((row) => !isExpired(row, call.clock.now()));
    await together(live.filter(({ outstanding }) => outstanding === undefined).map(check));
    for (const row of live) {
      // A lagging index can show one webhook in two places.
      if (!row.outstanding || row.id === lastId) continue;
      lastId = row.id;
      yield row;
    }
    checkTime(call);
  }
}

/** A numbered page has a total, for which every outstanding row is read. */
export async function listOutstanding(
  call: HistoryContext,
  { tenantId, range, size, filter }: Listing,
  subscriptionKeys: string[],
  pageNumber: number | null,
): Promise<Page> {
  const skip = ((pageNumber ?? 1) - 1) * size;
  const scope = {
    tenantId,
    range,
    subscriptionKeys: subscriptionKeys.filter((key) => key === (filter.subscriptionKey ?? key)),
  };
  const ids: string[] = [];
  let seen = 0;
  let isCounted = pageNumber !== null;
  try {
    for await (const { id, status, eventType } of scanOutstanding(call, scope, isCounted ? 4000 : size + 1)) {
      if (status !== (filter.status ?? status) || eventType !== (filter.eventType ?? eventType)) continue;
      if (seen++ >= skip && ids.length < size) ids.push(id);
      if (!isCounted && seen > size) break;
    }
  } catch (error) {
    if (!(error instanceof OutOfTime) || seen <= skip + size) throw error;
    isCounted = false;
  }
  const rows = await together(ids.map((id) => readWebhook(call.table, tenantId, id)));
  const webhooks = rows.filter((row): row is Webhook => row !== undefined && isOutstanding(row));
  return { webhooks, more: seen > skip + size, total: isCounted ? seen : undefined, lastId: ids.at(-1) };
}
