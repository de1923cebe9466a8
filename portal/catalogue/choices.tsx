import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { words } from "../on-demand/words.ts";
import { Check } from "../ui/field.tsx";
import { SearchBox } from "./search-box.tsx";
import { Some } from "./some.tsx";
import { type EventType, searchTypes } from "./types.ts";

const STEP = 50;
const MAX_HELP_LENGTH = 140;

interface ChoicesProps {
  label: string;
  types: EventType[];
  /** The state of a type's box. A `note` takes the place of its description. */
  boxOf(type: EventType): {
    checked: boolean;
    disabled?: boolean;
    name?: string;
    note?: string;
    onChange(): void;
  };
}

/** Types to search, and to tick or choose among. */
export function Choices({ label, types, boxOf }: ChoicesProps): VNode {
  const [search, setSearch] = useState("");
  const found = searchTypes(types, search);
  function choice(type: EventType): VNode {
    const { event_type, description, deprecated } = type;
    const { note, ...box } = boxOf(type);
    const brief =
      description.length > MAX_HELP_LENGTH ? `${description.slice(0, MAX_HELP_LENGTH)}…` : description;
    return (
      <li key={event_type}>
        <Check
          label={deprecated ? words().catalogue.markDeprecated(event_type) : event_type}
          help={note ?? brief}
          {...box}
        />
      </li>
    );
  }
  return (
    <>
      <SearchBox typed={search} found={found.length} of={types.length} onChange={setSearch} />
      {found.length > 0 && (
        // biome-ignore lint/a11y: it scrolls, and all of its boxes may be disabled
        <div key={search} class="scrolling" role="group" aria-label={label} tabIndex={0}>
          <Some items={found} step={STEP} kind="stack">
            {choice}
          </Some>
        </div>
      )}
    </>
  );
}
