import { resolve } from "node:path";
import { build, type Plugin } from "esbuild";
import { NODE_BUNDLE } from "../../scripts/build/bundle.ts";

export const OUTPUT_FOLDER = resolve(".cache/bench");

export function built(name: string): string {
  return `${OUTPUT_FOLDER}/${name}`;
}

const tunedClients: Plugin = {
  name: "tuned-clients",
  setup: (bundler) =>
    bundler.onResolve({ filter: /^\.\/clients\.ts$/ }, () => ({
      path: resolve("bench/peers/tuned/clients.ts"),
    })),
};

/** Bundles the peers as esbuild and CDK's NodejsFunction do by default (CommonJS), and the tuned one as ESM. */
export async function buildBundles(): Promise<void> {
  const shared = { outdir: OUTPUT_FOLDER, minify: true, logLevel: "error" } as const;
  await Promise.all([
    build({
      ...shared,
      bundle: true,
      platform: "node",
      target: "node20",
      outExtension: { ".js": ".cjs" },
      entryPoints: {
        "plain-api": "bench/peers/plain/api.ts",
        "plain-worker": "bench/peers/plain/worker.ts",
        "self-hosted-front": "bench/peers/self-hosted/front.ts",
        "self-hosted-worker": "bench/peers/self-hosted/worker.ts",
      },
    }),
    build({
      ...NODE_BUNDLE,
      ...shared,
      splitting: false,
      outExtension: { ".js": ".mjs" },
      entryPoints: {
        host: "bench/harness/host.ts",
        "tell-usage": "bench/harness/tell-usage.ts",
        "tuned-api": "bench/peers/plain/api.ts",
      },
      plugins: [tunedClients],
    }),
  ]);
}
