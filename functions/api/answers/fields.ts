import * as z from "zod";

export const time = z.string().describe("UTC, written YYYY-MM-DDTHH:MM:SS.");
export const pause = {
  paused: z.boolean().describe("The platform has paused the tenant's deliveries."),
  paused_until: time.nullable().describe("Null for a pause with no end."),
};
export const nextCursor = z.object({ next_cursor: z.string().nullable() });

export const error = z.object({
  code: z.string(),
  title: z.string(),
  description: z.string(),
  translation: z.string().describe("The description in pt-BR."),
  errors: z.array(z.object({ field: z.string(), message: z.string() })).optional(),
});
