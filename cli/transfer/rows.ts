import { peek } from "../bulk/input.ts";
import { piecesOf } from "../bulk/pieces.ts";
import { looseName, type Rows } from "./columns.ts";
import { csvRows } from "./csv-rows.ts";
import { jsonRows } from "./json-rows.ts";

/** Enough for a header and any title above it. */
const OPENING_BYTES = 16 * 1024;

/** JSON or CSV, by how it begins: a pipe has no name to tell by. */
export async function rowsOf(stream: AsyncIterable<Buffer>, ignoredColumns: string[]): Promise<Rows> {
  const ignored = new Set(ignoredColumns.map(looseName));
  const { opening, chunks } = await peek(stream, ({ length }) => length >= OPENING_BYTES);
  if (!/^\s*(\{|\[\s*[{\]]|$)/.test(opening.toString()))
    return { unit: "row", rows: csvRows(opening.subarray(0, OPENING_BYTES), chunks, ignored) };
  const pieces = await piecesOf(chunks);
  return { unit: pieces.unit, rows: jsonRows(pieces, ignored) };
}
