import { readFileSync } from "node:fs";
import { ROUND } from "./aimed/index.ts";
import { MUTANTS } from "./mutants/index.ts";
import { scenarioOf } from "./scenario.ts";
import { simulator } from "./simulate.ts";

export const CAUGHT_BY = new URL("caught-by.json", import.meta.url);

/** By mutant: the seed that caught it when they were last recorded. */
export const recorded = JSON.parse(readFileSync(CAUGHT_BY, "utf8"));

const AIMED_TRIES = 200;

/** A change to the product gives a seed another run, but an aimed scenario stays the best bet. */
function seedsFor(name, last) {
  const known = recorded[name];
  const tries = known === undefined ? 0 : scenarioOf(known).aim ? AIMED_TRIES : 1;
  return new Set([
    ...Array.from({ length: tries }, (_, round) => known + round * ROUND),
    ...Array.from({ length: last }, (_, index) => index + 1),
  ]);
}

/** A seed counts only if the intact product passes it. */
export async function catchMutant(name, intact, lastSeed) {
  const mutant = simulator(MUTANTS[name]);
  for (const seed of seedsFor(name, lastSeed)) {
    const { violation } = await mutant(scenarioOf(seed));
    if (violation && !(await intact(scenarioOf(seed))).violation) return { seed, ...violation };
  }
}
