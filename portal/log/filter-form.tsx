import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { preferences, t } from "../preferences.ts";
import { go, here } from "../router.ts";
import { Button } from "../ui/buttons.tsx";
import { bind, Field, VERBATIM } from "../ui/field.tsx";
import { Icon } from "../ui/icon.tsx";
import { MomentField, readMoment } from "../ui/moment.tsx";
import { askedBy, type Filters, STATUSES, type TypedFilters, typedOf } from "./filters.ts";
import { FIRST_PAGE } from "./pager.tsx";

function faultsOf(typed: TypedFilters): Record<"event_type" | "from" | "to", string | false> {
  const [from, to] = [readMoment(typed.from, "start"), readMoment(typed.to, "end")];
  return {
    event_type: !/^\s*[\w.:/-]*\s*$/.test(typed.event_type) && t.log.badType,
    from: from === undefined && t.common.badMoment,
    to: to === undefined ? t.common.badMoment : !!to && !!from && to < from && t.log.badRange,
  };
}

const same = (one: Filters, other: Filters): boolean => JSON.stringify(one) === JSON.stringify(other);

export function FilterForm({ filters, knownTypes }: { filters: Filters; knownTypes: string[] }): VNode {
  const [typed, setTyped] = useState(() => typedOf(filters));
  const [unfolded, setUnfolded] = useState(false);
  useLayoutEffect(() => {
    if (filters.event_id || !same(askedBy(typed), filters)) setTyped(typedOf(filters));
    // The log's heading already says when it lists what is outstanding.
    const { event_id, status, ...others } = filters;
    if (!event_id && ((status && status !== "outstanding") || Object.values(others).some(Boolean)))
      setUnfolded(true);
  }, [JSON.stringify(filters), preferences.zone]);

  function apply(change: Partial<TypedFilters>): void {
    const wanted = { ...typed, ...change };
    const asked = askedBy(wanted);
    setTyped(wanted);
    const readable = asked.event_id || !Object.values(faultsOf(wanted)).some(Boolean);
    if (readable && !same(asked, filters)) go(here({ ...asked, ...FIRST_PAGE }));
  }
  function submit(event: Event): void {
    event.preventDefault();
    apply({});
  }
  /** Text applies when its box is left, or emptied, as Escape does. */
  const text = (name: "event_id" | "event_type"): object => ({
    ...VERBATIM,
    ...bind(typed[name], (value) => (value ? setTyped({ ...typed, [name]: value }) : apply({ [name]: "" }))),
    onBlur: () => apply({}),
  });
  const faults = faultsOf(typed);

  return (
    <form class={`filters ${unfolded ? "" : "folded"}`} noValidate onSubmit={submit}>
      <div class="find">
        <Field label={t.log.eventId}>
          <input type="search" placeholder={t.log.find} {...text("event_id")} />
        </Field>
        <Button submit icon="search" label={t.log.search} />
        <button
          type="button"
          class="button unfold"
          aria-label={t.log.filters}
          aria-expanded={unfolded}
          onClick={() => setUnfolded(!unfolded)}
        >
          <Icon name="filter" />
        </button>
      </div>
      <fieldset disabled={askedBy(typed).event_id !== ""}>
        <Field label={t.log.status}>
          <select {...bind(typed.status, (status) => apply({ status }))}>
            <option value="">{t.log.any}</option>
            {STATUSES.map((status) => (
              <option key={status} value={status}>
                {status === "outstanding" ? t.outstanding.filter : t.states[status]}
              </option>
            ))}
          </select>
        </Field>
        <Field label={t.log.eventType} error={faults.event_type}>
          <input list="event-types" maxLength={128} placeholder={t.log.any} {...text("event_type")} />
        </Field>
        <MomentField
          label={t.log.from}
          value={typed.from}
          error={faults.from}
          onChange={(from) => apply({ from })}
        />
        <MomentField label={t.log.to} value={typed.to} error={faults.to} onChange={(to) => apply({ to })} />
      </fieldset>
      <datalist id="event-types">
        {knownTypes.map((type) => (
          <option key={type} value={type} />
        ))}
      </datalist>
    </form>
  );
}
