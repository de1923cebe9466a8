import { randomUUID } from "node:crypto";
import { findEventType } from "../catalogue/find.ts";
import { EXAMPLE_ID_PREFIX, type Message } from "../model/event.ts";
import type { Filter } from "../model/filter/filter.ts";
import { matcherFor } from "../model/routing.ts";
import { ApiError, invalid } from "../requests/errors.ts";
import type { Answer } from "./answers/index.ts";
import type { ApiContext } from "./context.ts";

/** A type's example, as an event of this moment. */
export async function requireExample(call: ApiContext, name: string): Promise<Message> {
  const type = await findEventType(call, name);
  if (!type) throw new ApiError("eventTypeNotFound");
  if (type.example === undefined) throw invalid("event_type", "has no example in the catalogue");
  return {
    id: EXAMPLE_ID_PREFIX + randomUUID(),
    type: type.name,
    occurredAt: call.clock.now(),
    data: Buffer.from(type.example),
  };
}

export function previewFilter(
  example: Message,
  eventTypes: string[],
  filter: Filter,
): Answer<"FilterPreview"> {
  const matches = matcherFor(example);
  const passes = (...path: Filter[number]): boolean => matches({ eventTypes: ["*"], filter: [path] });
  return {
    matches: matches({ eventTypes, filter }),
    type_matches: matches({ eventTypes }),
    paths: filter.map(([path, conditions]) => ({
      path,
      matches: passes(path, conditions),
      present: passes(path, [{ exists: true }]),
    })),
  };
}
