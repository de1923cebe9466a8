import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { type BuildOptions, build } from "esbuild";

const FOLDER = "dist/portal";

/** Each is bundled by itself, so that none adds a byte to another's download. */
export const PAGES = {
  portal: { script: "portal/main.tsx", styles: "portal/styles/index.css" },
  console: { script: "portal/console/main.tsx", styles: "portal/console/console.css" },
};

const FOR_BROWSERS = {
  bundle: true,
  minify: true,
  format: "esm",
  mainFields: ["browser", "module", "main"],
  target: ["chrome123", "firefox125", "safari17.5"],
  charset: "utf8",
  write: false,
  metafile: true,
} satisfies BuildOptions;

async function bundle(name: string, { script, styles }: { script: string; styles: string }) {
  const names = { outdir: FOLDER, entryNames: `${name}-[hash]`, chunkNames: "[name]-[hash]" };
  const [{ outputFiles, metafile }, sheet] = await Promise.all([
    build({ ...FOR_BROWSERS, ...names, entryPoints: [script], splitting: true }),
    build({ ...FOR_BROWSERS, entryPoints: [styles] }),
  ]);
  const firstLoad = Object.entries(metafile.outputs)
    .filter(([, { entryPoint }]) => entryPoint === script)
    .flatMap(([path, { imports }]) => [
      path,
      ...imports.filter(({ kind }) => kind === "import-statement").map((chunk) => chunk.path),
    ]);
  return {
    name,
    page: { styles: sheet.outputFiles[0]?.text, scripts: firstLoad.map((path) => basename(path)) },
    files: outputFiles.map(({ path, text }) => [basename(path), text]),
  };
}

/**
 * Writes the pages' scripts and styles as one module. The API imports it on first use, so every bundle of
 * the API gets it as a chunk of its own. It must therefore be built before them.
 */
export async function buildPortal(): Promise<void> {
  const built = await Promise.all(Object.entries(PAGES).map(([name, sources]) => bundle(name, sources)));
  const pages = Object.fromEntries(built.map(({ name, page }) => [name, page]));
  const files = built.flatMap((one) => one.files);
  const draft = `${FOLDER}/${process.pid}.draft`;
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(
    draft,
    `export const PAGES = ${JSON.stringify(pages)};\n` +
      `export const SCRIPTS = new Map<string, string>(${JSON.stringify(files)});\n`,
  );
  renameSync(draft, `${FOLDER}/assets.ts`);
}
