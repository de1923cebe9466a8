import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Endpoint, Refusal } from "../api.ts";
import { useAction } from "../hooks.ts";
import { t } from "../preferences.ts";
import { session } from "../session.ts";
import { Button } from "../ui/buttons.tsx";
import { bind, Field, VERBATIM } from "../ui/field.tsx";
import { Problem } from "../ui/notices.tsx";
import { changesOf, type Draft, draftOf, type FieldName } from "./draft.ts";
import { HeaderRows } from "./header-rows.tsx";

/** The fields at fault, each with the API's own words if it was the API that refused it. */
type Faults = Partial<Record<FieldName, string>>;

function faultsOf({ body }: Refusal): Faults {
  const faults = (body?.errors ?? []).map(({ field, message }) => [
    field.split(".")[0] ?? "",
    `${field} ${message}`,
  ]);
  return Object.fromEntries(faults.filter(([name = ""]) => name in t.form.rules));
}

interface FormProps {
  /** Absent for a new one. */
  endpoint?: Endpoint;
  save(changes: object): Promise<Endpoint | undefined>;
}

export function EndpointForm({ endpoint, save }: FormProps): VNode {
  const action = useAction();
  const form = useRef<HTMLFormElement>(null);
  const [original, setOriginal] = useState(() => draftOf(endpoint));
  const [draft, setDraft] = useState(original);
  const [faults, setFaults] = useState<Faults>({});
  const [saved, setSaved] = useState(false);

  useLayoutEffect(() => {
    const first = form.current?.querySelector<HTMLElement>("[aria-invalid=true]");
    first?.closest("details")?.setAttribute("open", "");
    first?.focus();
  }, [faults]);

  function edit(change: Partial<Draft>): void {
    setDraft((before) => ({ ...before, ...change }));
    setSaved(false);
  }

  async function send(): Promise<void> {
    const { changes, unreadable } = changesOf(draft, original);
    setFaults(Object.fromEntries(unreadable.map((name) => [name, ""])));
    if (unreadable.length > 0) return;
    try {
      const stored = draftOf(await save(changes));
      setOriginal(stored);
      setDraft(stored);
      setSaved(true);
    } catch (error) {
      const refused = faultsOf(error as Refusal);
      if (Object.keys(refused).length === 0) throw error;
      setFaults(refused);
    }
  }

  function submit(event: Event): void {
    event.preventDefault();
    action.run(send);
  }

  const text = (name: Exclude<keyof Draft, "headers" | "verify">): ReturnType<typeof bind> =>
    bind(draft[name], (value) => edit({ [name]: value }));
  const errorOf = (name: FieldName): VNode | false =>
    name in faults && (
      <>
        {t.form.rules[name]} <samp lang="en">{faults[name]}</samp>
      </>
    );
  const about = (name: FieldName): { label: string; error: VNode | false } => ({
    label: t.form[name],
    error: errorOf(name),
  });
  const custom = draft.retry_policy === "custom";

  return (
    <form ref={form} class="card" noValidate onSubmit={submit}>
      <fieldset class="card-body stack roomy" disabled={session.readOnly}>
        <Field {...about("url")} help={t.form.urlHelp}>
          <input
            type="url"
            required
            placeholder="https://example.com/webhooks"
            {...VERBATIM}
            {...text("url")}
          />
        </Field>
        <Field {...about("description")}>
          <input autocomplete="off" {...text("description")} />
        </Field>
        <Field {...about("event_types")} help={t.form.event_typesHelp}>
          <input placeholder={t.endpoints.allEvents} {...VERBATIM} {...text("event_types")} />
        </Field>
        <label class="check">
          <input type="checkbox" checked={draft.verify} onChange={() => edit({ verify: !draft.verify })} />
          {t.form.verify}
        </label>
        <details open={!!endpoint}>
          <summary>{t.form.advanced}</summary>
          <div class="stack roomy">
            <Field label={t.form.retry_policy}>
              <select {...text("retry_policy")}>
                {Object.entries(t.form.policies)
                  .filter(([policy]) => policy || !endpoint)
                  .map(([policy, name]) => (
                    <option key={policy} value={policy}>
                      {name}
                    </option>
                  ))}
              </select>
            </Field>
            {custom && (
              <Field label={t.form.gaps} help={t.form.gapsHelp} error={errorOf("retry_policy")}>
                <input {...VERBATIM} {...text("gaps")} />
              </Field>
            )}
            <div class="pair">
              <Field {...about("timeout_seconds")}>
                <input inputMode="numeric" {...text("timeout_seconds")} />
              </Field>
              <Field {...about("rate_limit")}>
                <input inputMode="numeric" placeholder={t.form.noLimit} {...text("rate_limit")} />
              </Field>
            </div>
            <HeaderRows
              rows={draft.headers}
              error={errorOf("headers")}
              onChange={(headers) => edit({ headers })}
            />
            <Field {...about("filter")} help={t.form.filterHelp}>
              <textarea rows={2} placeholder='{"currency": ["BRL"]}' {...VERBATIM} {...text("filter")} />
            </Field>
            {!endpoint && (
              <Field {...about("secret")} help={t.form.secretHelp}>
                <input placeholder="whsec_…" {...VERBATIM} {...text("secret")} />
              </Field>
            )}
          </div>
        </details>
        <Problem error={action.error} />
      </fieldset>
      {!session.readOnly && (
        <div class="card-foot row end">
          <span role="status" class="toned good">
            {saved && t.form.saved}
          </span>
          <Button submit kind="primary" busy={action.busy}>
            {endpoint ? t.form.save : t.endpoints.add}
          </Button>
        </div>
      )}
    </form>
  );
}
