import { perInvocation } from "../async/per-invocation.ts";
import { MINUTE_MS } from "../model/time.ts";
import { bestEffort } from "../telemetry/telemetry.ts";
import type { HistoryContext } from "./context.ts";

// Only the worker stores tallies. It is asked after each marked minute, by a reader that meets many uncounted rows,
// and now and then by a publish. A lost timer costs only reads, since totals are exact without tallies too.

const COUNT_EVERY = 4096;

const asked = perInvocation<Promise<unknown>>();

export function askForCount(call: HistoryContext, tenantId: string, delayMs = 0): Promise<unknown> {
  const arm = (): Promise<void> =>
    call.timers.arm({ kind: "count", tenantId, key: tenantId }, call.clock.now() + delayMs);
  return asked(call, tenantId, () => bestEffort(call, "arm timer", arm()));
}

/** Asks about once in COUNT_EVERY webhooks. The clock's milliseconds serve as dice, so nothing need be remembered. */
export async function countSometimes(
  call: HistoryContext,
  tenantId: string,
  webhooks: number,
): Promise<void> {
  if ((call.clock.now() % COUNT_EVERY) + webhooks >= COUNT_EVERY)
    await askForCount(call, tenantId, 2 * MINUTE_MS);
}
