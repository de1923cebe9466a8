import { createdAtOf } from "../model/ids.ts";
import { MAX_WINDOW } from "../model/pace.ts";
import type { Subscription, SubscriptionRef } from "../model/subscription.ts";
import { readRunner } from "../store/runners.ts";
import { take } from "../store/streams.ts";
import { QUEUED_GROUPS, scanEndpoint } from "../store/unsent.ts";
import { readWebhook } from "../store/webhooks.ts";
import type { EndpointContext } from "./context.ts";

/** The creation time of the oldest webhook that is waiting its turn in the endpoint's queue. */
export async function findWaitingSince(
  { table }: EndpointContext,
  subscription: Subscription,
): Promise<number | undefined> {
  if ((await readRunner(table, subscription))?.dueAt === undefined) return undefined;
  const isWaiting = async (id: string): Promise<boolean> =>
    (await readWebhook(table, subscription.tenantId, id))?.state.kind === "queued";
  const queue = scanEndpoint(table, subscription, {
    groups: subscription.ordered ? QUEUED_GROUPS : ["held"],
    expect: 1,
  });
  const [head] = await take(queue, 1);
  if (!head || (await isWaiting(head.id))) return head && createdAtOf(head.id);
  // Webhooks stay in the index while they are being sent. They are the oldest, so a binary search passes them.
  const rest = await take(queue, 2 * MAX_WINDOW);
  let [low, high] = [0, rest.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (await isWaiting(rest[middle]?.id ?? "")) high = middle;
    else low = middle + 1;
  }
  const oldest = rest[low];
  return oldest && createdAtOf(oldest.id);
}

/** Its open webhooks, up to `max`. */
export async function countWaiting(
  { table }: EndpointContext,
  ref: SubscriptionRef,
  max: number,
): Promise<number> {
  // Eight partitions are read side by side, so each starts with a small page.
  return (await take(scanEndpoint(table, ref, { groups: ["waiting", "held"], expect: max / 10 }), max))
    .length;
}
