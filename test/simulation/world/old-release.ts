import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { loadProduct } from "./product.ts";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));

/** The release that wrote format 1. */
const COMMIT = "b6ddc37";
const EXPORTED = ["api", "ingest", "sweeper", "worker", "timeouts"]
  .map((name) => `handlers/${name}`)
  .concat("model/ids", "runtime/runtime", "secrets/admin-tokens", "secrets/keyring");

/** A shallow clone or a tarball does not have it, and its runs then begin on the present code. */
export const HAS_OLD_RELEASE =
  spawnSync("git", ["cat-file", "-e", `${COMMIT}:functions`], { cwd: ROOT }).status === 0;

/** Unpacked beside its final place and then moved, since several processes may do this at once. */
function unpack(folder) {
  mkdirSync(`${ROOT}/.cache`, { recursive: true });
  const draft = mkdtempSync(`${folder}-`);
  const input = execFileSync("git", ["archive", COMMIT, "functions", "package.json"], {
    cwd: ROOT,
    maxBuffer: 2 ** 26,
  });
  execFileSync("tar", ["-x", "-C", draft], { input });
  // No run asks for the portal, so it is not built.
  mkdirSync(`${draft}/dist/portal`, { recursive: true });
  writeFileSync(`${draft}/dist/portal/assets.ts`, 'export const [SCRIPT, STYLES] = ["", ""];');
  try {
    renameSync(draft, folder);
  } catch {
    rmSync(draft, { recursive: true });
  }
}

/** Its own handlers, from the repository's history. */
export function loadOldRelease() {
  const folder = `${ROOT}/.cache/functions-${COMMIT}`;
  if (!existsSync(folder)) unpack(folder);
  return loadProduct([], { folder: `${folder}/functions`, exported: EXPORTED });
}
