import type { VNode } from "preact";
import type { Endpoint } from "../api.ts";
import { SameUrl } from "../endpoint/same-url.tsx";
import { formatDuration } from "../format.ts";
import { t } from "../preferences.ts";
import { session } from "../session.ts";
import { bind, Field, VERBATIM } from "../ui/field.tsx";
import type { Draft, FieldName } from "./draft.ts";
import { currentEdit, savingOf, type } from "./editor.ts";
import { inWords } from "./fault-list.tsx";
import { HeaderRows } from "./header-rows.tsx";
import { readUrl } from "./readers.ts";
import { readWaits } from "./waits.ts";

type TextName = { [Name in FieldName]: Draft[Name] extends string ? Name : never }[FieldName];

/** Says back how the waits were understood. */
function scheduleOf(typed: string): string {
  let readable = true;
  const waits = readWaits(typed, () => {
    readable = false;
  });
  return readable ? t.form.schedule(waits.map((seconds) => formatDuration(seconds * 1000)).join("; ")) : "";
}

export function Fields({ endpoint }: { endpoint?: Endpoint }): VNode {
  const { draft, base } = currentEdit(endpoint);
  const { faults = [], busy } = savingOf(endpoint);
  const faultsOf = (name: FieldName): typeof faults => faults.filter(({ field }) => field === name);
  const text = (name: TextName): object => bind(draft[name], (value) => type(endpoint, { [name]: value }));
  const field = (name: TextName, control: VNode, help?: string): VNode => (
    <Field label={t.form[name]} error={inWords(faultsOf(name))} help={session.readOnly ? undefined : help}>
      {control}
    </Field>
  );
  const input = (name: TextName, more?: object): VNode => <input {...VERBATIM} {...more} {...text(name)} />;
  const limit = { inputMode: "numeric", placeholder: t.form.noLimit };
  const check = (name: "verify" | "catch_up"): VNode => (
    <label class="check">
      <input
        type="checkbox"
        checked={draft[name]}
        onChange={() => type(endpoint, { [name]: !draft[name] })}
      />
      {t.form[name]}
    </label>
  );
  const typedUrl = readUrl(draft.url, () => {});
  const url = typedUrl ? new URL(typedUrl) : undefined;
  const takesPassword = !url?.password && !!(url?.username || draft.password || faultsOf("password").length);
  const hadLogin = base.url !== "" && new URL(base.url).username !== "";

  return (
    <>
      <div class="field">
        {field(
          "url",
          input("url", { inputMode: "url", required: true, placeholder: "https://example.com/webhooks" }),
          t.form.urlHelp,
        )}
        {draft.url !== base.url && <SameUrl url={url} own={endpoint} />}
      </div>
      {takesPassword &&
        field(
          "password",
          input("password", { placeholder: hadLogin ? t.form.stored : undefined }),
          t.form.passwordHelp,
        )}
      {field("description", <input autocomplete="off" {...text("description")} />)}
      {field(
        "event_types",
        input("event_types", { placeholder: t.endpoints.allEvents }),
        t.form.event_typesHelp,
      )}
      {!session.readOnly && check("verify")}
      <details open={!!endpoint}>
        <summary>{t.form.advanced}</summary>
        <div class="stack roomy">
          {field(
            "retry_policy",
            <select {...text("retry_policy")}>
              {Object.entries(t.form.policies)
                .filter(([policy]) => policy || !endpoint)
                .map(([policy, name]) => (
                  <option key={policy} value={policy}>
                    {name}
                  </option>
                ))}
            </select>,
          )}
          {draft.retry_policy === "custom" &&
            field("gaps", input("gaps"), `${scheduleOf(draft.gaps)} ${t.form.gapsHelp}`)}
          {check("catch_up")}
          {field("timeout_seconds", input("timeout_seconds", { inputMode: "numeric" }))}
          <div class="pair">
            {field("rate_limit", input("rate_limit", limit), t.form.rate_limitHelp)}
            {field("max_concurrency", input("max_concurrency", limit), t.form.max_concurrencyHelp)}
          </div>
          <HeaderRows
            rows={draft.headers}
            faults={faultsOf("headers")}
            onChange={(headers) => type(endpoint, { headers })}
          />
          {field(
            "filter",
            <textarea
              rows={2}
              placeholder={session.readOnly ? undefined : '{"currency": ["BRL"]}'}
              {...VERBATIM}
              {...text("filter")}
            />,
            t.form.filterHelp,
          )}
          {/* Only a creation takes a secret, so one typed after it has begun could not be kept. */}
          {!endpoint &&
            field("secret", input("secret", { placeholder: "whsec_…", readOnly: busy }), t.form.secretHelp)}
        </div>
      </details>
    </>
  );
}
