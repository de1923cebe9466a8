import type { Places } from "../../model/runner.ts";
import { NEVER } from "../../model/time.ts";

/** Places in a window that are taken for a known time. The runner asks about them often, so their totals are kept. */
export class Occupied {
  places: Places[] = [];
  count = 0;
  nextFreedAt = NEVER;

  constructor(places: Places[] = []) {
    for (const some of places) this.add(some);
  }

  add(places: Places): void {
    this.places.push(places);
    this.count += places.count;
    this.nextFreedAt = Math.min(this.nextFreedAt, places.until);
  }

  /** Those that are still taken. */
  at(now: number): Occupied {
    return now < this.nextFreedAt ? this : new Occupied(this.places.filter(({ until }) => until > now));
  }
}
