import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { temporaryFolder } from "../support/dev-server.ts";
import { startScene } from "../support/reknock.ts";

/** The archive's files in a folder, in order, as `{key, bytes, lines}`. */
export function filesIn(folder) {
  const keys = readdirSync(folder, { recursive: true }).filter((key) => key.endsWith(".jsonl.gz"));
  return keys.sort().map((key) => {
    const bytes = readFileSync(join(folder, key));
    const lines = gunzipSync(bytes).toString().split("\n").slice(0, -1);
    return { key, bytes, lines: lines.map((line) => JSON.parse(line)) };
  });
}

export const linesIn = (folder) => filesIn(folder).flatMap(({ lines }) => lines);

/** The usual scene with an archive. `archived` hands the archiver what the stream has, and returns every line so far. */
export async function startArchiveScene({ payloads = false, ...options } = {}) {
  const folder = temporaryFolder();
  const scene = await startScene({ ...options, archive: { folder, payloads } });
  async function archived() {
    await scene.reknock.stream.drain();
    return linesIn(folder);
  }
  return { ...scene, folder, archived };
}
