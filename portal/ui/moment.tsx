import type { VNode } from "preact";
import { useId } from "preact/hooks";
import { apiTime, fromWallClock, toWallClock } from "../format.ts";
import { t } from "../preferences.ts";

/** A date and a time as their inputs write them. Either is null while it is only partly typed. */
export interface Moment {
  date: string | null;
  time: string | null;
}

/** Which end of a period it is. */
export type Edge = "start" | "end";

const WHOLE_DAY = { start: "00:00", end: "23:59" };

export function momentAt(at: number | undefined, edge: Edge): Moment {
  const [date = "", time = ""] = toWallClock(at ?? Number.NaN).split("T");
  return { date, time: time === WHOLE_DAY[edge] ? "" : time };
}

/** As one of the API's times: empty if nothing is typed, and undefined if too little is. */
export function readMoment({ date, time }: Moment, edge: Edge): string | undefined {
  if (date === null || time === null || (time && !date)) return undefined;
  return date && apiTime(fromWallClock(`${date}T${time || WHOLE_DAY[edge]}:${edge === "end" ? 59 : "00"}`));
}

interface MomentProps {
  label: string;
  value: Moment;
  error?: string | false;
  onChange(value: Moment): void;
}

/** Two inputs, because a `datetime-local` with a date and no time gives no value at all. */
export function MomentField({ label, value, error, onChange }: MomentProps): VNode {
  const id = useId();
  const part = (name: keyof Moment): object => {
    function read({ currentTarget: input }: { currentTarget: HTMLInputElement }): void {
      const typed = input.validity.valid ? input.value : null;
      if (typed !== value[name]) onChange({ ...value, [name]: typed });
    }
    return {
      // Writing a value would wipe what is partly typed.
      value: value[name] ?? undefined,
      class: value[name] === "" ? "unset" : "",
      "aria-invalid": error ? true : undefined,
      "aria-describedby": error ? `${id}-note` : undefined,
      onInput: read,
      // Until it is whole, typing into one of these fires no input event.
      onKeyUp: read,
      onBlur: read,
    };
  };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <div class="moment">
        {/* The year goes through 0002 and 0020 as it is typed, and takes six digits unless it has a limit. */}
        <input id={id} type="date" min="1971-01-01" max="9998-12-31" {...part("date")} />
        <input type="time" aria-label={t.common.timeOf(label)} {...part("time")} />
      </div>
      {error && (
        <small id={`${id}-note`} class="field-error">
          {error}
        </small>
      )}
    </div>
  );
}
