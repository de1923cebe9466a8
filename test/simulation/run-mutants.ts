import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { CAUGHT_BY, catchMutant, recorded } from "./catch-mutant.ts";
import { MUTANTS } from "./mutants/index.ts";
import { simulator } from "./simulate.ts";

// npm run mutate -- [--seeds 3000] [--record] [part of a mutant's name …]

const { values, positionals } = parseArgs({
  options: { seeds: { type: "string" }, record: { type: "boolean" } },
  allowPositionals: true,
});
const seeds = Number(values.seeds ?? 3000);
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = "true";
Error.stackTraceLimit = 0;
const intact = simulator();
const caughtBy = Object.fromEntries(Object.keys(MUTANTS).map((name) => [name, recorded[name]]));

for (const name of Object.keys(MUTANTS)) {
  if (positionals.length > 0 && !positionals.some((part) => name.includes(part))) continue;
  const failure = await catchMutant(name, intact, seeds);
  if (!failure) process.exitCode = 1;
  console.log(
    failure
      ? `caught    ${name}: seed ${failure.seed}, ${failure.rule}: ${failure.what.split("\n")[0]}`
      : `SURVIVED  ${name}: ${seeds} seeds`,
  );
  caughtBy[name] = failure?.seed ?? caughtBy[name];
  if (values.record) writeFileSync(CAUGHT_BY, `${JSON.stringify(caughtBy, null, 2)}\n`);
}
