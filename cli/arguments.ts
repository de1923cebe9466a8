import { InvalidArgumentError } from "commander";
import { DAY_MS, formatTime, HOUR_MS, MINUTE_MS, parseTime, SECOND_MS } from "../functions/model/time.ts";

// Readers of what people type after a flag. Whatever the API checks is left to the API.

type Reader<Value> = (text: string) => Value;

export function between(min: number, max: number): Reader<number> {
  return (text) => {
    const value = Number(text);
    if (text.trim() !== "" && value >= min && value <= max) return value;
    throw new InvalidArgumentError(`It must be a number from ${min} to ${max}.`);
  };
}

export function wholeNumber(min: number, max: number): Reader<number> {
  return (text) => {
    const value = /^\s*\d+\s*$/.test(text) ? Number(text) : Number.NaN;
    if (value >= min && value <= max) return value;
    throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
  };
}

/** One of `values`, in any letter case. */
export function oneOf<Value extends string>(values: readonly Value[]): Reader<Value> {
  return (text) => {
    const value = values.find((candidate) => candidate.toLowerCase() === text.trim().toLowerCase());
    if (value) return value;
    throw new InvalidArgumentError(`It must be one of ${values.join(", ")}.`);
  };
}

/** The API would read an empty value as no filter at all, and an unset shell variable is empty. */
export function word(text: string): string {
  if (text.trim() !== "") return text.trim();
  throw new InvalidArgumentError("It must not be empty.");
}

/** For a flag that may be repeated, or given a list with commas. */
export function words(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(",").map(word)];
}

/** For a flag that may be repeated, whose values may hold commas. */
export function each(text: string, earlier: string[] = []): string[] {
  return [...earlier, word(text)];
}

const UNIT_MS: Record<string, number> = { "": SECOND_MS, s: SECOND_MS, m: MINUTE_MS, h: HOUR_MS, d: DAY_MS };

export function durationMs(text: string): number | undefined {
  const [, count, unit = ""] = /^(\d{1,7}) ?([smhd]?)$/i.exec(text.trim()) ?? [];
  return count === undefined ? undefined : Number(count) * (UNIT_MS[unit.toLowerCase()] as number);
}

export function seconds(text: string): number {
  const ms = durationMs(text);
  if (ms !== undefined) return ms / SECOND_MS;
  throw new InvalidArgumentError("It must be a duration, such as 90s, 15m, 2h or 1d.");
}

/** A time as the API reads it, or a duration from now. A bare number could be a year, so it is neither. */
export function time(bareDate: "start" | "end", durationIs: "ago" | "ahead" = "ago"): Reader<string> {
  return (text) => {
    const ms = /[a-z]\s*$/i.test(text) ? durationMs(text) : undefined;
    const at =
      ms === undefined
        ? parseTime(text, bareDate)
        : Math.max(0, Date.now() + (durationIs === "ago" ? -ms : ms));
    if (at !== undefined) return formatTime(at);
    throw new InvalidArgumentError(
      "It must be like 2026-05-05T13:22:01Z or 2026-05-05, or a duration like 2h or 7d.",
    );
  };
}
