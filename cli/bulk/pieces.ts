import { decode, MAX_PIECE_BYTES, peek } from "./input.ts";

/** The text of one event, or why it cannot be read. `number` counts the input's lines or items, from 1. */
export type Piece = { number: number; endOffset: number } & ({ text: string } | { problem: string });

export interface Pieces {
  unit: "line" | "item";
  pieces: AsyncIterable<Piece>;
}

const LINE_FEED = 0x0a;
/** Enough to see how any file begins. */
const MAX_OPENING_BYTES = 4096;

/** Gathers a piece's bytes before decoding them, so one bad byte spoils one piece. It holds no more than the limit. */
class Gatherer {
  private parts: Buffer[] = [];
  private count = 0;
  bytes = 0;

  add(part: Buffer): void {
    this.bytes += part.length;
    if (this.bytes <= MAX_PIECE_BYTES) this.parts.push(part);
  }

  finish(endOffset: number): Piece {
    const piece = { number: ++this.count, endOffset, ...decode(this.parts, this.bytes) };
    this.parts = [];
    this.bytes = 0;
    return piece;
  }
}

export async function* linesOf(chunks: AsyncIterable<Buffer>): AsyncGenerator<Piece> {
  const line = new Gatherer();
  let offset = 0;
  for await (const chunk of chunks) {
    for (let start = 0; start < chunk.length; ) {
      const feedAt = chunk.indexOf(LINE_FEED, start);
      const end = feedAt < 0 ? chunk.length : feedAt;
      line.add(chunk.subarray(start, end));
      if (feedAt >= 0) yield line.finish(offset + end + 1);
      start = end + 1;
    }
    offset += chunk.length;
  }
  if (line.bytes > 0) yield line.finish(offset);
}

/** White space, commas and the bytes of a byte order mark, in Latin-1. */
const BETWEEN_ITEMS = " \t\r\n,\xef\xbb\xbf";

/**
 * The items of JSON arrays, or values that follow one another as `jq` prints them. It follows only strings and
 * brackets; each item is parsed later. Once those are broken no item's end can be trusted, so it stops.
 */
export async function* itemsOf(chunks: AsyncIterable<Buffer>): AsyncGenerator<Piece> {
  const item = new Gatherer();
  let [inArray, inItem, inString, escaped] = [false, false, false, false];
  let [depth, offset, line] = [0, 0, 1];
  for await (const chunk of chunks) {
    const text = chunk.toString("latin1");
    let start = 0;
    for (let at = 0; at < text.length; at++) {
      const char = text.charAt(at);
      if (char === "\n" && inString)
        throw new Error(`Line ${line} ends inside a string. Is a quote missing?`);
      if (char === "\n") line++;
      if (inItem && !inString && depth === 0 && ",]\n".includes(char)) {
        item.add(chunk.subarray(start, at));
        inItem = false;
        yield item.finish(offset + at);
      }
      if (!inItem) {
        if (char === (inArray ? "]" : "[")) inArray = !inArray;
        else if (!BETWEEN_ITEMS.includes(char)) [inItem, start] = [true, at];
        if (!inItem) continue;
      }
      if (escaped) escaped = false;
      else if (inString) [escaped, inString] = [char === "\\", char !== '"'];
      else if (char === '"') inString = true;
      else if (char === "{" || char === "[") depth++;
      else if ((char === "}" || char === "]") && --depth <= 0) {
        if (depth < 0) throw new Error(`Line ${line} has a ${char} that closes nothing.`);
        item.add(chunk.subarray(start, at + 1));
        inItem = false;
        yield item.finish(offset + at + 1);
      }
    }
    if (inItem) item.add(chunk.subarray(start));
    offset += chunk.length;
  }
  if (inItem || inArray) throw new Error("The input ends before its JSON does. Was it cut short?");
}

/** JSON Lines, unless it begins with an array or with a brace on a line of its own. */
export async function piecesOf(stream: AsyncIterable<Buffer>): Promise<Pieces> {
  const signOf = (bytes: Buffer): RegExpExecArray | null =>
    /^\s*(?:(\[|\{[ \t]*[\r\n])|\{[ \t]*[^ \t]|[^\s{\uFFFD])/.exec(bytes.toString());
  const { opening, chunks } = await peek(
    stream,
    (bytes) => bytes.length >= MAX_OPENING_BYTES || !!signOf(bytes),
  );
  return signOf(opening)?.[1]
    ? { unit: "item", pieces: itemsOf(chunks) }
    : { unit: "line", pieces: linesOf(chunks) };
}
