import * as z from "zod";
import { MAX_DESCRIPTION_LENGTH } from "../../model/event-type.ts";
import { directoryPage, eventType, flag } from "../../requests/fields.ts";
import { formatKey } from "./formats.ts";
import { eventTypes, filter } from "./routing.ts";

export const eventTypeRequest = z.strictObject({
  description: z.string().trim().max(MAX_DESCRIPTION_LENGTH),
  schema: z.unknown().optional().describe("JSON Schema 2020-12 for event_data."),
  example: z.unknown().optional().describe("An event_data. It is kept, and sent, as it was written."),
  deprecated: z.boolean().default(false),
  enforce: z.boolean().default(false).describe("Refuse an event that breaks the schema."),
});

export const putQuery = z.strictObject({
  dry_run: flag.optional().describe("Check everything, and store nothing."),
});

export const typesQuery = z.strictObject({
  ...directoryPage,
  search: z.string().max(200).optional().describe("Words that must all be in the name or the description."),
});

export const documentQuery = z.strictObject({
  format: formatKey.optional().describe("Whose body to describe. By default, that of new subscriptions."),
  event_types: z
    .string()
    .transform((text) => text.split(","))
    .pipe(eventTypes)
    .optional()
    .describe("Patterns, with commas between them. By default, every type."),
});

export const catalogueRequest = z.strictObject({ complete: z.boolean() });

export const filterPreviewRequest = z.strictObject({
  event_type: eventType.describe("The type whose example is tried."),
  event_types: eventTypes.optional(),
  filter: filter.nullish(),
});

export const testRequest = z.strictObject({
  event_type: eventType.nullish().describe("Send this type's example in place of a ping."),
});
