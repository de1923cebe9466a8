import type { Subscription } from "./subscription.ts";
import { SECOND_MS } from "./time.ts";

// A rank is one number that sorts the worst endpoint first. It fills the 53 bits of a safe integer: 2 for how bad
// it is, 32 for the second since when, and 19 from its key, so that few share one.
const SECONDS = 2 ** 32;
const TIE_BREAKS = 2 ** 19;

/** 0 is the worst. Nothing is sent to a DISABLED one, so it cannot be failing. */
function severityOf({ status, health }: Subscription): number | undefined {
  if (status === "ERROR") return 0;
  if (status === "ACTIVE" && health.outage) return health.outage.down ? 1 : 2;
  return status === "PENDING" && (health.outage || health.pings === "failing") ? 3 : undefined;
}

/** Undefined unless it is failing. */
export function failingRankOf(subscription: Subscription): number | undefined {
  const severity = severityOf(subscription);
  if (severity === undefined || subscription.deleted) return undefined;
  const since = subscription.health.outage?.since ?? subscription.statusChangedAt;
  const tieBreak = Number.parseInt(subscription.key.slice(-5), 16) % TIE_BREAKS;
  return (severity * SECONDS + Math.floor(since / SECOND_MS)) * TIE_BREAKS + tieBreak;
}
