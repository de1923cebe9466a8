import { relative, resolve } from "node:path";
import type { Plugin } from "esbuild";

/** Serves the imports that match from generated code. */
function replacing(
  name: string,
  filter: RegExp,
  replace: (path: string) => string | Promise<string>,
): Plugin {
  return {
    name,
    setup(build) {
      build.onResolve({ filter }, ({ path, namespace }) =>
        namespace === name ? undefined : { path, namespace: name },
      );
      build.onLoad({ filter: /./, namespace: name }, async ({ path }) => ({
        contents: await replace(path),
        resolveDir: ".",
      }));
    },
  };
}

/**
 * An ES import of a built-in module runs all of its lazy getters. From Node 22 on, `node:http` has one that
 * loads the whole of undici (nodejs/node#59686). `require` runs none, and unused names are shaken out.
 */
const requiredBuiltIns = replacing("built-in", /^node:/, async (path) => {
  const names = Object.keys(await import(path)).filter((name) => name !== "default");
  const named = names.map((name) => `export const ${name} = /* @__PURE__ */ (() => whole.${name})();`);
  return `const whole = /* @__PURE__ */ require("${path}"); export default whole; ${named.join(" ")}`;
});

/** Lambda gives credentials in the environment, once, so the SSO, STS and metadata clients stay out. */
const environmentCredentials = replacing(
  "credentials",
  /^@aws-sdk\/credential-provider-node$/,
  () => `import { fromEnv } from "@aws-sdk/credential-provider-env";
    export function defaultProvider(init) { let found; return () => (found ??= fromEnv(init)()); }`,
);

/** middy imports web streams, which are slow to load, for one `instanceof` in a mode that no handler uses. */
const lazyWebStreams = replacing(
  "web-streams",
  /^node:stream\/web$/,
  () =>
    "export const ReadableStream = { [Symbol.hasInstance]: (value) => value instanceof globalThis.ReadableStream };",
);

/**
 * esbuild makes a chunk for each set of entries that share code, so each lazy import would cut what a cold start
 * loads into more files. If every lazy module also imports the function's entry, all of that stays in one chunk.
 */
function oneEagerChunk(entry: string): Plugin {
  return {
    name: "one-eager-chunk",
    setup(build) {
      // The wrapper passes on a default export, which most modules do not have.
      build.initialOptions.logOverride = { "import-is-undefined": "silent" };
      build.onResolve({ filter: /./ }, ({ kind, path, resolveDir }) => {
        if (kind !== "dynamic-import") return undefined;
        return {
          path: path.startsWith(".") ? `./${relative(".", resolve(resolveDir, path))}` : path,
          namespace: "lazy",
        };
      });
      build.onLoad({ filter: /./, namespace: "lazy" }, ({ path }) => {
        const lazy = JSON.stringify(path);
        return {
          contents: `import ${JSON.stringify(resolve(entry))}; export * from ${lazy};
            import * as all from ${lazy}; export default all.default;`,
          resolveDir: ".",
        };
      });
    },
  };
}

/** Each shortens a cold start, and none changes what a function does in Lambda. */
export function lambdaPlugins(entry: string): Plugin[] {
  return [oneEagerChunk(entry), lazyWebStreams, requiredBuiltIns, environmentCredentials];
}
