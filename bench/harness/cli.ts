import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import type { GatewayResponse } from "../../functions/api/gateway.ts";
import { gatewayServer } from "../../local/gateway.ts";
import { type Listening, listen } from "../../local/listen.ts";
import { built } from "./bundles.ts";
import type { Hosted } from "./hosted.ts";
import type { Usage } from "./usage.ts";

export const CLI = resolve("dist/cli/reknock.js");

export interface Ran extends Usage {
  wallMs: number;
  /** On stdout. */
  lines: number;
  /** The last piece of stdout, which is all of a short output. */
  tail: string;
}

/** Runs Node to its end, and throws unless that is a success. */
export async function runNode(args: string[], env: Record<string, string> = {}): Promise<Ran> {
  const start = performance.now();
  const child = spawn(process.execPath, ["--import", pathToFileURL(built("tell-usage.mjs")).href, ...args], {
    env,
    stdio: ["ignore", "pipe", "pipe", "pipe"],
  });
  const [, stdout, stderr, told] = child.stdio as unknown as [null, Readable, Readable, Readable];
  let [lines, last] = [0, Buffer.of() as Buffer];
  stdout.on("data", (chunk: Buffer) => {
    last = chunk;
    for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) lines++;
  });
  const [complaint, usage, [code]] = await Promise.all([text(stderr), text(told), once(child, "close")]);
  if (code !== 0) throw new Error(`node ${args.join(" ")} ended with ${code}: ${complaint}`);
  return { ...JSON.parse(usage), wallMs: performance.now() - start, lines, tail: last.toString() };
}

/** An HTTP port in front of the API's bundle. `roundTripMs` stands for the network between it and its caller. */
export function serve(api: Hosted, roundTripMs = 0): Promise<Listening> {
  return listen(
    gatewayServer(async (event) => {
      if (roundTripMs > 0) await sleep(roundTripMs);
      return (await api.invoke<GatewayResponse>(event)).result;
    }),
  );
}
