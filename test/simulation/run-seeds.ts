import { parseArgs } from "node:util";
import fc from "fast-check";
import { scenarioOf, scenariosFor } from "./scenario.ts";
import { simulator } from "./simulate.ts";

// npm run simulate -- [--seeds 20000] [--from 1]
// npm run simulate -- --seed N [--shrink]

const text = { type: "string" };
const { values } = parseArgs({
  options: { seeds: text, from: text, seed: text, shrink: { type: "boolean" } },
});
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = "true";
// Thousands of faults are thrown in each second, and nobody reads their stacks.
if (!values.seed) Error.stackTraceLimit = 0;
const simulate = simulator();

/** The smallest scenario that fast-check finds within a minute to break the same rule. */
async function shrink(seed, { rule }) {
  const holds = fc.asyncProperty(
    scenariosFor(seed),
    async (one) => (await simulate(one)).violation?.rule !== rule,
  );
  return (await fc.check(holds, { seed, numRuns: 1, unbiased: true, interruptAfterTimeLimit: 60_000 }))
    .counterexample[0];
}

async function tell(seed) {
  const { violation } = await simulate(scenarioOf(seed));
  const shrinks = violation && values.shrink && !scenarioOf(seed).aim;
  const scenario = shrinks ? await shrink(seed, violation) : scenarioOf(seed);
  console.log(JSON.stringify(scenario));
  console.log((await simulate(scenario, { traced: true })).trace.join("\n"));
  return violation ? 1 : 0;
}

async function search(from, seeds) {
  const totals = {};
  let failures = 0;
  for (let seed = from; seed < from + seeds; seed++) {
    const { violation, counts } = await simulate(scenarioOf(seed));
    for (const [name, count] of Object.entries(counts)) totals[name] = (totals[name] ?? 0) + count;
    if (violation) console.log(`seed ${seed}: ${violation.rule}: ${violation.what}`);
    if (violation) failures++;
    if ((seed - from + 1) % 1000 === 0) console.log(`${seed - from + 1} seeds, ${failures} failed`);
  }
  console.log(totals);
  console.log(
    `Seeds ${from} to ${from + seeds - 1}: ${failures} failed, in ${Math.round(process.uptime())} s`,
  );
  if (failures > 0) console.log("To replay one: npm run simulate -- --seed N [--shrink]");
  return failures;
}

const failures = values.seed
  ? await tell(Number(values.seed))
  : await search(Number(values.from ?? 1), Number(values.seeds ?? 20_000));
process.exitCode = failures > 0 ? 1 : 0;
