/** The worker invocations that one tenant's runners are occupying. */
export interface Share {
  holders: { id: string; until: number }[];
  /** The subscriptions whose runners were turned away. The next invocation to get a place runs them too. */
  waiting: string[];
  rev?: string;
}

/** The last two places are kept for endpoints that are doing well. */
const MAX_INVOCATIONS = { healthy: 10, troubled: 8 };

/** A runner occupies two invocations at most, so a tenant with this many cannot exceed its share. */
export const ENDPOINTS_WITHIN_SHARE = MAX_INVOCATIONS.healthy / 2;

export interface ShareRequest {
  id: string;
  until: number;
  subscriptionKeys: string[];
  troubled: boolean;
}

export function hasPlaceFor({ holders }: Share, { id, troubled }: ShareRequest, now: number): boolean {
  const others = holders.filter((holder) => holder.until > now && holder.id !== id);
  return others.length < MAX_INVOCATIONS[troubled ? "troubled" : "healthy"];
}

export function ask(share: Share, request: ShareRequest, now: number): Share {
  const { id, until, subscriptionKeys } = request;
  if (hasPlaceFor(share, request, now)) {
    const holders = share.holders.filter((holder) => holder.until > now && holder.id !== id);
    return { ...share, holders: [...holders, { id, until }], waiting: [] };
  }
  const waiting = [...new Set([...share.waiting, ...subscriptionKeys])];
  return waiting.length === share.waiting.length ? share : { ...share, waiting };
}

export function giveBack(share: Share, id: string): Share {
  const holders = share.holders.filter((holder) => holder.id !== id);
  return holders.length === share.holders.length ? share : { ...share, holders };
}
