import type { Claim } from "./external-id.ts";
import type { RoutingRule } from "./routing.ts";
import { MINUTE_MS } from "./time.ts";

/*
 * A subscription holds its own routing rule, so that one write changes all of its settings or none. Its tenant
 * lists it with a copy of the rule, so that a publish finds its audience in one item. A change of rule goes:
 *
 *   1. mark the entry as changing   from here a publish asks the subscription
 *   2. put the subscription         the change takes effect
 *   3. copy the rule to the entry   a publish trusts the entry again
 *
 * Wherever that stops, publishes follow the rule that the subscription has.
 */

/** Versions rise with each change. They are times, so that none is used twice even after a restore. */
export interface VersionedRule extends RoutingRule {
  version: number;
}

export interface RuleEntry {
  subscriptionKey: string;
  version: number;
  /** Absent if there is no room for it. */
  rule?: RoutingRule;
  changingSince?: number;
  /** To its external id. */
  claims?: Claim[];
}

/** Of a rule that format 1 stored. It is only in the entry, until it has been moved to its subscription. */
export const UNMOVED = 0;

/** Every publish reads all of the copies. */
const MAX_COPIED_BYTES = 4096;
/** Longer than any request. */
export const CHANGE_ABANDONED_MS = MINUTE_MS;

export function nextRule({ eventTypes, filter }: RoutingRule, after: number, now: number): VersionedRule {
  return { eventTypes, filter, version: Math.max(now, after + 1) };
}

/** The entries whose copies do not fit. The smallest are kept. */
function overflow(entries: RuleEntry[]): RuleEntry[] {
  const sized = entries.map((entry) => ({
    entry,
    bytes: Buffer.byteLength(JSON.stringify(entry.rule) ?? ""),
  }));
  let total = 0;
  return sized
    .sort((a, b) => a.bytes - b.bytes)
    .flatMap(({ entry, bytes }) => {
      total += bytes;
      return total > MAX_COPIED_BYTES ? [entry] : [];
    });
}

function fitted(entries: RuleEntry[]): RuleEntry[] {
  const spare = new Set(overflow(entries).filter(({ version }) => version !== UNMOVED));
  return entries.map((entry) => (spare.has(entry) ? { ...entry, rule: undefined } : entry));
}

function entryOf(subscriptionKey: string, { version, ...rule }: VersionedRule): RuleEntry {
  return { subscriptionKey, version, rule };
}

export function withEntry(entries: RuleEntry[], subscriptionKey: string, rule: VersionedRule): RuleEntry[] {
  return fitted([...entries, entryOf(subscriptionKey, rule)]);
}

/** `version` is the one being replaced. A copy of it that is written late then leaves the mark alone. */
export function withMark(
  entries: RuleEntry[],
  subscriptionKey: string,
  version: number,
  now: number,
): RuleEntry[] {
  return entries.map((entry) => {
    if (entry.subscriptionKey !== subscriptionKey || entry.version > version) return entry;
    const rule = entry.version === version ? entry.rule : undefined;
    return { ...entry, version, rule, changingSince: now };
  });
}

/** Returns `entries` itself if none of `rules`, by subscription key, is newer than its entry. */
export function withCopies(entries: RuleEntry[], rules: Map<string, VersionedRule | undefined>): RuleEntry[] {
  const copied = entries.map((entry) => {
    const rule = rules.get(entry.subscriptionKey);
    if (!rule || rule.version <= entry.version) return entry;
    return { ...entryOf(entry.subscriptionKey, rule), claims: entry.claims };
  });
  return copied.every((entry, index) => entry === entries[index]) ? entries : fitted(copied);
}

/** What would make every publish read more than it should: marks that were left behind, and unmoved large rules. */
export function unsettled(entries: RuleEntry[], now: number): RuleEntry[] {
  const abandoned = entries.filter(({ changingSince = now }) => now - changingSince > CHANGE_ABANDONED_MS);
  const unmoved = entries.some(({ version }) => version === UNMOVED) ? overflow(entries) : [];
  return [...new Set([...abandoned, ...unmoved.filter(({ rule }) => rule)])];
}
