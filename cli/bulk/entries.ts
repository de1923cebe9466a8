import { RawJson, type Schemas } from "../../client/index.ts";
import { ApiError, invalid } from "../../functions/requests/errors.ts";
import { publishRequest } from "../../functions/requests/event-schemas.ts";
import { memberOf } from "../../functions/requests/publication.ts";
import { validate } from "../../functions/requests/validate.ts";
import { type Line, NOT_UTF8 } from "./input.ts";

export type Event = Schemas["PublishRequest"];

/** A line, as an event or as the reason why it is none. */
export type Entry = Pick<Line, "number" | "endOffset"> & ({ event: Event } | { problem: string });

export interface Defaults {
  tenant?: string;
  type?: string;
  /** Asked only if a line has no `event_id`. */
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
    if (/\}\r+\{/.test(text))
      throw invalid("body", "has lines that end in CR alone; save the file with LF or CRLF");
    throw invalid("body", `is not valid JSON (${(error as Error).message})`);
  }
}

function eventOf(text: string, { tenant, type }: Defaults): Event {
  const parsed = parse(text);
  if (typeof parsed !== "object" || parsed === null || Array.isArray(parsed))
    throw invalid("body", "must be a JSON object");
  const event = { tenant_key: tenant, event_type: type, ...parsed } as Event;
  const { tenant_key } = validate(publishRequest, event);
  if (tenant && tenant_key !== validate(publishRequest.shape.tenant_key, tenant, "--tenant"))
    throw invalid("tenant_key", `is ${tenant_key}, but --tenant is ${tenant}`);
  return { ...event, event_data: new RawJson(memberOf(text, "event_data").text) };
}

/** Of a file in another format, a stray line could pass for an event. So its first line decides. */
function checkFormat(first: Line): void {
  if ("problem" in first) {
    if (first.problem === NOT_UTF8) throw new Error(`Line ${first.number} ${NOT_UTF8}.`);
    return;
  }
  if (!/^\s*(\[|\{\s*$)/.test(first.text)) return;
  throw new Error(
    `Line ${first.number} begins a JSON array, or an object of several lines. Write JSON Lines: one whole event on each line.`,
  );
}

/** Blank lines are skipped, but counted, so that numbers are those an editor shows. */
export async function* entriesOf(lines: AsyncIterable<Line>, defaults: Defaults): AsyncGenerator<Entry> {
  let isFirst = true;
  for await (const line of lines) {
    if ("text" in line && line.text.trim() === "") continue;
    if (isFirst) checkFormat(line);
    isFirst = false;
    if ("problem" in line) {
      yield line;
      continue;
    }
    const { number, endOffset } = line;
    try {
      const event = eventOf(line.text, defaults);
      event.event_id ??= `${await defaults.runName()}-${number}`;
      yield { number, endOffset, event };
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      yield { number, endOffset, problem: problemOf(error.body) };
    }
  }
}
