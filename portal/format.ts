import { preferences } from "./preferences.ts";

export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

/** The API's times are UTC, though they do not say so. */
export const parseTime = (time: string): number => Date.parse(`${time}Z`);
export const apiTime = (at: number): string => new Date(at).toISOString().slice(0, 19);

const DAY = { month: "short", day: "numeric" } as const;
const HOUR = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const;
const STYLES = {
  day: DAY,
  date: { ...DAY, year: "numeric" },
  hour: HOUR,
  minute: { ...DAY, ...HOUR },
  second: { ...DAY, ...HOUR, second: "2-digit" },
} as const;
export type TimeStyle = keyof typeof STYLES;

/** Making a formatter takes far longer than using one, and a log shows a hundred times. */
const formatters = new Map<string, Intl.DateTimeFormat>();

export function formatTime(at: number, style: TimeStyle): string {
  const { language, zone } = preferences;
  const name = language + zone + style;
  const timeZone = zone === "utc" ? "UTC" : undefined;
  const formatter = formatters.get(name) ?? new Intl.DateTimeFormat(language, { ...STYLES[style], timeZone });
  formatters.set(name, formatter);
  return formatter.format(at);
}

export function zoneName(): string {
  if (preferences.zone === "utc") return "UTC";
  const parts = new Intl.DateTimeFormat("en", { timeZoneName: "shortOffset" }).formatToParts();
  return parts.find(({ type }) => type === "timeZoneName")?.value ?? "";
}

/** A moment as `2026-05-05T13:22`, in the zone in use. */
export function toWallClock(at: number): string {
  const offsetMs = preferences.zone === "utc" ? 0 : new Date(at).getTimezoneOffset() * MINUTE_MS;
  return Number.isNaN(at) ? "" : apiTime(at - offsetMs).slice(0, 16);
}

export function fromWallClock(text: string): number {
  return Date.parse(preferences.zone === "utc" ? `${text}Z` : text);
}

export function formatNumber(value: number, maximumFractionDigits = 1): string {
  return value.toLocaleString(preferences.language, { maximumFractionDigits });
}

/** For a phrase that has a singular and a plural. */
export type Count = [shown: string, isOne: boolean];

export const countOf = (value: number): Count => [formatNumber(value), value === 1];

const UNITS = [
  [DAY_MS, "d", "day"],
  [HOUR_MS, "h", "hour"],
  [MINUTE_MS, "min", "minute"],
  [1000, "s", "second"],
] as const;

export function formatDuration(ms: number): string {
  const [size, symbol] = UNITS.find(([size]) => ms >= size) ?? [1, "ms"];
  return `${formatNumber(ms / size)}\u00a0${symbol}`;
}

/** How long until something that is due. Once its time has passed it is still to come, so "now". */
export function formatDue(at: number): string {
  const ms = Math.max(0, at - Date.now());
  const [size, , unit] = UNITS.find(([size]) => ms >= size) ?? UNITS[3];
  const count = Math.round(ms / size);
  return new Intl.RelativeTimeFormat(preferences.language, { numeric: count ? "always" : "auto" }).format(
    count,
    unit,
  );
}
