export const TIMER_KINDS = [
  "runner",
  "webhook",
  "subscription",
  "job",
  "count",
  "certificate",
  "marker",
] as const;

/** A hint to look at an item. It carries no state: the item says whether anything is due. */
export interface Timer {
  kind: (typeof TIMER_KINDS)[number];
  tenantId: string;
  key: string;
}
