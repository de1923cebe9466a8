import type { VNode } from "preact";
import { type Endpoint, listFormats } from "../api.ts";
import { SameUrl } from "../endpoint/same-url.tsx";
import { formatDuration } from "../format.ts";
import { SLOW_MS, useResource } from "../hooks.ts";
import { t } from "../preferences.ts";
import { session } from "../session.ts";
import { VERBATIM } from "../ui/field.tsx";
import { droppedBy } from "./access-changes.ts";
import { AccessFields, Dropped } from "./access-fields.tsx";
import { controlsOf } from "./controls.tsx";
import { type } from "./editor.ts";
import { HeaderRows } from "./header-rows.tsx";
import { readUrl } from "./readers.ts";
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

export function Fields({ endpoint }: { endpoint?: Endpoint }): VNode {
  const { draft, base, faultsOf, text, field, input, select, check } = controlsOf(endpoint);
  const formats = useResource("formats", listFormats, 10 * SLOW_MS);
  const format = formats.data?.find((one) => (draft.format ? one.format_key === draft.format : one.default));
  const limit = { inputMode: "numeric", placeholder: t.form.noLimit };
  const dropped = droppedBy(draft, base);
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
        <Dropped names={draft.url === base.url ? [] : dropped} />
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
      {session.isOwner && format?.pings !== false && check("verify")}
      <details open={!!endpoint}>
        <summary>{t.form.advanced}</summary>
        <div class="stack roomy">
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
              placeholder={session.isOwner ? '{"currency": ["BRL"]}' : undefined}
              {...VERBATIM}
              {...text("filter")}
            />,
            t.form.filterHelp,
          )}
        </div>
      </details>
      <SigningFields endpoint={endpoint} formats={formats} format={format} />
      <AccessFields endpoint={endpoint} />
    </>
  );
}
