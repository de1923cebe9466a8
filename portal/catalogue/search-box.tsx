import type { VNode } from "preact";
import { formatNumber } from "../format.ts";
import { words } from "../on-demand/words.ts";
import { bind, Field, VERBATIM } from "../ui/field.tsx";

interface SearchBoxProps {
  typed: string;
  found: number;
  of: number;
  onChange(typed: string): void;
}

export function SearchBox({ typed, found, of, onChange }: SearchBoxProps): VNode {
  const { catalogue } = words();
  return (
    <div class="field">
      <Field label={catalogue.search}>
        <input
          type="search"
          {...VERBATIM}
          {...bind(typed, onChange)}
          // It may be inside a form, which Enter would submit.
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
        />
      </Field>
      <small class="muted" role="status">
        {found === 0 ? catalogue.noMatch : catalogue.found(formatNumber(found), formatNumber(of))}
      </small>
    </div>
  );
}
