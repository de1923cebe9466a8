import { getOrMake } from "../get-or-make.ts";

// Parts of a publisher's JSON as the very bytes that were sent. Parsing would round its numbers and respell its strings.

/** The members to look for, and within each, its own. An array's members are named by position. */
export type Wanted = Map<string, Wanted>;

export interface Slice {
  json: Buffer;
  members?: Map<string, Slice>;
}

export function wantedFor(paths: string[][]): Wanted {
  const root: Wanted = new Map();
  for (const path of paths) {
    let level = root;
    for (const name of path) level = getOrMake(level, name, () => new Map());
  }
  return root;
}

export const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const OPEN_OBJECT = 0x7b;

const opens = (byte?: number): boolean => byte === OPEN_OBJECT || byte === 0x5b;
const closes = (byte?: number): boolean => byte === undefined || byte === 0x7d || byte === 0x5d;
/** White space, a comma or a colon. */
const separates = (byte = QUOTE): boolean => byte <= 0x20 || byte === 0x2c || byte === 0x3a;

function nextToken(json: Buffer, from: number): number {
  let at = from;
  while (separates(json[at])) at++;
  return at;
}

function endOfString(json: Buffer, start: number): number {
  let at = start + 1;
  while (at < json.length && json[at] !== QUOTE) at += json[at] === BACKSLASH ? 2 : 1;
  return at + 1;
}

function endOfValue(json: Buffer, start: number): number {
  let at = start;
  for (let depth = 0; at < json.length && (depth > 0 || !(separates(json[at]) || closes(json[at]))); ) {
    const byte = json[at];
    depth += opens(byte) ? 1 : closes(byte) ? -1 : 0;
    at = byte === QUOTE ? endOfString(json, at) : at + 1;
  }
  return at;
}

function sliceAt(json: Buffer, start: number, wanted: Wanted): Slice {
  if (wanted.size === 0 || !opens(json[start]))
    return { json: json.subarray(start, endOfValue(json, start)) };
  const members = new Map<string, Slice>();
  let at = nextToken(json, start + 1);
  for (let position = 0; !closes(json[at]); position++) {
    let name = String(position);
    if (json[start] === OPEN_OBJECT) {
      const end = endOfString(json, at);
      name = JSON.parse(json.toString("utf8", at, end));
      at = nextToken(json, end);
    }
    const within = wanted.get(name);
    const member = within && sliceAt(json, at, within);
    if (member) members.set(name, member);
    at = nextToken(json, member ? at + member.json.length : endOfValue(json, at));
  }
  return { json: json.subarray(start, at + 1), members };
}

/** One pass over valid JSON, however much is wanted. Of two members with one name the last counts, as in JSON.parse. */
export function sliceJson(json: Buffer, wanted: Wanted): Slice {
  return wanted.size === 0 ? { json } : sliceAt(json, nextToken(json, 0), wanted);
}
