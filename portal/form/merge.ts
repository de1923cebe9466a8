import type { Endpoint } from "../api.ts";
import {
  DESTINATIONS,
  type Draft,
  differences,
  draftOf,
  type FieldName,
  type HeaderRow,
  HIDDEN,
  holdsKey,
} from "./draft.ts";

/** What someone has typed, and what they typed it over. */
export interface Edit {
  base: Draft;
  /** The endpoint's, when it was as `base` has it. */
  version?: Endpoint["version"];
  draft: Draft;
  /** What others have saved since the typing began. A header's new value shows in no field. */
  theirs?: FieldName[];
  /** Those of `theirs` that the draft would overwrite. */
  clashes?: FieldName[];
}

export function editOf(endpoint?: Endpoint): Edit {
  const base = draftOf(endpoint);
  return { base, draft: base, version: endpoint?.version };
}

export const isDirty = ({ base, draft }: Edit): boolean => differences(base, draft).length > 0;

const same = (one?: string, other?: string): boolean =>
  one?.trim().toLowerCase() === other?.trim().toLowerCase();

/** Row by row, so that a header which only one side added, changed or removed stays that way. */
function mergeHeaders(base: HeaderRow[], mine: HeaderRow[], stored: HeaderRow[]): HeaderRow[] {
  const among = (rows: HeaderRow[], name?: string): HeaderRow | undefined =>
    rows.find((row) => same(row.name, name));
  const kept = mine.flatMap((row) => {
    const before = among(base, row.name);
    const now = among(stored, row.name);
    const untouched = before?.value === row.value;
    return untouched ? (now ?? []) : { ...row, storedAs: now?.name ?? among(stored, row.storedAs)?.name };
  });
  return [...kept, ...stored.filter(({ name }) => !among(base, name) && !among(mine, name))];
}

const SCHEDULE: FieldName[] = ["retry_policy", "gaps"];

/** Carries what was typed over `base` onto the endpoint as it is now. */
export function carryOver({ base, draft }: Edit, endpoint: Endpoint): Edit {
  const now = editOf(endpoint);
  const edited = differences(base, draft);
  // A custom schedule is one setting in two fields.
  if (draft.retry_policy === "custom" && edited.some((name) => SCHEDULE.includes(name)))
    edited.push(...SCHEDULE);
  const mine = Object.fromEntries(edited.map((name) => [name, draft[name]]));
  const headers = mergeHeaders(base.headers, draft.headers, now.base.headers);
  return { ...now, draft: { ...now.base, ...mine, headers } };
}

/** The same, for a change that someone else made: it also notes what they did. */
export function mergeTheirs(edit: Edit, endpoint: Endpoint): Edit {
  const next = carryOver(edit, endpoint);
  if (!isDirty(edit)) return next;
  const theirs = differences(edit.base, next.base);
  const pending = differences(next.base, next.draft);
  const typed = next.draft.headers.filter(({ value }) => value);
  const typedHidden = HIDDEN.some((name) => next.draft[name]) || holdsKey(next.draft.cert);
  // Disabling changes the version and no field. So does a new hidden value, which matters if one is typed here too.
  const overwritesHidden = typed.some(({ storedAs }) => storedAs) || typedHidden;
  if (theirs.length === 0 && !edit.theirs && !overwritesHidden) return next;
  const clashes = theirs.filter((name) => {
    if (name === "headers")
      return typed.some((row) => row.storedAs && !edit.base.headers.some((old) => same(old.name, row.name)));
    // A credential that was typed for one URL must not go to another unnoticed.
    if (name === "url" && typed.length > 0) return true;
    if (DESTINATIONS.includes(name) && typedHidden) return true;
    if (name === "cert" && next.draft.key) return true;
    return pending.includes(name);
  });
  return {
    ...next,
    theirs: [...new Set([...(edit.theirs ?? []), ...theirs])],
    clashes: [...new Set([...(edit.clashes ?? []), ...clashes])],
  };
}
