import type { VNode } from "preact";
import type { Endpoint } from "../api.ts";
import { t } from "../preferences.ts";
import { Button } from "../ui/buttons.tsx";
import { Notice } from "../ui/notices.tsx";
import type { Draft, FieldName } from "./draft.ts";
import { settleClashes } from "./editor.ts";
import type { Edit } from "./merge.ts";

function inBrief(draft: Draft, name: FieldName): string {
  const value = draft[name];
  if (name === "retry_policy") return (t.form.policies as Record<string, string>)[draft[name]] ?? "";
  if (value && (name === "ca" || name === "cert")) return t.form.replaced;
  if (name === "format") return t.signing.formatName(draft.format);
  if (typeof value === "boolean") return value ? t.common.yes : t.common.no;
  return (Array.isArray(value) ? value.map((header) => header.name).join(", ") : value) || t.form.empty;
}

/** What someone else saved while this form was being filled in. */
export function Conflict({ endpoint, edit }: { endpoint: Endpoint; edit: Edit }): VNode | null {
  const { base, theirs, clashes = [] } = edit;
  if (!theirs) return null;
  return (
    <div role="alert" class="conflict" tabIndex={-1}>
      <Notice tone="warn" title={t.form.conflict}>
        <ul>
          {theirs.map((name) => (
            <li key={name} class="clamped">
              {t.form[name]}: <code>{inBrief(base, name)}</code>
            </li>
          ))}
        </ul>
        {clashes.length === 0 ? (
          <p>{t.form.merged}</p>
        ) : (
          <>
            <p>{t.form.clash(clashes.map((name) => t.form[name]).join(", "))}</p>
            <div class="row">
              <Button onClick={() => settleClashes(endpoint, "theirs")}>{t.form.useTheirs}</Button>
              <Button onClick={() => settleClashes(endpoint, "mine")}>{t.form.keepMine}</Button>
            </div>
          </>
        )}
      </Notice>
    </div>
  );
}
