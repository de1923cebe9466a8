import { DELIVERY } from "./delivery.ts";
import { DESK } from "./desk.ts";
import { ORDER } from "./order.ts";

/** Each takes one condition, or one check that guards a write, out of the product's text as it is loaded. */
export const MUTANTS = { ...DELIVERY, ...DESK, ...ORDER };
