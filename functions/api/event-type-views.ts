import type { EventType, EventTypeWithContent } from "../model/event-type.ts";
import { formatTime } from "../model/time.ts";
import { nextPosition } from "../requests/fields.ts";
import { eventTypesAfter } from "../store/event-types.ts";
import type { Answer } from "./answers/index.ts";
import type { ApiContext } from "./context.ts";
import { encodedBytes } from "./gateway.ts";

type Summary = Answer<"EventTypeList">["data"][number];

const MAX_PAGE_BYTES = 4_000_000;

function summaryOf(type: EventType): Summary {
  return {
    event_type: type.name,
    description: type.description,
    deprecated: type.deprecated,
    enforce: type.enforce,
    has_schema: type.hasSchema,
    has_example: type.hasExample,
    updated_at: formatTime(type.updatedAt),
  };
}

export function eventTypeJson(type: EventTypeWithContent, result?: string): string {
  const fields = JSON.stringify({ ...summaryOf(type), result }).slice(0, -1);
  return `${fields},"schema":${type.schema ?? null},"example":${type.example ?? null}}`;
}

export async function eventTypePage(
  call: ApiContext,
  { after, size, search = "" }: { after?: string; size: number; search?: string },
): Promise<Answer<"EventTypeList">> {
  const words = search.toLowerCase().split(/\s+/);
  const data: Summary[] = [];
  let bytes = 0;
  for await (const type of eventTypesAfter(call.table, after, search ? undefined : size + 1)) {
    const text = `${type.name} ${type.description}`.toLowerCase();
    if (!words.every((word) => text.includes(word))) continue;
    if (data.length === size || bytes > MAX_PAGE_BYTES)
      return { data, pagination: nextPosition(data.at(-1)?.event_type) };
    const summary = summaryOf(type);
    data.push(summary);
    bytes += encodedBytes(JSON.stringify(summary));
  }
  return { data, pagination: nextPosition(undefined) };
}
