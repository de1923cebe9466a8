import { RawJson, type Schemas } from "../../client/index.ts";
import { ApiError, invalid } from "../../functions/requests/errors.ts";
import { publishRequest } from "../../functions/requests/event-schemas.ts";
import { memberOf } from "../../functions/requests/publication.ts";
import { withIdsAsText } from "../../functions/requests/raw-json.ts";
import { validate } from "../../functions/requests/validate.ts";
import { faultOfLineEnds, NOT_UTF8 } from "./input.ts";
import type { Piece, Pieces } from "./pieces.ts";

export type Event = Schemas["PublishRequest"];

/** A line or item, as an event or as the reason why it is none. `unmatched` is known once it is published. */
export type Entry = Pick<Piece, "number" | "endOffset"> &
  ({ event: Event; unmatched?: boolean } | { problem: string });

export interface Defaults {
  tenant?: string;
  type?: string;
  /** Asked only if an event has no `event_id`. */
  runName(): Promise<string>;
}

/** The API's own words, less its preamble. */
export function problemOf({ description, errors }: Schemas["Error"]): string {
  const fields = errors?.map(({ field, message }) => (field === "body" ? message : `${field} ${message}`));
  return fields?.join("; ") ?? description;
}

/** Unlike the API's, this message quotes the fault: it is the user's own file, on their own terminal. */
function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw invalid("body", faultOfLineEnds(text) ?? `is not valid JSON (${(error as Error).message})`);
  }
}

function eventOf(text: string, { tenant, type }: Defaults): Event {
  const parsed = parse(text);
  if (typeof parsed !== "object" || parsed === null || Array.isArray(parsed))
    throw invalid("body", "must be a JSON object");
  const event = { tenant_key: tenant, event_type: type, ...(withIdsAsText(text, parsed) as object) } as Event;
  const { tenant_key } = validate(publishRequest, event);
  if (tenant && tenant_key !== validate(publishRequest.shape.tenant_key, tenant, "--tenant"))
    throw invalid("tenant_key", `is ${tenant_key}, but --tenant is ${tenant}`);
  return { ...event, event_data: new RawJson(memberOf(text, "event_data").text) };
}

/** Blank lines are skipped, but counted, so that numbers are those an editor shows. */
export async function* entriesOf({ unit, pieces }: Pieces, defaults: Defaults): AsyncGenerator<Entry> {
  let isFirst = true;
  for await (const piece of pieces) {
    if ("text" in piece && piece.text.trim() === "") continue;
    // Of a file in another encoding, a stray line could pass for an event. So its first decides.
    if (isFirst && "problem" in piece && piece.problem === NOT_UTF8)
      throw new Error(`${unit} ${piece.number} ${NOT_UTF8}.`);
    isFirst = false;
    if ("problem" in piece) {
      yield piece;
      continue;
    }
    const { number, endOffset } = piece;
    try {
      const event = eventOf(piece.text, defaults);
      event.event_id ??= `${await defaults.runName()}-${number}`;
      yield { number, endOffset, event };
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      yield { number, endOffset, problem: problemOf(error.body) };
    }
  }
}
