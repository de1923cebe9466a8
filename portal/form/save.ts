import { ENDPOINTS, type Endpoint, type Refusal, request, updateEndpoint } from "../api.ts";
import { keepWarnings } from "../endpoint/warnings.ts";
import { refreshAll } from "../hooks.ts";
import { changesOf, headerNameOf } from "./changes.ts";
import { currentEdit, keep, note, savingOf } from "./editor.ts";
import { type Fault, faultsIn } from "./faults.ts";
import { carryOver } from "./merge.ts";

/** The API refuses a field that it does not know, and lists whatever else is wrong in the same answer. */
const NOT_TO_BE_SAVED = { only_checking: true };

/** Returns the endpoint as it was stored, or nothing if it was not. */
export async function save(endpoint?: Endpoint): Promise<Endpoint | undefined> {
  const edit = currentEdit(endpoint);
  if (savingOf(endpoint).busy || edit.clashes?.length) return undefined;
  const { changes, faults } = changesOf(edit.draft, edit.base);
  const body = { ...changes, ...(faults.length > 0 && NOT_TO_BE_SAVED) };
  keep(endpoint, edit);
  note(endpoint, { busy: true });
  try {
    const stored = await (endpoint
      ? updateEndpoint({ ...endpoint, version: edit.version ?? endpoint.version }, body)
      : request<Endpoint>("POST", ENDPOINTS, body));
    keepWarnings(stored);
    const typedSince = { base: edit.draft, draft: currentEdit(endpoint).draft };
    keep(endpoint, undefined);
    keep(stored, carryOver(typedSince, stored));
    await refreshAll();
    note(endpoint, endpoint ? { saved: true, replaced: edit.version } : {});
    return stored;
  } catch (thrown) {
    const error = thrown as Refusal;
    const refused = error.body ? faultsIn(error.body, changes, edit.draft.headers.map(headerNameOf)) : [];
    const all = [...faults, ...refused.filter((fault) => !faults.some((known) => samePlace(known, fault)))];
    await refreshAll();
    note(endpoint, all.length > 0 ? { faults: all } : { error });
    return undefined;
  }
}

/** Of two faults in one box, the first says enough, unless the box holds a list of types. */
function samePlace(one: Fault, other: Fault): boolean {
  return (
    one.field !== "event_types" &&
    one.field === other.field &&
    one.row === other.row &&
    one.part === other.part
  );
}
