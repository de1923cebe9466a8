import type { VNode } from "preact";
import { t } from "../preferences.ts";
import { session } from "../session.ts";
import { Button } from "../ui/buttons.tsx";
import { bind, VERBATIM } from "../ui/field.tsx";
import type { HeaderRow } from "./draft.ts";
import { inWords } from "./fault-list.tsx";
import type { Fault } from "./faults.ts";

interface HeaderRowsProps {
  rows: HeaderRow[];
  faults: Fault[];
  onChange(rows: HeaderRow[]): void;
}

function Row({
  rows,
  faults,
  onChange,
  header,
  index,
}: HeaderRowsProps & { header: HeaderRow; index: number }): VNode {
  const own = faults.filter(({ row }) => row === index);
  const noteId = `header-${index}-note`;
  const input = (part: "name" | "value", label: string, placeholder = label): VNode => (
    <input
      aria-label={label}
      placeholder={placeholder}
      aria-invalid={own.some((fault) => fault.part === part)}
      aria-describedby={own.length > 0 ? noteId : undefined}
      {...VERBATIM}
      {...bind(header[part], (text) => onChange(rows.with(index, { ...header, [part]: text })))}
    />
  );
  return (
    <div class="header-row">
      {input("name", t.form.headerName)}
      {input("value", t.form.headerValue, header.storedAs && t.form.stored)}
      {session.isOwner && (
        <Button
          kind="quiet"
          icon="close"
          label={t.form.removeHeader}
          onClick={() => onChange(rows.toSpliced(index, 1))}
        />
      )}
      {own.length > 0 && (
        <small id={noteId} class="field-error">
          {inWords(own)}
        </small>
      )}
    </div>
  );
}

export function HeaderRows(props: HeaderRowsProps): VNode {
  const { rows, faults, onChange } = props;
  const error = inWords(faults.filter(({ row }) => row === undefined));
  return (
    <fieldset class="field">
      <legend>{t.form.headers}</legend>
      {rows.map((header, index) => (
        <Row key={index} {...props} header={header} index={index} />
      ))}
      <small class={error ? "field-error" : "muted"} tabIndex={-1}>
        {error ?? (session.isOwner ? t.form.headersHelp : t.form.headersHidden)}
      </small>
      {session.isOwner && (
        <div>
          <Button icon="plus" onClick={() => onChange([...rows, { name: "", value: "" }])}>
            {t.form.addHeader}
          </Button>
        </div>
      )}
    </fieldset>
  );
}
