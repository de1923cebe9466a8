import { BUSY } from "./busy.ts";
import { DELIVERY } from "./delivery.ts";
import { DESK } from "./desk.ts";
import { ORDER } from "./order.ts";
import { POLLING } from "./polling.ts";

// Short scenarios, each aimed at a race that commands drawn at random reach too seldom. The seed still decides
// every delay and fault. A scenario's place gives it its seeds, so add a new one at the end of its list.

/** Each list's scenarios have every tenth seed from its first, and again in every round. */
const FIRST_SEEDS = [
  [10, DELIVERY],
  [260, DESK],
  [255, ORDER],
  [3, POLLING],
  [5, BUSY],
];

export const ROUND = 500;

const AIMED = new Map(
  FIRST_SEEDS.flatMap(([first, list]) => list.map((scenario, place) => [first + 10 * place, scenario])),
);

export const aimedAt = (seed) => AIMED.get(seed % ROUND);
