import { fits, segmentsOf } from "../../functions/model/patterns.ts";
import { type Answer, get } from "../api.ts";
import { MINUTE_MS } from "../format.ts";
import { type Resource, useResource } from "../hooks.ts";

export type EventType = Answer<"EventTypeList">["data"][number];

const FRESH_MS = 5 * MINUTE_MS;

let latest: { at: number; types: Promise<EventType[]> } | undefined;

async function readAll(): Promise<EventType[]> {
  const types: EventType[] = [];
  let cursor: string | null = null;
  do {
    const page: Answer<"EventTypeList"> = await get("/v1/event-types", { cursor });
    types.push(...page.data);
    cursor = page.pagination.next_cursor;
  } while (cursor);
  return types;
}

function listTypes(): Promise<EventType[]> {
  if (!latest || Date.now() - latest.at > FRESH_MS) {
    latest = { at: Date.now(), types: readAll() };
    latest.types.catch(() => {
      latest = undefined;
    });
  }
  return latest.types;
}

/** All of them, since a search then costs the API nothing, and a pattern can be counted as it is typed. */
export const useTypes = (): Resource<EventType[]> => useResource("types", listTypes);

/** By the rule that routes events. */
export function takerOf(eventTypes: string[]): (type: EventType) => boolean {
  const patterns = eventTypes.map(segmentsOf);
  return ({ event_type }) => {
    const type = segmentsOf(event_type);
    return patterns.some((pattern) => fits(pattern, type));
  };
}

const folded = (text: string): string =>
  text
    .normalize("NFD")
    .replace(/[\p{M}\p{Cf}]/gu, "")
    .toLowerCase();

const searchable = new WeakMap<EventType, string>();

function textOf(type: EventType): string {
  const text = searchable.get(type) ?? folded(`${type.event_type} ${type.description}`);
  searchable.set(type, text);
  return text;
}

/** Those that have every word, or that fit it if it is a pattern. A match in the name alone comes first. */
export function searchTypes(types: EventType[], typed: string): EventType[] {
  const words = folded(typed).match(/[^\s,"'“”`]+/g) ?? [];
  const plain = words.filter((word) => !word.includes("*"));
  const patterns = words.filter((word) => word.includes("*"));
  const takes = patterns.length > 0 ? takerOf(patterns) : () => true;
  const found = types.filter((type) => plain.every((word) => textOf(type).includes(word)) && takes(type));
  const isNamed = ({ event_type }: EventType): boolean =>
    plain.every((word) => event_type.toLowerCase().includes(word));
  return [...found.filter(isNamed), ...found.filter((type) => !isNamed(type))];
}
