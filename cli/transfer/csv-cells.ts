import { NOT_UTF8 } from "../bulk/input.ts";
import type { Column } from "./columns.ts";
import { damageTo, unmark } from "./spreadsheet.ts";
import { BadCell } from "./values.ts";

export interface Cell {
  text: string;
  quoted: boolean;
}

/** How databases write no value. */
const NULL = /^(null|\\N)$/i;
const USE_JSON = "use JSON Lines if it is right as it stands";

/** Nothing is taken from a secret on a guess: where a cell could mean two secrets, it is refused. */
function secretOf({ text, quoted }: Cell, isExport: boolean): string {
  if (!quoted && text !== text.trim())
    throw new BadCell("begins or ends with a space; remove it, or put the cell in quotes if it belongs");
  if (NULL.test(text)) throw new BadCell(`could mean none; empty the cell, or ${USE_JSON}`);
  if (!isExport && unmark(text) !== text)
    throw new BadCell(`begins with a ' or = that may only mark it as text; remove that, or ${USE_JSON}`);
  return unmark(text);
}

/** Undefined if it is empty. The marks and spaces in a file that `export` wrote are known to be meant. */
export function readCell(column: Column, cell: Cell, isExport: boolean): unknown {
  const trimmed = cell.text.trim();
  if (trimmed === "" && !(cell.quoted && cell.text !== "" && column.kind === "secret")) return undefined;
  if (trimmed.includes("\uFFFD")) throw new BadCell(NOT_UTF8);
  if (/^".*[\r\n]/s.test(trimmed) && !isExport)
    throw new BadCell("opens a quote that is not closed, and has swallowed the rows below");
  const damage = (column.kind === "id" || column.kind === "secret") && damageTo(trimmed);
  if (damage)
    throw new BadCell(
      `looks like ${damage}; take it from its source again with the column as text, or ${USE_JSON}`,
    );
  if (column.kind === "secret") return secretOf(cell, isExport);
  if (NULL.test(trimmed)) return undefined;
  const text = unmark(isExport && column.kind === "prose" ? cell.text : trimmed);
  return column.read ? column.read(text) : text;
}
