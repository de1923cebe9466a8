import { pipeline } from "node:stream";
import { CsvError, type Options, parse } from "csv-parse";
import { parse as parseText } from "csv-parse/sync";
import { MAX_PIECE_BYTES } from "../bulk/input.ts";
import { type Column, columnNamed, fieldsOf, looseName, type Row, unknownColumns } from "./columns.ts";
import { type Cell, readCell } from "./csv-cells.ts";

const DELIMITERS = [",", ";", "\t", "|"];

/** Forgiving, so that a bad row spoils only itself. Nothing is trimmed, for the sake of secrets. */
const DIALECT: Options = {
  bom: true,
  record_delimiter: ["\r\n", "\n", "\r"],
  relax_column_count: true,
  relax_quotes: true,
  max_record_size: MAX_PIECE_BYTES,
};

interface Header {
  /** Of its row, from 1. */
  number: number;
  headings: string[];
  delimiter: string[];
}

/** The header is the first row with a `url` or `type` column, and the delimiter is whichever splits it into most columns. */
function findHeader(opening: Buffer): Header {
  const candidates = DELIMITERS.flatMap((mark) => [[mark], [`${mark} `, mark]]).flatMap((delimiter) => {
    // The opening can end inside a quoted cell.
    const records = parseText(opening, { ...DIALECT, delimiter, skip_records_with_error: true });
    const at = records.findIndex((cells) => cells.some((cell) => ["url", "type"].includes(looseName(cell))));
    const headings = records[at];
    if (!headings) return [];
    // A space after the delimiter is dropped only in a file whose header has it too.
    const isPadded = headings.some((heading) => heading.startsWith(" "));
    return [
      { number: at + 1, headings, delimiter, score: 2 * headings.filter(columnNamed).length - +isPadded },
    ];
  });
  const [best] = candidates.sort((a, b) => b.score - a.score);
  if (best) return best;
  if (opening.includes("PK\x03\x04"))
    throw new Error("This is a workbook or a zip file. Save the sheet as CSV.");
  throw new Error(
    "No header was found. A CSV file needs a row that names its columns, with url or type among them.",
  );
}

/** By position: undefined for one that is left out. */
function columnsOf({ headings, number }: Header, ignored: Set<string>): (Column | undefined)[] {
  const isWanted = (heading: string): boolean => heading.trim() !== "" && !ignored.has(looseName(heading));
  const unknown = headings.filter((heading) => isWanted(heading) && !columnNamed(heading));
  if (unknown.length > 0) throw new Error(`In the header, row ${number}, ${unknownColumns(unknown)}.`);
  const columns = headings.map((heading) => (isWanted(heading) ? columnNamed(heading) : undefined));
  const names = columns.flatMap((column) => column?.name.toLowerCase() ?? []);
  const twice = names.find((name, at) => names.indexOf(name) !== at);
  if (twice) throw new Error(`The header, row ${number}, has the column ${twice} twice.`);
  return columns;
}

/** Rows are numbered as a spreadsheet shows them. Where cells have line breaks, an editor's line is named too. */
export async function* csvRows(
  opening: Buffer,
  chunks: AsyncIterable<Buffer>,
  ignored: Set<string>,
): AsyncGenerator<Row> {
  const header = findHeader(opening);
  const columns = columnsOf(header, ignored);
  const isExport = columns.some((column) => column?.name === "subscription_key");
  const parser = parse({
    ...DIALECT,
    delimiter: header.delimiter,
    cast: (text, { quoting }): Cell => ({ text, quoted: quoting }),
  });
  // A failure to read reaches the loop below, through the parser.
  const records: AsyncIterable<Cell[]> = pipeline(chunks, parser, () => undefined);

  function read(cells: Cell[]): ReturnType<typeof fieldsOf> {
    const stray = cells.findIndex(({ text }, at) => text.trim() !== "" && !header.headings[at]?.trim());
    if (stray >= 0)
      return {
        problem: `column ${stray + 1} has a value but no heading; does a cell need quotes around it?`,
      };
    const named = cells.flatMap((cell, at): [Column, Cell][] => (columns[at] ? [[columns[at], cell]] : []));
    return fieldsOf(named, (column, cell) => readCell(column, cell, isExport));
  }

  let [number, nextLine] = [0, 1];
  try {
    for await (const cells of records) {
      const where = ++number === nextLine ? `row ${number}` : `row ${number} (line ${nextLine})`;
      nextLine += cells.reduce((lines, { text }) => lines + (text.match(/\r\n?|\n/g)?.length ?? 0), 1);
      const isEmpty = cells.every(({ text }) => text.trim() === "");
      const isHeaderAgain = cells.every(({ text }, at) => text.trim() === header.headings[at]?.trim());
      if (number > header.number && !isEmpty && !isHeaderAgain)
        yield { number, where, endOffset: parser.info.bytes, ...read(cells) };
    }
  } catch (error) {
    // The parser's own message can quote a cell.
    if (!(error instanceof CsvError)) throw error;
    throw new Error(`Row ${parser.info.records + 1} opens a quote that is not closed, or is over 512 KiB.`);
  }
}
