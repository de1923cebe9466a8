import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { relative } from "node:path";
import { fileURLToPath } from "node:url";
import { compileFunction } from "node:vm";
import { build } from "esbuild";

const FUNCTIONS = fileURLToPath(new URL("../../../functions", import.meta.url));
const load = createRequire(import.meta.url);

const EXPORTED = [
  "handlers/api",
  "handlers/ingest",
  "config/timeouts",
  "handlers/sweeper",
  "handlers/worker",
  "model/ids",
  "model/webhook",
  "handlers/runtime",
  "secrets/admin-tokens",
  "secrets/keyring",
];

const constant = (file, name, value) => ({
  file,
  from: new RegExp(`const ${name} = .*;`),
  to: `const ${name} = ${value};`,
});

/** Limits cut down until a few dozen webhooks reach the code that thousands would. */
export const MINIATURE = [
  constant("history/spans.ts", "SLICE_ROWS", 3),
  constant("history/spans.ts", "TALLIES_PER_SUM", 2),
  constant("history/count-timer.ts", "COUNT_EVERY", 9),
  constant("model/tally.ts", "MAX_IDS", 1),
  constant("dispatch/markers.ts", "BUSY_FROM", 2),
  constant("model/job.ts", "STEP_SIZE", 4),
  constant("jobs/cancel-search.ts", "PAGE_SIZE", 3),
  constant("model/webhook.ts", "MAX_HOLD_MS", 3 * 3_600_000),
  constant("store/keys.ts", "DUE_SHARDS", 2),
  constant("store/keys.ts", "STATE_SHARDS", 1),
  constant("handlers/invocation.ts", "MAX_ATTEMPTS_AT_ONCE", 6),
  constant("model/health.ts", "DOWN_AFTER_WEBHOOKS", 3),
  constant("model/load.ts", "OVERLOADS_TO_PACE", 3),
  constant("model/runner.ts", "MAX_EXPECTED", 2),
  constant("model/catch-up.ts", "CATCH_UP_STOPS_AFTER", 3),
  constant("model/share.ts", "MAX_INVOCATIONS", "{ healthy: 2, troubled: 1 }"),
  constant("dispatch/runner/step.ts", "STEP_MS", 4000),
  constant("dispatch/runner/backlog.ts", "PAGE_SIZE", 3),
  constant("dispatch/runner/catch-up.ts", "PAGE_SIZE", 3),
  constant("dispatch/runner/expiry.ts", "PAGE_SIZE", 2),
];

export function applyEdits(file, edits) {
  let text = readFileSync(`${FUNCTIONS}/${file}`, "utf8");
  for (const { from, to } of edits.filter((edit) => edit.file === file)) {
    const edited = text.replace(from, to);
    if (edited === text) throw new Error(`functions/${file} no longer contains ${from}`);
    text = edited;
  }
  return text;
}

/**
 * The deployed code, with `edits` made to its text on the way in. It is given its own `setImmediate` and its
 * own random bytes, so the product needs no hooks and the process's globals stay as they are.
 */
export async function loadProduct(edits = [], { folder = FUNCTIONS, exported = EXPORTED } = {}) {
  const edit = ({ path }) => {
    const file = relative(FUNCTIONS, path);
    return file.startsWith("..") ? undefined : { contents: applyEdits(file, edits), loader: "ts" };
  };
  const { outputFiles } = await build({
    stdin: {
      contents: exported.map((name) => `export * from "./${name}.ts";`).join(""),
      resolveDir: folder,
    },
    bundle: true,
    write: false,
    platform: "node",
    format: "cjs",
    target: "node20",
    mainFields: ["module", "main"],
    external: ["@aws-sdk/*", "@smithy/*", "zod"],
    logLevel: "error",
    plugins: [{ name: "edits", setup: (bundler) => bundler.onLoad({ filter: /\.ts$/ }, edit) }],
  });
  let run = {};
  const crypto = {
    ...load("node:crypto"),
    randomFillSync: (bytes) => run.dice.fill(bytes),
    randomBytes: (count) => run.dice.fill(Buffer.alloc(count)),
    randomUUID: () => run.dice.uuid(),
  };
  const module = { exports: {} };
  compileFunction(outputFiles[0].text, ["module", "require", "setImmediate"], { filename: "reknock.cjs" })(
    module,
    (name) => (name === "node:crypto" ? crypto : load(name)),
    (callback) => run.timeline.immediates.push(callback),
  );
  const product = module.exports;
  return {
    ...product,
    /** Also uses up the pool of random bytes and restarts the id sequence, which the last run has left behind. */
    beginRun(dice, timeline) {
      const { state } = dice;
      run = { dice, timeline };
      product.newWebhookId(0);
      product.randomHex(2 * 4096);
      dice.state = state;
    },
  };
}
