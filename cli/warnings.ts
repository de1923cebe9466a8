import type { Schemas } from "../client/index.ts";
import { note } from "./output.ts";

export type Warnings = Schemas["Subscription"]["warnings"];

/** What the API saved but doubts, such as an event type that the catalogue lacks. */
export function noteWarnings(warnings: Warnings = [], where = ""): void {
  for (const { field, message } of warnings) note(`${where}warning: ${field} ${message}`);
}
