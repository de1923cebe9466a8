import { together } from "../async/together.ts";
import { checked } from "../events/siblings.ts";
import { isOutstanding } from "../model/outstanding.ts";
import { admitsType } from "../model/tally.ts";
import { isExpired, type Webhook } from "../model/webhook.ts";
import { chunksOf } from "../store/streams.ts";
import { OUTSTANDING_GROUPS, scanUnsent, type Unsent, type UnsentScan } from "../store/unsent.ts";
import { readWebhook } from "../store/webhooks.ts";
import type { HistoryContext } from "./context.ts";
import type { Listing, Page } from "./list.ts";
import { EXPECT_ALL } from "./search.ts";
import { checkTime, OutOfTime } from "./time-limit.ts";

// What is outstanding changes long after it has been tallied, so it is read from the state index each time.

const CHUNK_SIZE = 200;

/** The index's rows that have not expired, newest first, each known to be outstanding or not. Throws OutOfTime. */
export async function* scanChecked(call: HistoryContext, scan: UnsentScan): AsyncGenerator<Unsent> {
  const rows = scanUnsent(call.table, { ...scan, newestFirst: true });
  const check = async (row: Unsent): Promise<void> => {
    const stored = await readWebhook(call.table, scan.tenantId, row.id);
    const webhook = stored && (await checked(call, stored));
    row.outstanding = webhook && isOutstanding(webhook);
    if (webhook?.resolvedBy) row.group = "recovered";
  };
  for await (const chunk of chunksOf(rows, Math.min(scan.expect, CHUNK_SIZE))) {
    const live = chunk.filter((row) => !isExpired(row, call.clock.now()));
    await together(live.filter(({ outstanding }) => outstanding === undefined).map(check));
    yield* live;
    checkTime(call);
  }
}

/** One row for each event that is outstanding for one of these subscriptions. A total takes reading them all. */
export async function listOutstanding(
  call: HistoryContext,
  { tenantId, range, skip, size, filter, withTotal }: Listing,
  existing: string[],
): Promise<Page> {
  const subscriptionKeys = existing.filter((key) => key === (filter.subscriptionKey ?? key));
  const expect = withTotal ? EXPECT_ALL : skip + size + 1;
  const scan = { tenantId, range, subscriptionKeys, groups: OUTSTANDING_GROUPS, expect };
  const ids: string[] = [];
  let seen = 0;
  let isCounted = withTotal;
  try {
    for await (const { id, status, eventType, outstanding } of scanChecked(call, scan)) {
      if (!outstanding || status !== (filter.status ?? status) || !admitsType(filter, eventType)) continue;
      if (seen++ >= skip && ids.length < size) ids.push(id);
      if (!isCounted && seen > skip + size) break;
    }
  } catch (error) {
    if (!(error instanceof OutOfTime) || seen <= skip + size) throw error;
    isCounted = false;
  }
  const rows = await together(ids.map((id) => readWebhook(call.table, tenantId, id)));
  const webhooks = rows.filter((row): row is Webhook => row !== undefined && isOutstanding(row));
  return { webhooks, more: seen > skip + size, total: isCounted ? seen : undefined, lastId: ids.at(-1) };
}
