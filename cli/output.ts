import { once } from "node:events";
import { stripVTControlCharacters } from "node:util";
import { stringify } from "../client/index.ts";

// Results go to stdout; notes and errors go to stderr.

const CONTROLS = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]+/gu;
/** The controls that JSON allows unescaped inside a string. */
const CONTROLS_IN_JSON = /[\x7f-\x9f\p{Bidi_Control}]/gu;

/** Names, errors and response bodies are written by tenants and their endpoints. On a terminal they stay text. */
export function plain(text: string): string {
  return stripVTControlCharacters(text).replace(CONTROLS, " ");
}

/** The same JSON value, in a spelling that cannot drive a terminal. */
export function terminalJson(json: string): string {
  return json
    .replace(CONTROLS_IN_JSON, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`)
    .replace(/\r\n?/g, "\n");
}

/** Waits while the reader is behind, so that a long output does not pile up in memory. */
export async function write(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, "drain");
}

export function print(line: string): Promise<void> {
  return write(`${plain(line)}\n`);
}

export async function printLines(text: string): Promise<void> {
  for (const line of text.split(/\r?\n/)) await print(line);
}

export function note(line: string): void {
  process.stderr.write(`${plain(line)}\n`);
}

function writeJson(json: string): Promise<void> {
  return write(`${process.stdout.isTTY ? terminalJson(json) : json}\n`);
}

export function printJson(value: unknown): Promise<void> {
  return writeJson(stringify(value, 2));
}

/** In JSON a line break can only be white space between tokens, so dropping it changes no value. */
export function printJsonLine(value: unknown): Promise<void> {
  return writeJson(stringify(value).replace(/[\r\n]/g, ""));
}

export function cell(value: unknown): string {
  if (value === null || value === undefined || value === "") return "-";
  if (Array.isArray(value)) return plain(value.join(","));
  return plain(typeof value === "object" ? stringify(value) : String(value));
}

/** By heading. */
export type Columns<Row> = Record<string, (row: Row) => unknown>;

export function aligned(cells: string[], widths: number[]): string {
  return cells
    .map((text, index) => text.padEnd(widths[index] ?? 0))
    .join("  ")
    .trimEnd();
}

async function printGrid(grid: string[][]): Promise<void> {
  const widths: number[] = [];
  for (const cells of grid)
    for (const [index, text] of cells.entries()) widths[index] = Math.max(widths[index] ?? 0, text.length);
  for (const cells of grid) await write(`${aligned(cells, widths)}\n`);
}

export function cellsOf<Row>(row: Row, columns: Columns<Row>): string[] {
  return Object.values(columns).map((read) => cell(read(row)));
}

export function printTable<Row>(rows: Row[], columns: Columns<Row>): Promise<void> {
  return printGrid([Object.keys(columns), ...rows.map((row) => cellsOf(row, columns))]);
}

export function printFields(record: object): Promise<void> {
  return printGrid(Object.entries(record).map(([name, value]) => [name, cell(value)]));
}

/** For a command that we print for someone to run. Ids can hold any of the shell's own characters. */
export function shellWord(text: string): string {
  return /^[\w.:@+/-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

export function figure(count: number | null): string {
  return (count ?? 0).toLocaleString("en-US");
}

export function counted(count: number, noun: string): string {
  return `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
}
