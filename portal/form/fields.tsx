import type { VNode } from "preact";
import { type Endpoint, listFormats } from "../api.ts";
import { FilterPreview } from "../catalogue/filter-preview.tsx";
import { TypePicker } from "../catalogue/picker.tsx";
import { useHasCatalogue } from "../catalogue/presence.ts";
import { familyOf } from "../destination.ts";
import { formatDuration } from "../format.ts";
import { SLOW_MS, useResource } from "../hooks.ts";
import { words } from "../on-demand/words.ts";
import { t } from "../preferences.ts";
import { textFor } from "../rewording.ts";
import { session } from "../session.ts";
import { VERBATIM } from "../ui/field.tsx";
import { AccessFields } from "./access-fields.tsx";
import { AddressFields } from "./address-fields.tsx";
import { controlsOf } from "./controls.tsx";
import { type } from "./editor.ts";
import { HeaderRows } from "./header-rows.tsx";
import { visible } from "./readers.ts";
import { SigningFields } from "./signing-fields.tsx";
import { readWaits } from "./waits.ts";

/** Says back how the waits were understood. */
function scheduleOf(typed: string): string {
  let readable = true;
  const waits = readWaits(typed, () => {
    readable = false;
  });
  return readable ? t.form.schedule(waits.map((seconds) => formatDuration(seconds * 1000)).join("; ")) : "";
}

/** These mean nothing to an endpoint that is polled. */
function SendingFields({ endpoint }: { endpoint?: Endpoint }): VNode {
  const { draft, field, input, select, check } = controlsOf(endpoint);
  const limit = { inputMode: "numeric", placeholder: t.form.noLimit };
  return (
    <>
      {field(
        "retry_policy",
        select(
          "retry_policy",
          Object.entries(t.form.policies).filter(([policy]) => policy || !endpoint),
        ),
      )}
      {draft.retry_policy === "custom" &&
        field("gaps", input("gaps"), `${scheduleOf(draft.gaps)} ${t.form.gapsHelp}`)}
      {check("catch_up")}
      {field("timeout_seconds", input("timeout_seconds", { inputMode: "numeric" }))}
      <div class="pair">
        {field("rate_limit", input("rate_limit", limit), t.form.rate_limitHelp)}
        {field("max_concurrency", input("max_concurrency", limit), textFor(draft).form.max_concurrencyHelp)}
      </div>
    </>
  );
}

export function Fields({ endpoint }: { endpoint?: Endpoint }): VNode {
  const { draft, base, faultsOf, text, field, input, check } = controlsOf(endpoint);
  const formats = useResource("formats", listFormats, 10 * SLOW_MS);
  const format = formats.data?.find((one) => (draft.format ? one.format_key === draft.format : one.default));
  const hasCatalogue = useHasCatalogue();
  const choosing = hasCatalogue && session.isOwner;
  const family = familyOf(draft.type);

  return (
    <>
      <AddressFields endpoint={endpoint} />
      {field("description", <input autocomplete="off" {...text("description")} />)}
      <div class="stack">
        {field(
          "event_types",
          input("event_types", { placeholder: t.endpoints.allEvents }),
          t.form.event_typesHelp,
        )}
        {choosing && (
          <TypePicker typed={draft.event_types} onChange={(event_types) => type(endpoint, { event_types })} />
        )}
      </div>
      {check("ordered", t.form.orderedHelp)}
      {(hasCatalogue || base.accepts_examples) && check("accepts_examples", words().catalogue.whyOff)}
      {session.isOwner && family !== "poll" && format?.pings !== false && check("verify")}
      <details open={!!endpoint}>
        <summary>{textFor(draft).form.advanced}</summary>
        <div class="stack roomy">
          {family !== "poll" && <SendingFields endpoint={endpoint} />}
          {family === "http" && (
            <HeaderRows
              rows={draft.headers}
              faults={faultsOf("headers")}
              onChange={(headers) => type(endpoint, { headers })}
            />
          )}
          {field(
            "filter",
            <textarea
              rows={2}
              placeholder={session.isOwner ? '{"currency": ["BRL"]}' : undefined}
              {...VERBATIM}
              {...text("filter")}
            />,
            t.form.filterHelp,
          )}
          {choosing && visible(draft.filter) && (
            <FilterPreview typedTypes={draft.event_types} typedFilter={draft.filter} />
          )}
        </div>
      </details>
      <SigningFields endpoint={endpoint} formats={formats} format={format} />
      {family === "http" && <AccessFields endpoint={endpoint} />}
    </>
  );
}
