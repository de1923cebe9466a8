import type { Endpoint, Refusal } from "../api.ts";
import { redraw } from "../redraw.ts";
import { session } from "../session.ts";
import { tabStore } from "../storage.ts";
import { DESTINATIONS, type Draft, draftOf, type FieldName, HIDDEN, holdsKey } from "./draft.ts";
import type { Fault } from "./faults.ts";
import { type Edit, editOf, isDirty, mergeTheirs } from "./merge.ts";

// A form's state lives here and not in its component, so that it outlasts a visit to another page. What is
// typed also outlasts a reload and a new link. Without an `endpoint`, each function means the form for a new one.

export interface Saving {
  busy?: boolean;
  saved?: boolean;
  faults?: Fault[];
  error?: Refusal;
  /** The version that the last save replaced. The page may hold it for a moment longer. */
  replaced?: Endpoint["version"];
}

const edits = tabStore<Edit>("edit");
const savings = new Map<string, Saving>();

const keyOf = (endpoint?: Endpoint): string => `${session.tenantKey}/${endpoint?.subscription_key ?? "new"}`;

export const savingOf = (endpoint?: Endpoint): Saving => savings.get(keyOf(endpoint)) ?? {};

export const keep = (endpoint: Endpoint | undefined, edit?: Edit): void => edits.set(keyOf(endpoint), edit);

export function note(endpoint: Endpoint | undefined, saving: Saving): void {
  savings.set(keyOf(endpoint), { replaced: savingOf(endpoint).replaced, ...saving });
  redraw();
}

/** A tab can outlast a release, whose form may have more fields. */
function keptEdit(endpoint?: Endpoint): Edit | undefined {
  const edit = session.isOwner ? edits.get(keyOf(endpoint)) : undefined;
  const whole = (draft: Draft): Draft => ({ ...draftOf(endpoint), ...draft });
  return edit && { ...edit, base: whole(edit.base), draft: whole(edit.draft) };
}

export function currentEdit(endpoint?: Endpoint): Edit {
  const edit = keptEdit(endpoint);
  if (!edit || !endpoint) return edit ?? editOf(endpoint);
  // During a save, a newer version is most likely that save's own.
  const { busy, replaced } = savingOf(endpoint);
  return busy || [edit.version, replaced].includes(endpoint.version) ? edit : mergeTheirs(edit, endpoint);
}

export const hasUnsaved = (endpoint?: Endpoint): boolean => isDirty(currentEdit(endpoint));

export function type(endpoint: Endpoint | undefined, change: Partial<Draft>): void {
  const edit = currentEdit(endpoint);
  keep(endpoint, { ...edit, draft: { ...edit.draft, ...change } });
  const saving = savingOf(endpoint);
  // A fault goes once its field, or its row of the headers, is no longer as it was refused.
  const faults = saving.faults?.filter(({ field, row }) =>
    row === undefined
      ? !(field in change || "type" in change)
      : !change.headers || change.headers[row] === edit.draft.headers[row],
  );
  note(endpoint, { busy: saving.busy, faults });
}

/** For a fault that is found before a save. */
export function refuse(endpoint: Endpoint | undefined, fault: Fault): void {
  const { busy, faults = [] } = savingOf(endpoint);
  note(endpoint, { busy, faults: [...faults.filter(({ field }) => field !== fault.field), fault] });
}

export function discard(endpoint?: Endpoint): void {
  keep(endpoint, undefined);
  note(endpoint, {});
}

/** "Saved" is news only where it happened. */
export function leave(endpoint?: Endpoint): void {
  savings.set(keyOf(endpoint), { ...savingOf(endpoint), saved: false });
}

/** What was typed for one destination or certificate is no good for another. */
function withDependants(name: FieldName, draft: Draft): FieldName[] {
  const keyInCert: FieldName[] = holdsKey(draft.cert) ? ["cert"] : [];
  if (name === "cert") return [name, "key"];
  if (name === "url") return [name, "headers", ...keyInCert, ...HIDDEN];
  return DESTINATIONS.includes(name) ? [name, ...keyInCert, "key", "client_secret"] : [name];
}

export function settleClashes(endpoint: Endpoint, winner: "mine" | "theirs"): void {
  const { base, version, draft, clashes = [] } = currentEdit(endpoint);
  const lost = winner === "theirs" ? clashes.flatMap((name) => withDependants(name, draft)) : [];
  const restored = Object.fromEntries(lost.map((name) => [name, base[name]]));
  keep(endpoint, { base, version, draft: { ...draft, ...restored } });
  note(endpoint, {});
}
