import { type ComponentChildren, cloneElement, type VNode } from "preact";
import { useId } from "preact/hooks";

interface FieldProps {
  label: string;
  help?: string;
  error?: ComponentChildren;
  /** One input, select or textarea. */
  children: VNode;
}

export function Field({ label, help, error, children }: FieldProps): VNode {
  const id = useId();
  const note = error || help;
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {cloneElement(children, {
        id,
        "aria-invalid": error ? true : undefined,
        "aria-describedby": note ? `${id}-note` : undefined,
      })}
      {note && (
        <small id={`${id}-note`} class={error ? "field-error" : "muted"}>
          {note}
        </small>
      )}
    </div>
  );
}

export function Check({ label, ...input }: { label: string; checked: boolean; onChange(): void }): VNode {
  return (
    <label class="check">
      <input type="checkbox" {...input} />
      {label}
    </label>
  );
}

/** For text that a phone must not capitalise or correct. */
export const VERBATIM = { autocomplete: "off", autocapitalize: "off", spellcheck: false } as const;

type Edited = { currentTarget: { value: string } };

export function bind(
  value: string,
  set: (value: string) => void,
): { value: string; onInput(event: Edited): void } {
  return { value, onInput: (event) => set(event.currentTarget.value) };
}
