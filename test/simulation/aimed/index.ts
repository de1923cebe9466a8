import { DELIVERY } from "./delivery.ts";
import { DESK } from "./desk.ts";
import { ORDER } from "./order.ts";

// Short scenarios, each aimed at a race that commands drawn at random reach too seldom. The seed still decides
// every delay and fault. A scenario's place gives it its seeds, so add a new one at the end of its list.

const PLACES_EACH = 25;

/** Seeds 10, 20, 30 and so on have a place each, as have 255, 265 and so on, and again in every round. */
export const ROUND = 2 * PLACES_EACH * 10;

export function aimedAt(seed) {
  const place = ((seed - 10) % ROUND) / 10;
  return DELIVERY[place] ?? DESK[place - PLACES_EACH] ?? ORDER[((seed % ROUND) - 255) / 10];
}
