import type { ComponentChildren, VNode } from "preact";
import { t } from "../preferences.ts";
import { session } from "../session.ts";
import { Button } from "../ui/buttons.tsx";
import { bind, VERBATIM } from "../ui/field.tsx";
import type { Header } from "./draft.ts";

interface HeaderRowsProps {
  rows: Header[];
  error?: ComponentChildren;
  onChange(rows: Header[]): void;
}

export function HeaderRows({ rows, error, onChange }: HeaderRowsProps): VNode {
  const input = (label: string, value: string, set: (value: string) => void): VNode => (
    <input
      aria-label={label}
      placeholder={label}
      aria-invalid={!!error}
      aria-describedby="headers-note"
      {...VERBATIM}
      {...bind(value, set)}
    />
  );
  return (
    <fieldset class="field">
      <legend>{t.form.headers}</legend>
      {rows.map(([name, value], index) => (
        <div key={index} class="header-row">
          {input(t.form.headerName, name, (edited) => onChange(rows.with(index, [edited, value])))}
          {input(t.form.headerValue, value, (edited) => onChange(rows.with(index, [name, edited])))}
          <Button
            kind="quiet"
            icon="close"
            label={t.form.removeHeader}
            onClick={() => onChange(rows.toSpliced(index, 1))}
          />
        </div>
      ))}
      <small id="headers-note" class={error ? "field-error" : "muted"}>
        {error || t.form.headersHelp}
      </small>
      {!session.readOnly && (
        <div>
          <Button icon="plus" onClick={() => onChange([...rows, ["", ""]])}>
            {t.form.addHeader}
          </Button>
        </div>
      )}
    </fieldset>
  );
}
