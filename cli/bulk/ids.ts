import { canonicalKey } from "../../functions/model/ids.ts";
import { eventId } from "../../functions/requests/fields.ts";
import { damageTo, unmark } from "../transfer/spreadsheet.ts";
import { nameOf, openInput } from "./input.ts";
import { linesOf } from "./pieces.ts";

const HEADING = /^(event[ _-]?)?ids?$/i;

function faultOf(line: string, id: string): string | undefined {
  // Each would pass for an id that matches nothing, and the events that were meant would go out.
  if (
    /^(\{\s*("|$)|\[\s*("|\d+,|$))|^".*"[,;]|[,;]$/.test(line) ||
    line.split(/[,;\t]/).some((cell) => cell !== line && HEADING.test(cell))
  )
    return "looks like JSON or several columns; the file must have one event_id on each line, and nothing else";
  const damage = id === line && damageTo(id);
  if (damage) return `looks like ${damage}; put a ' before it if it is right as it stands`;
  return eventId.safeParse(id).error?.issues[0]?.message;
}

/** One on each line, as an editor or a spreadsheet saves a column. All are checked before any is used. */
export async function readEventIds(path: string): Promise<Set<string>> {
  const ids = new Set<string>();
  for await (const piece of linesOf((await openInput(path)).stream)) {
    const refuse = (fault: string): Error => new Error(`Line ${piece.number} of ${nameOf(path)} ${fault}.`);
    if ("problem" in piece) throw refuse(piece.problem);
    const line = piece.text.trim().replace(/^"([^"]*)"$/, "$1");
    if (line === "" || (ids.size === 0 && HEADING.test(line))) continue;
    const id = unmark(line);
    const fault = faultOf(line, id);
    if (fault) throw refuse(fault);
    ids.add(canonicalKey(id));
  }
  if (ids.size === 0) throw new Error(`There is no event_id in ${nameOf(path)}.`);
  return ids;
}
