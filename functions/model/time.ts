export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

/** Every `…At`, `…Since` and `…Until` in this codebase is milliseconds since the epoch, from this clock. */
export interface Clock {
  now(): number;
  /** Ends early, with no error, if `signal` is aborted. */
  sleep(ms: number, signal?: AbortSignal): Promise<void>;
}

export const NEVER = Number.POSITIVE_INFINITY;

/** NEVER, as DynamoDB can store it. */
export const INDEFINITELY = Number.MAX_SAFE_INTEGER;

/** The earliest of the times that are given, or NEVER. */
export function earliest(...times: (number | undefined)[]): number {
  return Math.min(...times.map((at) => at ?? NEVER));
}

let lastFormatted = { second: Number.NaN, text: "" };

/** The API's form: UTC, cut to the second, with no zone letter. A delivery asks for the same second several times. */
export function formatTime(at: number): string {
  const second = Math.floor(at / SECOND_MS);
  if (second !== lastFormatted.second)
    lastFormatted = { second, text: new Date(at).toISOString().slice(0, 19) };
  return lastFormatted.text;
}

const TIME =
  /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?(?:Z|UTC|([+ -])([01]\d|2[0-3])(?::?([0-5]\d))?)?)?$/i;

/**
 * Reads RFC 3339 and its everyday relatives, to the second. No zone means UTC. A space before an offset
 * is a `+` that went through a query string unescaped. A bare date is the day's first or last second.
 */
export function parseTime(text: string, bareDate: "start" | "end" = "start"): number | undefined {
  const match = TIME.exec(text.trim());
  if (!match) return undefined;
  const [, date, minutes, seconds = "00", sign, offsetHours = "0", offsetMinutes = "0"] = match;
  const wholeDay = bareDate === "start" ? "00:00:00" : "23:59:59";
  const written = `${date}T${minutes ? `${minutes}:${seconds}` : wholeDay}`;
  const asUtc = Date.parse(`${written}Z`);
  // Date.parse rolls 30 February over into March.
  if (Number.isNaN(asUtc) || formatTime(asUtc) !== written) return undefined;
  const offsetMs = Number(offsetHours) * HOUR_MS + Number(offsetMinutes) * MINUTE_MS;
  const at = sign === "-" ? asUtc + offsetMs : asUtc - offsetMs;
  return /^\d{4}-/.test(formatTime(at)) ? at : undefined;
}
