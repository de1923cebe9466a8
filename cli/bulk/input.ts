import { createHash, randomBytes } from "node:crypto";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import type { Readable } from "node:stream";

/** Twice the limit on `event_data`, which leaves room for any other fields. */
export const MAX_PIECE_BYTES = 512 * 1024;
export const NOT_UTF8 = "is not valid UTF-8; save the file as UTF-8";
const TOO_LONG = "is longer than 512 KiB";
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

/** Reads how an input begins. `chunks` is still the whole of it. */
export async function peek(
  stream: AsyncIterable<Buffer>,
  isEnough: (opening: Buffer) => boolean,
): Promise<{ opening: Buffer; chunks: AsyncIterable<Buffer> }> {
  const rest = stream[Symbol.asyncIterator]();
  let opening = Buffer.alloc(0);
  while (!isEnough(opening)) {
    const { done, value } = await rest.next();
    if (done) break;
    opening = Buffer.concat([opening, value]);
  }
  async function* chunks(): AsyncGenerator<Buffer> {
    yield opening;
    yield* { [Symbol.asyncIterator]: () => rest };
  }
  return { opening, chunks: chunks() };
}

export function decode(parts: Buffer[], bytes: number): { text: string } | { problem: string } {
  if (bytes > MAX_PIECE_BYTES) return { problem: TOO_LONG };
  try {
    return { text: utf8.decode(Buffer.concat(parts)) };
  } catch {
    return { problem: NOT_UTF8 };
  }
}

/** For a line of JSON Lines that does not parse. */
export function faultOfLineEnds(line: string): string | undefined {
  return /\}\r+\{/.test(line) ? "has lines that end in CR alone; save the file with LF or CRLF" : undefined;
}

/** For what is used whole, such as one event's data or a certificate. */
export async function readBytes(path: string): Promise<Buffer> {
  const { opening } = await peek((await openInput(path)).stream, ({ length }) => length > MAX_PIECE_BYTES);
  if (opening.length > MAX_PIECE_BYTES) throw new Error(`${nameOf(path)} ${TOO_LONG}.`);
  return opening;
}

export async function readWhole(path: string): Promise<string> {
  const bytes = await readBytes(path);
  const decoded = decode([bytes], bytes.length);
  if ("problem" in decoded) throw new Error(`${nameOf(path)} ${decoded.problem}.`);
  return decoded.text;
}

export function nameOf(path: string): string {
  return path === "-" ? "stdin" : path;
}
