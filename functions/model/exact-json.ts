import { randomUUID } from "node:crypto";

// JavaScript's numbers cannot hold 9007199254740993 or 1.10. Such a number goes through JSON.parse and
// JSON.stringify as a string, behind a mark that no sender can guess.

export const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|[-\d][-+.\deE]*/g;

let mark: string | undefined;

function markOf(): string {
  mark ??= randomUUID();
  return mark;
}

export function markNumber(text: string): string {
  return markOf() + text;
}

/** The number that a marked string stands for, as it was written. */
export function markedNumber(value: unknown): string | undefined {
  return typeof value === "string" && value.startsWith(markOf()) ? value.slice(markOf().length) : undefined;
}

/** `json` must be valid. */
export function markNumbers(json: string): string {
  return json.replace(STRING_OR_NUMBER, (token) =>
    token.startsWith('"') || String(Number(token)) === token ? token : `"${markNumber(token)}"`,
  );
}

/** Like JSON.stringify, but marked numbers are written as they were read. */
export function stringifyMarked(value: unknown): string {
  return JSON.stringify(value).replace(new RegExp(`"${markOf()}([^"]*)"`, "g"), "$1");
}

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
