import { parseTime } from "../../functions/model/time.ts";
import { type Moment, momentAt, readMoment } from "../ui/moment.tsx";

/** The API's four, and its `outstanding=true`. */
export const STATUSES = ["outstanding", "sent", "failed", "pending_shipment", "on_queue"] as const;

/** Kept in the address, under the API's names. */
export const NO_FILTERS = { event_id: "", status: "", event_type: "", created_after: "", created_before: "" };
export type Filters = typeof NO_FILTERS;

export interface TypedFilters extends Record<"event_id" | "status" | "event_type", string> {
  from: Moment;
  to: Moment;
}

export function typedOf(filters: Partial<Filters>): TypedFilters {
  return {
    event_id: filters.event_id ?? "",
    status: STATUSES.find((status) => status === filters.status?.trim().toLowerCase()) ?? "",
    event_type: filters.event_type ?? "",
    from: momentAt(parseTime(filters.created_after ?? "", "start"), "start"),
    to: momentAt(parseTime(filters.created_before ?? "", "end"), "end"),
  };
}

/** A search finds all of its webhooks, whatever else was asked. */
export function askedBy(typed: TypedFilters): Filters {
  const event_id = typed.event_id.trim();
  if (event_id) return { ...NO_FILTERS, event_id };
  return {
    event_id,
    status: typed.status,
    event_type: typed.event_type.trim(),
    created_after: readMoment(typed.from, "start") ?? "",
    created_before: readMoment(typed.to, "end") ?? "",
  };
}

/** An address is read through the form, so that no filter is used which the form does not show. */
export const filtersOf = (query: Partial<Filters>): Filters => askedBy(typedOf(query));
