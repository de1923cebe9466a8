import { MINUTE_MS } from "../model/time.ts";
import type { Timer } from "../model/timer.ts";
import { bestEffort } from "../telemetry/telemetry.ts";
import type { HistoryContext } from "./context.ts";

const COUNT_EVERY = 5000;

/** Has the worker bring a tenant's tallies up to date. If the timer is lost, the next reader does the counting. */
export async function askForCount(call: HistoryContext, tenantId: string, delayMs = 0): Promise<void> {
  const timer: Timer = { kind: "count", tenantId, key: tenantId };
  await bestEffort(call, "arm timer", call.timers.arm(timer, call.clock.now() + delayMs));
}

const uncounted = new WeakMap<HistoryContext["config"], number>();

/**
 * Whichever tenant a process's every 5,000th webhook belongs to is counted. Tenants are thus picked in
 * proportion to their traffic, and none builds up a long uncounted history.
 */
export async function countSometimes(
  call: HistoryContext,
  tenantId: string,
  webhooks: number,
): Promise<void> {
  const total = (uncounted.get(call.config) ?? 0) + webhooks;
  uncounted.set(call.config, total % COUNT_EVERY);
  if (total >= COUNT_EVERY) await askForCount(call, tenantId, 2 * MINUTE_MS);
}
