import type { EventRecord } from "./event.ts";
import { canonicalKey } from "./ids.ts";

/** Which webhooks a cancellation is for, besides its job's range. All that is given must match. */
export interface Selector {
  /** Every tenant, if absent. */
  tenant?: { tenantId: string; tenantKey: string };
  eventIds?: string[];
  reference?: string;
  eventType?: string;
}

export interface EventRef {
  tenantId: string;
  eventId: string;
}

/** How far a pass has got. One that names its events goes through those; any other takes the rest in this order. */
export type Position =
  | { stage: "named"; cursor?: string }
  | { stage: "first attempts" }
  | { stage: "unsent"; afterTenant?: string; inside?: { tenantId: string; tenantKey: string; from: string } }
  | { stage: "count"; afterTenant?: string }
  | { stage: "end" };

/** What a job of the kind `cancel` keeps between its steps. */
export interface Cancellation extends Selector {
  /** It erases its events' data too. */
  erases?: true;
  /**
   * The events of the next step. They are stored before any is touched, since a cancelled webhook leaves the range
   * of the index where it was found, and a step that is repeated after a crash must still count it.
   */
  batch: EventRef[];
  batches: number;
  /** Where the batch after that is to be found. Absent at the start of a pass. */
  position?: Position;
  /** This pass must be made again, for instance because it has met an attempt under way. */
  busy?: boolean;
  cancelled: number;
  alreadySent: number;
}

export function namesEvents({ eventIds, reference }: Selector): boolean {
  return eventIds !== undefined || reference !== undefined;
}

export function isOfType({ eventType }: Selector, type: string): boolean {
  return eventType === undefined || eventType.toLowerCase() === type.toLowerCase();
}

/** A search ignores a reference's letter case, but ids that differ only in that may be different payments. */
export function selects(selector: Selector, event: EventRecord): boolean {
  const { reference } = selector;
  const hasReference =
    reference === undefined || event.references?.some((one) => canonicalKey(one) === canonicalKey(reference));
  return hasReference === true && isOfType(selector, event.type);
}
