import { createdAtOf, type IdRange, idFloor } from "./ids.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "./time.ts";
import { expiryOf, isExpired, SETTLED_AFTER_MS, type Webhook, type WebhookStatus } from "./webhook.ts";

const MAX_IDS = 8;

export type Counts = Record<WebhookStatus, number>;

/** Counts under `<subscription key> <event type>` or `<subscription key> <hours since the epoch>`. */
export type Cells = Map<string, Counts>;

/**
 * What a stretch of a tenant's webhooks held when it was counted. Each tally is a true statement by
 * itself, so two workers may count the same rows at once and write over each other.
 */
export interface Tally extends IdRange {
  /** 0 is counted from rows; each level above is a sum of tallies below it. */
  level: number;
  /** Rows in the stretch, expired ones included: what it costs to read. */
  rows: number;
  byType: Cells;
  byHour: Cells;
  /** In level 0, the ids in each cell of `byType` that has few. They stand in for an index by type. */
  ids: Map<string, string[]>;
  /** When the first of its webhooks may expire. */
  expiresAt: number;
  /** Set if some were still open. Their statuses must then be looked up, until a recount finds them final. */
  recountAt?: number;
}

export interface Counted {
  id: string;
  subscriptionKey: string;
  eventType: string;
  status: WebhookStatus;
}

export interface CountedRow extends Counted, Pick<Webhook, "keepUntil" | "expiresAt"> {
  /** In its first attempt, and so not in the state index although it is open. */
  fresh?: true;
}

export interface WebhookFilter {
  status?: WebhookStatus;
  eventType?: string;
  subscriptionKey?: string;
}

/** Counting can also go by a test of the type. */
export type CountFilter = Omit<WebhookFilter, "eventType"> & {
  eventType?: string | ((type: string) => boolean);
};

export function admitsType({ eventType }: CountFilter, type: string): boolean {
  return typeof eventType === "function" ? eventType(type) : type === (eventType ?? type);
}

export function noCounts(): Counts {
  return { sent: 0, failed: 0, pending_shipment: 0, on_queue: 0 };
}

export function openOf(counts: Counts): number {
  return counts.pending_shipment + counts.on_queue;
}

export function totalOf(counts: Counts): number {
  return counts.sent + counts.failed + openOf(counts);
}

export function addCounts(sum: Counts, counts: Counts): void {
  sum.sent += counts.sent;
  sum.failed += counts.failed;
  sum.pending_shipment += counts.pending_shipment;
  sum.on_queue += counts.on_queue;
}

function cellOf(cells: Cells, name: string): Counts {
  let counts = cells.get(name);
  if (!counts) {
    counts = noCounts();
    cells.set(name, counts);
  }
  return counts;
}

export function splitCellName(name: string): [subscriptionKey: string, rest: string] {
  const space = name.indexOf(" ");
  return [name.slice(0, space), name.slice(space + 1)];
}

export function emptyTally({ from, to }: IdRange, now: number): Tally {
  const cells = { byType: new Map(), byHour: new Map(), ids: new Map() };
  return { from, to, level: 0, rows: 0, ...cells, expiresAt: now + 365 * DAY_MS };
}

/** No row can still appear under a lower id. */
export function settledBefore(now: number): string {
  return idFloor(now - SETTLED_AFTER_MS);
}

export function countRow(tally: Tally, row: CountedRow, now: number): void {
  const { id, subscriptionKey, eventType, status } = row;
  tally.rows++;
  if (isExpired(row, now)) return;
  const name = `${subscriptionKey} ${eventType}`;
  const counts = cellOf(tally.byType, name);
  counts[status]++;
  cellOf(tally.byHour, `${subscriptionKey} ${Math.floor(createdAtOf(id) / HOUR_MS)}`)[status]++;
  if (totalOf(counts) > MAX_IDS) tally.ids.delete(name);
  else tally.ids.set(name, [...(tally.ids.get(name) ?? []), id]);
  // What becomes of a first attempt could not be looked up later, so a tally that has one lapses at once.
  tally.expiresAt = Math.min(tally.expiresAt, row.fresh ? now - MINUTE_MS : expiryOf(row, now));
  // The longer it has been open, the less often it is worth looking again.
  if (status === "on_queue" || status === "pending_shipment")
    tally.recountAt ??= now + Math.max(5 * MINUTE_MS, Math.floor((now - createdAtOf(id)) / 2));
}

export function isDueForRecount({ recountAt }: Tally, now: number): boolean {
  return recountAt !== undefined && recountAt <= now;
}

/** `parts` are adjacent and in order. */
export function sumTallies(parts: [Tally, ...Tally[]], level: number): Tally {
  const sum = { ...emptyTally(parts[0], 0), level, expiresAt: parts[0].expiresAt };
  for (const part of parts) {
    sum.to = part.to;
    sum.rows += part.rows;
    sum.expiresAt = Math.min(sum.expiresAt, part.expiresAt);
    if (part.recountAt) sum.recountAt = Math.min(sum.recountAt ?? part.recountAt, part.recountAt);
    for (const [name, counts] of part.byType) addCounts(cellOf(sum.byType, name), counts);
    for (const [name, counts] of part.byHour) addCounts(cellOf(sum.byHour, name), counts);
  }
  return sum;
}

function cellsMatching(tally: Tally, filter: CountFilter): [name: string, Counts][] {
  return [...tally.byType].filter(([name]) => {
    const [key, type] = splitCellName(name);
    return key === (filter.subscriptionKey ?? key) && admitsType(filter, type);
  });
}

/** Each subscription's counts for the filter's type and subscription. Its status is left to the caller. */
export function countsBySubscription(tally: Tally, filter: CountFilter): Cells {
  const sums: Cells = new Map();
  for (const [name, counts] of cellsMatching(tally, filter))
    addCounts(cellOf(sums, splitCellName(name)[0]), counts);
  return sums;
}

/** The most matches of each subscription that can have any. A webhook that was open may have any status by now. */
export function possibleMatches(tally: Tally, filter: WebhookFilter): Map<string, number> {
  const { status } = filter;
  const possible = new Map<string, number>();
  for (const [key, counts] of countsBySubscription(tally, filter)) {
    const final = status === "sent" || status === "failed" ? counts[status] : 0;
    const most = status ? final + openOf(counts) : totalOf(counts);
    if (most > 0) possible.set(key, most);
  }
  return possible;
}

/** Those of the filter's type and subscription, newest first, if the tally has them all. */
export function idsOfMatches(tally: Tally, filter: WebhookFilter): string[] | undefined {
  const ids = cellsMatching(tally, filter).map(([name]) => tally.ids.get(name));
  return ids.every((some) => some !== undefined) ? ids.flat().sort().reverse() : undefined;
}
