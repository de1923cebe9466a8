import { hash } from "node:crypto";
import type { RuleEntry } from "./rule-copies.ts";
import type { Subscription } from "./subscription.ts";

/*
 * A subscription holds its own external id. Its entry on the tenant holds a claim to it, and the tenant's one item
 * admits only one entry's claim to each id. A create claims in the write that lists it. A change goes:
 *
 *   1. add the claim, with the subscription's `rev`
 *   2. put the subscription, if it still has that `rev`
 *
 * Nobody gives a claim back. Whoever next wants the id finds that it has lapsed, and removes it.
 */
export interface Claim {
  /** Short, because every publish reads it. */
  digest: string;
  rev?: string;
  at?: number;
}

export interface EntryClaim extends Claim {
  subscriptionKey: string;
}

export function digestOf(externalId: string): string {
  return hash("sha256", externalId, "base64url").slice(0, 16);
}

export function claimsIn(entries: RuleEntry[]): EntryClaim[] {
  return entries.flatMap(({ subscriptionKey, claims = [] }) =>
    claims.map((claim) => ({ ...claim, subscriptionKey })),
  );
}

/** `subscription` must have been read after the claim. One that has lapsed stays so. */
export function standingOf(
  claim: Claim,
  subscription: Subscription | undefined,
): "held" | "changing" | "lapsed" {
  if (!subscription || subscription.deleted) return "lapsed";
  const { externalId, rev } = subscription;
  if (externalId !== undefined && digestOf(externalId) === claim.digest) return "held";
  return rev === claim.rev ? "changing" : "lapsed";
}

/** Undefined if another entry has a claim to the same id that is not among the `lapsed`. */
export function withClaim(
  entries: RuleEntry[],
  { subscriptionKey, ...claim }: EntryClaim,
  lapsed: EntryClaim[],
): RuleEntry[] | undefined {
  const live = claimsIn(entries).filter(
    (one) =>
      !lapsed.some(
        (old) =>
          old.subscriptionKey === one.subscriptionKey && old.digest === one.digest && old.rev === one.rev,
      ),
  );
  if (live.some((one) => one.digest === claim.digest && one.subscriptionKey !== subscriptionKey))
    return undefined;
  const all = [...live, { ...claim, subscriptionKey }];
  return entries.map((entry) => {
    const own = all.filter((one) => one.subscriptionKey === entry.subscriptionKey);
    return { ...entry, claims: own.length > 0 ? own.map(({ subscriptionKey, ...rest }) => rest) : undefined };
  });
}
