import { setStatus, setUrl } from "./status.ts";
import type { Subscription } from "./subscription.ts";

export interface Move {
  url: string;
  verify: boolean;
  status?: "ACTIVE" | "DISABLED";
  /** Its `target_arn` or `role_arn` has changed. */
  hasNewTarget?: boolean;
  /** Its `tls` or `oauth2` has changed. */
  hasNewLogin?: boolean;
}

/** A failing endpoint's new login may be the cure. A working one's is a renewal, and must not hold up its events. */
function startsAfresh({ url, status, health }: Subscription, move: Move): boolean {
  const isFailing = status === "PENDING" || status === "ERROR" || health.outage !== undefined;
  return move.url !== url || move.hasNewTarget === true || (move.hasNewLogin === true && isFailing);
}

/**
 * The status that an owner's change leads to. Asking for ACTIVE overrides PENDING and ERROR. But a disabled
 * subscription shows neither, so it remembers that its URL is unproven, and comes back as PENDING.
 */
export function applyMove(subscription: Subscription, move: Move, now: number): Subscription {
  const { url, verify, status } = move;
  const isAfresh = startsAfresh(subscription, move);
  if (subscription.status !== "DISABLED" && status !== "DISABLED") {
    const moved = isAfresh ? setUrl(subscription, url, verify && !status, now) : subscription;
    return status ? setStatus(moved, status, now) : moved;
  }
  const wasUnproven = subscription.unproven === true || subscription.status === "PENDING";
  const unproven = isAfresh ? verify : wasUnproven;
  const disabled = setStatus(subscription, "DISABLED", now);
  const moved = isAfresh ? setUrl(disabled, url, verify, now) : disabled;
  if (status !== "ACTIVE") return { ...moved, unproven: unproven || undefined };
  return setStatus({ ...moved, unproven: undefined }, unproven && verify ? "PENDING" : "ACTIVE", now);
}
