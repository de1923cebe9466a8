import { RawJson } from "../../client/index.ts";
import { childrenOf } from "../../functions/requests/raw-json.ts";
import { faultOfLineEnds } from "../bulk/input.ts";
import type { Pieces } from "../bulk/pieces.ts";
import { type Column, columnNamed, fieldsOf, looseName, type Row, unknownColumns } from "./columns.ts";
import { BadCell, jsonObject } from "./values.ts";

function readMember(column: Column, json: string): unknown {
  const value: unknown = JSON.parse(json);
  if (value === null) return column.clearable ? null : undefined;
  if (typeof value === "string") {
    if (column.kind === "secret" || column.kind === "prose") return value;
    if (value.trim() === "") return undefined;
    return column.read ? column.read(value.trim()) : value.trim();
  }
  if (column.read === jsonObject) return new RawJson(json);
  if (column.read) return column.name === "status" ? column.read(json) : value;
  // JavaScript's numbers would round a long id.
  if (/^-?\d+$/.test(json)) return json;
  throw new BadCell("must be a string");
}

function read(text: string, ignored: Set<string>): ReturnType<typeof fieldsOf> {
  try {
    jsonObject(text);
  } catch {
    return { problem: faultOfLineEnds(text) ?? "is not a valid JSON object" };
  }
  const cells: [Column, string][] = [];
  const unknown: string[] = [];
  for (const { name = "", text: json } of childrenOf(text)) {
    if (ignored.has(looseName(name))) continue;
    const column = columnNamed(name);
    if (column) cells.push([column, json]);
    else unknown.push(name);
  }
  return unknown.length > 0 ? { problem: unknownColumns(unknown) } : fieldsOf(cells, readMember);
}

export async function* jsonRows({ unit, pieces }: Pieces, ignored: Set<string>): AsyncGenerator<Row> {
  for await (const piece of pieces) {
    const place = { number: piece.number, where: `${unit} ${piece.number}`, endOffset: piece.endOffset };
    if ("problem" in piece) yield { ...place, problem: piece.problem };
    else if (piece.text.trim() !== "") yield { ...place, ...read(piece.text.trim(), ignored) };
  }
}
