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

interface CheckProps {
  label: string;
  help?: string;
  checked: boolean;
  disabled?: boolean;
  /** Makes it one of the radio buttons of this name. */
  name?: string;
  onChange(): void;
}

export function Check({ label, help, ...input }: CheckProps): VNode {
  const id = useId();
  return (
    <div>
      <label class="check">
        <input type={input.name ? "radio" : "checkbox"} aria-describedby={help ? id : undefined} {...input} />
        {label}
      </label>
      {help && (
        <small id={id} class="check-help muted">
          {help}
        </small>
      )}
    </div>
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
