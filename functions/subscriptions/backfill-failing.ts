import { together } from "../async/together.ts";
import type { DispatchContext } from "../dispatch/context.ts";
import { armSubscription, fenceSubscription } from "../endpoints/change.ts";
import { failingRankOf } from "../model/failing.ts";
import type { SubscriptionRef } from "../model/subscription.ts";
import { SECOND_MS } from "../model/time.ts";
import { readBackfill, saveBackfill } from "../store/failing.ts";
import { listFormat1ByStatus, readSubscription } from "../store/subscriptions.ts";

const STATUSES = ["ERROR", "PENDING", "ACTIVE"] as const;
const PAGE_SIZE = 500;
const RESERVE_MS = 10 * SECOND_MS;

async function upgradeIfFailing(call: DispatchContext, ref: SubscriptionRef): Promise<void> {
  const subscription = await readSubscription(call.table, ref.tenantId, ref.key);
  if (!subscription || failingRankOf(subscription) === undefined) return;
  const upgraded = await fenceSubscription(call, ref);
  // The upgrade can leave it work that is dated long ago, which a sweep would report as late.
  if (upgraded) await armSubscription(call, upgraded);
}

/**
 * Format 1 kept no list of failing subscriptions, and one joins it only by being stored again. This does that for all
 * of them, once in a deployment's life. It says false if time ran out, and the next call goes on from there.
 */
export async function backfillFailing(call: DispatchContext): Promise<boolean> {
  let { pass, after } = await readBackfill(call.table);
  for (let status = STATUSES[pass]; status; status = STATUSES[pass]) {
    if (call.timeLeftMs() < RESERVE_MS) return false;
    const listed = await listFormat1ByStatus(call.table, status, { after, size: PAGE_SIZE });
    await together(listed.map((ref) => upgradeIfFailing(call, ref)));
    after = listed[PAGE_SIZE - 1]?.position;
    if (after === undefined) pass++;
    if (listed.length > 0 || pass === STATUSES.length) await saveBackfill(call.table, { pass, after });
  }
  return true;
}
