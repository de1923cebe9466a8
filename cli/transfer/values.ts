import { RawJson } from "../../client/index.ts";
import { durationMs } from "../arguments.ts";

// Readers of what people type into a cell. Whatever the API checks is left to the API.

/** Its message completes a sentence that begins with the column's name, and never quotes the cell. */
export class BadCell extends Error {}

const YES = /^(true|t|yes|y|1|on|x|verdadeiro|verdadero|sim|wahr|vrai)$/i;
const NO = /^(false|f|no|n|0|off|falso|não|nao|falsch|faux)$/i;

/** A spreadsheet saves TRUE and FALSE in the language of its menus. */
export function yesOrNo(text: string): boolean {
  if (YES.test(text) || NO.test(text)) return YES.test(text);
  throw new BadCell("must be true or false");
}

/** No count here is over 1,000, so the one separator of thousands that can occur is spelt out. */
export function count(text: string): number {
  if (/^1[.,]000$/.test(text)) throw new BadCell("could be 1 or 1000; write it with no separator");
  if (/^(1[\s'’]000|1,000\.0+|1\.000,0+)$/.test(text)) return 1000;
  const value = /^\+?\d+([.,]\d+)?(e\+?\d+)?$/i.test(text) ? Number(text.replace(",", ".")) : undefined;
  if (Number.isInteger(value) && !/[.,]\d{3}$/.test(text)) return value as number;
  throw new BadCell("must be a whole number");
}

export function duration(text: string): number {
  const ms = durationMs(text.replace(/^(\d+)[.,]0{1,2}$/, "$1"));
  if (ms === undefined) throw new BadCell("must be in whole seconds, or like 90s, 15m or 2h");
  return ms / 1000;
}

/** Reads a JSON array too, and the `{a,b}` and `['a', 'b']` that databases and scripts print. */
export function list(text: string): string[] {
  return text
    .replace(/^[[{](.*)[\]}]$/s, "$1")
    .split(/[,;|\r\n]/)
    .map((item) => item.trim().replace(/^["'“‘](.*)["'”’]$/, "$1"))
    .filter((item) => item !== "");
}

export function retryPolicy(text: string): string | number[] {
  if (!/^[[{\d]/.test(text)) return text;
  if (/^\d+,\d+ ?[a-z]+$/i.test(text))
    throw new BadCell("could be one gap with a decimal comma, or two; put a space after the comma for two");
  return list(text).map(duration);
}

/** As typed, so that the API sees a number too large to compare. */
export function jsonObject(text: string): RawJson {
  try {
    if (text.startsWith("{")) return new RawJson(text);
  } catch {
    // The parser's own message would quote the cell, which may hold a secret.
  }
  throw new BadCell(`must be a JSON object${/[“”]/.test(text) ? ", with straight quotes" : ""}`);
}

/** A PEM has no backslash of its own, so `\n` can only stand for a line break. */
export function pem(text: string): string {
  return text.replace(/(\\r)?\\n/g, "\n");
}

/** PENDING and ERROR, as an export has them, are Reknock's own findings about an endpoint that is switched on. */
export function status(text: string): "ACTIVE" | "DISABLED" {
  if (/^(active|enabled|pending|error)$/i.test(text)) return "ACTIVE";
  if (/^(disabled|inactive)$/i.test(text)) return "DISABLED";
  throw new BadCell("must be ACTIVE or DISABLED");
}
