import * as z from "zod";
import { nextCursor, time } from "./fields.ts";

const summary = z.object({
  event_type: z.string(),
  description: z.string(),
  deprecated: z.boolean(),
  enforce: z.boolean().describe("An event that breaks the schema is refused."),
  has_schema: z.boolean(),
  has_example: z.boolean(),
  updated_at: time,
});

const eventType = summary.extend({
  schema: z.unknown().describe("JSON Schema 2020-12 for event_data, as it was written, or null."),
  example: z.unknown().describe("An event_data, as it was written, or null."),
});

export const warnings = z
  .array(
    z.object({
      field: z.string(),
      message: z.string(),
      pattern: z.string(),
      suggestion: z.string().nullable().describe("The nearest pattern that matches a type, if one is near."),
    }),
  )
  .optional()
  .describe("After a save: new patterns that match nothing in the catalogue. Left out if there are none.");

export const CATALOGUE_ANSWERS = {
  EventType: eventType,
  SavedEventType: eventType.extend({
    result: z.enum(["created", "updated", "unchanged"]).describe("In a dry run, what would happen."),
  }),
  EventTypeList: z.object({ data: z.array(summary), pagination: nextCursor }),
  Catalogue: z.object({
    complete: z.boolean().describe("A new pattern that matches no type is refused, and not only warned of."),
  }),
  OpenApiDocument: z.looseObject({ openapi: z.string(), webhooks: z.record(z.string(), z.unknown()) }),
  FilterPreview: z.object({
    matches: z.boolean().describe("Whether the example, if it were published, would be sent."),
    type_matches: z.boolean().describe("Whether event_types takes its type."),
    paths: z.array(
      z.object({
        path: z.string(),
        matches: z.boolean(),
        present: z.boolean().describe("Whether the example has a value there."),
      }),
    ),
  }),
};
