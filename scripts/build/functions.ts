import { bundleInto, NODE_BUNDLE } from "./bundle.ts";
import { LAMBDA_PLUGINS } from "./lambda-plugins.ts";

/** `dist/functions/<name>/` is that Lambda's whole asset. Its handler is `index.handler`. */
export async function buildFunctions(): Promise<void> {
  await Promise.all(
    ["api", "worker", "ingest", "sweeper", "archiver"].map((name) =>
      bundleInto(`dist/functions/${name}`, {
        ...NODE_BUNDLE,
        entryPoints: { index: `functions/handlers/entries/${name}.ts` },
        outExtension: { ".js": ".mjs" },
        minifyWhitespace: true,
        minifySyntax: true,
        plugins: LAMBDA_PLUGINS,
      }),
    ),
  );
}
