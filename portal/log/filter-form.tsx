import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { apiTime, fromWallClock, parseTime, toWallClock } from "../format.ts";
import { preferences, t } from "../preferences.ts";
import { go, here } from "../router.ts";
import { Button } from "../ui/buttons.tsx";
import { bind, Field, VERBATIM } from "../ui/field.tsx";
import { Icon } from "../ui/icon.tsx";
import { STATUSES } from "./activity.tsx";

export const NO_FILTERS = { event_id: "", status: "", event_type: "", created_after: "", created_before: "" };
export type Filters = typeof NO_FILTERS;

/** The filters are kept in the address, under the API's names. */
export function filtersOf(query: Record<string, string>): Filters {
  return Object.fromEntries(Object.keys(NO_FILTERS).map((name) => [name, query[name] ?? ""])) as Filters;
}

function shown(filters: Filters): Filters {
  const [created_after = "", created_before = ""] = [filters.created_after, filters.created_before].map(
    (time) => toWallClock(parseTime(time)),
  );
  return { ...filters, created_after, created_before };
}

function asked(typed: Filters): Filters {
  const time = (text: string, laterMs: number): string => text && apiTime(fromWallClock(text) + laterMs);
  return {
    event_id: typed.event_id.trim(),
    status: typed.status,
    event_type: typed.event_type.trim(),
    created_after: time(typed.created_after, 0),
    // To the end of that minute.
    created_before: time(typed.created_before, 59_000),
  };
}

export function FilterForm({ filters, knownTypes }: { filters: Filters; knownTypes: string[] }): VNode {
  const [typed, setTyped] = useState(NO_FILTERS);
  const [unfolded, setUnfolded] = useState(!filters.event_id && Object.values(filters).some(Boolean));
  useLayoutEffect(() => setTyped(shown(filters)), [JSON.stringify(filters), preferences.zone]);

  const text = (name: keyof Filters): ReturnType<typeof bind> =>
    bind(typed[name], (value) => setTyped((before) => ({ ...before, [name]: value })));
  // Without a `max`, the year takes six digits.
  const moment = (name: keyof Filters): object => ({
    ...text(name),
    max: "9999-01-01T00:00",
    class: typed[name] ? "" : "unset",
  });
  const badType = !/^\s*[\w.:-]*\s*$/.test(typed.event_type);
  const badRange = typed.created_before !== "" && typed.created_before < typed.created_after;

  function apply(wanted: Filters): void {
    if (badType || badRange) return;
    // An event id finds all of that event's webhooks, whatever else was asked.
    const { event_id } = asked(wanted);
    go(here({ ...(event_id ? { ...NO_FILTERS, event_id } : asked(wanted)), cursor: null }));
  }
  function submit(event: Event): void {
    event.preventDefault();
    apply(typed);
  }
  const byId = typed.event_id.trim() !== "";

  return (
    <form class={`filters ${unfolded ? "" : "folded"}`} onSubmit={submit}>
      <Field label={t.log.eventId}>
        <input type="search" placeholder={t.log.find} {...VERBATIM} {...text("event_id")} />
      </Field>
      <fieldset disabled={byId}>
        <Field label={t.log.status}>
          <select {...bind(typed.status, (status) => apply({ ...typed, status }))}>
            <option value="">{t.log.any}</option>
            {STATUSES.map((status) => (
              <option key={status} value={status}>
                {t.states[status]}
              </option>
            ))}
          </select>
        </Field>
        <Field label={t.log.eventType} error={badType && t.log.badType}>
          <input
            list="event-types"
            maxLength={128}
            placeholder={t.log.any}
            {...VERBATIM}
            {...text("event_type")}
          />
        </Field>
        <Field label={t.log.from}>
          <input type="datetime-local" {...moment("created_after")} />
        </Field>
        <Field label={t.log.to} error={badRange && t.log.badRange}>
          <input type="datetime-local" {...moment("created_before")} />
        </Field>
      </fieldset>
      <div class="row filter-buttons">
        <button
          type="button"
          class="button unfold"
          aria-label={t.log.filters}
          aria-expanded={unfolded}
          onClick={() => setUnfolded(!unfolded)}
        >
          <Icon name="filter" />
        </button>
        <Button submit icon="search" label={t.log.search} />
      </div>
      <datalist id="event-types">
        {knownTypes.map((type) => (
          <option key={type} value={type} />
        ))}
      </datalist>
    </form>
  );
}
