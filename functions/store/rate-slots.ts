import { Unavailable } from "../aws/fault.ts";
import type { SubscriptionRef } from "../model/subscription.ts";
import { keys } from "./keys.ts";
import type { Table } from "./table.ts";

/**
 * Reserves `count` evenly spaced times for attempts, with one atomic update, so the limit holds across
 * Lambdas. A write that is repeated only wastes slots. Each rate has its own item, so a new limit does not
 * wait behind the old one's backlog.
 */
export async function reserveSlots(
  table: Table,
  request: SubscriptionRef & { perSecond: number; count: number; now: number },
): Promise<number[]> {
  const { perSecond, count } = request;
  const key = keys.rate(request.tenantId, `${request.key}#${perSecond}`);
  const gapMicros = Math.ceil(1_000_000 / perSecond);
  const values = { ":now": request.now * 1000, ":span": gapMicros * count };
  const appendToBacklog = { expression: "freeAtMicros >= :now", values };
  const startAfresh = { expression: "attribute_not_exists(pk) OR freeAtMicros < :now", values };
  for (let round = 0; round < 3; round++) {
    const reserved =
      (await table.update(key, "SET freeAtMicros = freeAtMicros + :span", appendToBacklog)) ??
      (await table.update(key, "SET freeAtMicros = :now + :span", startAfresh));
    if (!reserved) continue;
    const firstMicros = (reserved.freeAtMicros as number) - gapMicros * count;
    return Array.from({ length: count }, (_, index) => Math.floor((firstMicros + index * gapMicros) / 1000));
  }
  throw new Unavailable("No slot could be reserved under the rate limit");
}
