import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { readTypes } from "../form/readers.ts";
import { formatNumber } from "../format.ts";
import { words } from "../on-demand/words.ts";
import { Loaded } from "../ui/notices.tsx";
import { Choices } from "./choices.tsx";
import { type EventType, takerOf, useTypes } from "./types.ts";

interface PickerProps {
  /** The form's text, which stays the one place where the choice is kept. */
  typed: string;
  onChange(typed: string): void;
}

function Boxes({ typed, onChange }: PickerProps): VNode {
  const types = useTypes();
  const { catalogue } = words();
  // What cannot be read is kept too, for its writer to put right.
  const unread: string[] = [];
  const read = readTypes(typed, (cause, item = "") => cause === "typeSpace" && unread.push(item));
  const entries = [...read, ...unread].filter((entry) => entry !== "*");
  const patterns = entries
    .filter((entry) => entry.includes("*"))
    .map((pattern) => ({ pattern, takes: takerOf([pattern]) }));
  function boxOf(type: EventType) {
    const others = entries.filter((entry) => entry.toLowerCase() !== type.event_type.toLowerCase());
    const isNamed = others.length < entries.length;
    const covering = isNamed ? undefined : patterns.find(({ takes }) => takes(type));
    return {
      checked: isNamed || !!covering,
      disabled: !!covering,
      note: covering && catalogue.coveredBy(covering.pattern),
      onChange: () => onChange((isNamed ? others : [...entries, type.event_type]).join(", ")),
    };
  }
  return (
    <Loaded resource={types}>
      {(all) => (
        <div class="stack">
          <Choices label={catalogue.pick} types={all} boxOf={boxOf} />
          <small role="status">
            {entries.length > 0
              ? catalogue.taken(formatNumber(all.filter(takerOf(entries)).length), formatNumber(all.length))
              : catalogue.allTaken}
          </small>
        </div>
      )}
    </Loaded>
  );
}

/** The catalogue is read only once this is opened. */
export function TypePicker(props: PickerProps): VNode {
  const [open, setOpen] = useState(false);
  return (
    <details class="picker" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{words().catalogue.pick}</summary>
      {open && <Boxes {...props} />}
    </details>
  );
}
