import type { VNode } from "preact";
import { t } from "../preferences.ts";
import { bind, Check, Field, VERBATIM } from "../ui/field.tsx";
import type { Draft } from "./draft.ts";
import { inWords } from "./fault-list.tsx";
import type { Fault } from "./faults.ts";

type Typed = Pick<Draft, "secret" | "exact">;

interface SecretFieldProps extends Typed, Pick<Draft, "signing"> {
  faults: Fault[];
  locked?: boolean;
  onChange(change: Partial<Typed>): void;
}

/** For a secret that the reader's server already has. */
export function SecretField({ secret, exact, signing, faults, locked, onChange }: SecretFieldProps): VNode {
  const isPair = signing === "ed25519";
  const doubtful = faults.some(({ cause }) => cause === "secret" || cause === "secretSpace");
  return (
    <>
      <Field
        label={isPair ? t.form.privateKey : t.form.secret}
        help={isPair ? t.form.privateKeyHelp : t.form.secretHelp}
        error={inWords(faults)}
      >
        <input {...VERBATIM} readOnly={locked} {...bind(secret, (text) => onChange({ secret: text }))} />
      </Field>
      {(exact || doubtful) && (
        <Check label={t.form.exact} checked={exact} onChange={() => onChange({ secret, exact: !exact })} />
      )}
    </>
  );
}
