import type { VNode } from "preact";
import type { Endpoint } from "../api.ts";
import { textFor } from "../rewording.ts";
import { session } from "../session.ts";
import { bind, Check, Field, VERBATIM } from "../ui/field.tsx";
import type { Draft, FieldName } from "./draft.ts";
import { currentEdit, savingOf, type } from "./editor.ts";
import { inWords } from "./fault-list.tsx";

type NameOf<Value> = { [Name in FieldName]: Draft[Name] extends Value ? Name : never }[FieldName];

/** The makings of a form's fields, each bound to its part of the draft and to its faults. */
export function controlsOf(endpoint?: Endpoint) {
  const { draft, base } = currentEdit(endpoint);
  const labels = textFor(draft).form;
  const { faults = [] } = savingOf(endpoint);
  const faultsOf = (name: FieldName): typeof faults => faults.filter(({ field }) => field === name);
  const text = (name: NameOf<string>): object =>
    bind(draft[name], (value) => type(endpoint, { [name]: value }));
  return {
    draft,
    base,
    faultsOf,
    text,
    field: (name: NameOf<string>, control: VNode, help?: string): VNode => (
      <Field label={labels[name]} error={inWords(faultsOf(name))} help={session.isOwner ? help : undefined}>
        {control}
      </Field>
    ),
    input: (name: NameOf<string>, more?: object): VNode => <input {...VERBATIM} {...more} {...text(name)} />,
    select: (name: NameOf<string>, options: string[][]): VNode => (
      <select {...text(name)}>
        {options.map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
    ),
    check: (name: NameOf<boolean>, help?: string): VNode => (
      <Check
        label={labels[name]}
        help={session.isOwner ? help : undefined}
        checked={draft[name]}
        onChange={() => type(endpoint, { [name]: !draft[name] })}
      />
    ),
  };
}
