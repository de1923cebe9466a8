import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Endpoint } from "../api.ts";
import { t } from "../preferences.ts";
import { session } from "../session.ts";
import { Button } from "../ui/buttons.tsx";
import { Problem } from "../ui/notices.tsx";
import { changesOf } from "./changes.ts";
import { Conflict } from "./conflict.tsx";
import { currentEdit, discard, leave, savingOf } from "./editor.ts";
import { Fields } from "./fields.tsx";
import { isDirty } from "./merge.ts";
import { save } from "./save.ts";

interface FormProps {
  /** Absent for a new one. */
  endpoint?: Endpoint;
  /** The reader may have left the form by then. The API tests a `newLogin`, of TLS or OAuth2, as it is saved. */
  onSaved(stored: Endpoint, newLogin: boolean): void;
}

function showWhatStoppedIt(form: HTMLFormElement | null): void {
  for (const details of form?.querySelectorAll("details:has(.field-error)") ?? [])
    details.setAttribute("open", "");
  form?.querySelector<HTMLElement>("[aria-invalid=true], .field-error, .conflict")?.focus();
}

export function EndpointForm({ endpoint, onSaved }: FormProps): VNode {
  const form = useRef<HTMLFormElement>(null);
  const edit = currentEdit(endpoint);
  const { busy, saved, error } = savingOf(endpoint);
  const dirty = isDirty(edit);
  useLayoutEffect(() => () => leave(endpoint), []);

  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    const { changes } = changesOf(edit.draft, edit.base);
    const stored = await save(endpoint);
    if (stored) onSaved(stored, edit.draft.verify && ("tls" in changes || "oauth2" in changes));
    else showWhatStoppedIt(form.current);
  }

  return (
    <form ref={form} class="card" noValidate onSubmit={submit}>
      <fieldset class="card-body stack roomy" disabled={!session.isOwner}>
        <Fields endpoint={endpoint} />
        {endpoint && <Conflict endpoint={endpoint} edit={edit} />}
        {!(error?.status === 412 && edit.theirs) && <Problem error={error} />}
      </fieldset>
      {session.isOwner && (
        <div class="card-foot row end">
          <span role="status" class={`toned ${dirty ? "neutral" : "good"}`}>
            {dirty ? endpoint && !busy && t.form.unsaved : saved && t.form.saved}
          </span>
          {dirty && !busy && <Button onClick={() => discard(endpoint)}>{t.form.discard}</Button>}
          <Button submit kind="primary" busy={busy}>
            {endpoint ? t.form.save : t.endpoints.add}
          </Button>
        </div>
      )}
    </form>
  );
}
