import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { NODE_BUNDLE } from "./bundle.ts";

// The bundles hold other people's code, whose licences ask to travel with it.

const { metafile } = await build({
  ...NODE_BUNDLE,
  entryPoints: ["functions/handlers/entries/*.ts", "cli/main.ts", "infra/index.ts", "portal/main.tsx"],
  external: ["aws-cdk-lib", "constructs"],
  outdir: "dist",
  write: false,
  metafile: true,
});

const folders = Object.keys(metafile.inputs).flatMap(
  (path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? [],
);
const packagesByLicence = new Map<string, string[]>();
for (const folder of [...new Set(folders)].sort()) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  const text = file ? readFileSync(join(folder, file), "utf8").trim() : `Licensed under ${license}.`;
  packagesByLicence.set(text, [...(packagesByLicence.get(text) ?? []), `${name} ${version}`]);
}

const sections = [...packagesByLicence].map(([text, packages]) => `${packages.join("\n")}\n\n${text}\n`);
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", sections.join(`\n${"=".repeat(80)}\n\n`));
