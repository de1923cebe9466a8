import { bundleInto, NODE_BUNDLE } from "./bundle.ts";
import { lambdaPlugins } from "./lambda-plugins.ts";

function entryOf(name: string): string {
  return `functions/handlers/entries/${name}.ts`;
}

/** `dist/functions/<name>/` is that Lambda's whole asset. Its handler is `index.handler`. */
export async function buildFunctions(): Promise<void> {
  await Promise.all(
    ["api", "worker", "ingest", "sweeper", "archiver"].map((name) =>
      bundleInto(`dist/functions/${name}`, {
        ...NODE_BUNDLE,
        entryPoints: { index: entryOf(name) },
        outExtension: { ".js": ".mjs" },
        minifyWhitespace: true,
        minifySyntax: true,
        plugins: lambdaPlugins(entryOf(name)),
      }),
    ),
  );
}
