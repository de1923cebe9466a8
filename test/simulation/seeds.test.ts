import { expect, test } from "vitest";
import { aimedAt, ROUND } from "./aimed/index.ts";
import { catchMutant } from "./catch-mutant.ts";
import { MUTANTS } from "./mutants/index.ts";
import { FAULT_NAMES, scenarioOf } from "./scenario.ts";
import { simulator } from "./simulate.ts";
import { HAS_OLD_RELEASE } from "./world/old-release.ts";
import { applyEdits } from "./world/product.ts";

const seedsUpTo = (last) => Array.from({ length: last }, (_, index) => index + 1);

const simulate = simulator();

test("250 seeds of commands and faults, and every aimed scenario, break no guarantee", async () => {
  const [broken, struck] = [[], new Set()];
  for (const seed of seedsUpTo(ROUND).filter((one) => one <= 250 || aimedAt(one))) {
    const { violation, counts } = await simulate(scenarioOf(seed));
    if (violation) broken.push(`npm run simulate -- --seed ${seed}  # ${violation.rule}: ${violation.what}`);
    for (const [name, count] of Object.entries(counts)) if (count > 0) struck.add(name);
  }
  expect(broken).toEqual([]);
  expect([...struck]).toEqual(
    expect.arrayContaining([
      ...FAULT_NAMES,
      "attempts",
      "tallies",
      "probes",
      "catchUps",
      "cancelled",
      "erased",
      "pauses",
      "recovered",
      "formatted",
      "ordered",
      "polled",
    ]),
  );
  expect(struck.has("upgrades")).toBe(HAS_OLD_RELEASE);
}, 600_000);

test("a seed replays step for step, whatever ran before it and whether or not it goes through the SDK", async () => {
  const fresh = simulator();
  for (const seed of seedsUpTo(10)) {
    await simulate(scenarioOf(seed));
    const direct = await simulate({ ...scenarioOf(seed), realSdk: false }, { traced: true });
    const throughSdk = await fresh({ ...scenarioOf(seed), realSdk: true }, { traced: true });
    expect(throughSdk.trace).toEqual(direct.trace);
  }
});

test.each(["a new webhook must not exist", "a webhook is as it was read", "a repeated write knows itself"])(
  "the simulation fails without the condition that %s",
  async (name) => {
    expect(await catchMutant(name, simulate, 100)).toBeDefined();
  },
);

test("every mutant still finds the code that it takes out", () => {
  for (const edits of Object.values(MUTANTS))
    for (const { file } of edits) expect(() => applyEdits(file, edits)).not.toThrow();
});
