import { setStatus, setUrl } from "./status.ts";
import type { Subscription } from "./subscription.ts";

export interface Move {
  url: string;
  verify: boolean;
  status?: "ACTIVE" | "DISABLED";
}

/**
 * The status that an owner's change leads to. Asking for ACTIVE overrides PENDING and ERROR. But a disabled
 * subscription shows neither, so it remembers that its URL is unproven, and comes back as PENDING.
 */
export function applyMove(
  subscription: Subscription,
  { url, verify, status }: Move,
  now: number,
): Subscription {
  if (subscription.status !== "DISABLED" && status !== "DISABLED") {
    const moved = setUrl(subscription, url, verify && !status, now);
    return status ? setStatus(moved, status, now) : moved;
  }
  const wasUnproven = subscription.unproven === true || subscription.status === "PENDING";
  const unproven = url === subscription.url ? wasUnproven : verify;
  const moved = setUrl(setStatus(subscription, "DISABLED", now), url, verify, now);
  if (status !== "ACTIVE") return { ...moved, unproven: unproven || undefined };
  return setStatus({ ...moved, unproven: undefined }, unproven && verify ? "PENDING" : "ACTIVE", now);
}
