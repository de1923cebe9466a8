import { createHash, randomBytes } from "node:crypto";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import type { Readable } from "node:stream";

/** Twice the limit on `event_data`, which leaves room for any other fields. */
export const MAX_PIECE_BYTES = 512 * 1024;
export const NOT_UTF8 = "is not valid UTF-8; save the file as UTF-8";
const RUN_NAME_BYTES = 8;

/** It drops a byte order mark, so files that were joined with `cat` are read too. */
const utf8 = new TextDecoder("utf-8", { fatal: true });

export interface Input {
  stream: Readable;
  /** Unknown for a pipe. */
  sizeBytes?: number;
  /** The same for the same file. A pipe cannot be read twice, so its name is random. */
  name(): Promise<string>;
}

async function digestOf(path: string): Promise<string> {
  const digest = createHash("sha256");
  for await (const chunk of createReadStream(path)) digest.update(chunk);
  return digest.digest().toString("hex", 0, RUN_NAME_BYTES);
}

/** `-` is stdin. */
export async function openInput(path: string): Promise<Input> {
  const randomName = async (): Promise<string> => randomBytes(RUN_NAME_BYTES).toString("hex");
  if (path === "-") return { stream: process.stdin, name: randomName };
  const stats = await stat(path).catch((error: NodeJS.ErrnoException) => {
    throw error.code === "ENOENT" ? new Error(`There is no file ${path}.`) : error;
  });
  if (stats.isDirectory()) throw new Error(`${path} is a folder, not a file.`);
  const stream = createReadStream(path);
  return stats.isFile()
    ? { stream, sizeBytes: stats.size, name: () => digestOf(path) }
    : { stream, name: randomName };
}

export function decode(parts: Buffer[], bytes: number): { text: string } | { problem: string } {
  if (bytes > MAX_PIECE_BYTES) return { problem: "is longer than 512 KiB" };
  try {
    return { text: utf8.decode(Buffer.concat(parts)) };
  } catch {
    return { problem: NOT_UTF8 };
  }
}

/** For one event's data, which may have several lines. */
export async function readWhole(path: string): Promise<string> {
  const parts: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of (await openInput(path)).stream) {
    parts.push(chunk);
    bytes += chunk.length;
    if (bytes > MAX_PIECE_BYTES) break;
  }
  const decoded = decode(parts, bytes);
  if ("problem" in decoded) throw new Error(`${path === "-" ? "stdin" : path} ${decoded.problem}.`);
  return decoded.text;
}
