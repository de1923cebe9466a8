import { Unavailable } from "../aws/fault.ts";
import type { EventType, EventTypeWithContent } from "../model/event-type.ts";
import { readContent, readEventType } from "../store/event-types.ts";
import type { CatalogueContext } from "./context.ts";

/** A change deletes the content that it replaces, so a type whose content is gone is read again. */
export async function withContent(
  call: CatalogueContext,
  type: EventType | undefined,
): Promise<EventTypeWithContent | undefined> {
  if (!type?.contentId) return type;
  const content = await readContent(call.table, type.contentId);
  if (content) return { ...type, ...content };
  const current = await readEventType(call.table, type.name);
  if (current?.contentId === type.contentId) throw new Unavailable("An event type's content is missing");
  return withContent(call, current);
}

export async function findEventType(
  call: CatalogueContext,
  name: string,
): Promise<EventTypeWithContent | undefined> {
  return withContent(call, await readEventType(call.table, name));
}
