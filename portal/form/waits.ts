import type { Refuse } from "./faults.ts";

/** Longest first, with their names in both languages. */
const UNITS = [
  { symbol: "d", seconds: 86_400, names: /^(d|days?|dias?)$/ },
  { symbol: "h", seconds: 3600, names: /^(h|hrs?|hs|hours?|horas?)$/ },
  { symbol: "m", seconds: 60, names: /^(m|mins?|minut[eo]s?)$/ },
  { symbol: "s", seconds: 1, names: /^(s|se[cg]s?|seconds?|segundos?|)$/ },
] as const;

export const SECONDS = UNITS[3].names;

export function writeWaits(waits: number[]): string {
  return waits
    .map((wait) => {
      const { symbol, seconds } = UNITS.find(({ seconds }) => wait && wait % seconds === 0) ?? UNITS[3];
      return `${wait / seconds}${symbol}`;
    })
    .join(", ");
}

interface Wait {
  text: string;
  seconds: number;
  unitSeconds: number;
  bare: boolean;
}

/** `run` is the text between two commas. It can hold several waits, with spaces between them. */
function readRun(run: string, refuse: Refuse): Wait[] {
  const waits = [...run.matchAll(/(\d*\.?\d+)\s*(\p{L}*)\.?|\S+/gu)].map(([text, count = "", name = ""]) => {
    const unitSeconds = UNITS.find(({ names }) => names.test(name))?.seconds ?? Number.NaN;
    // To the millisecond, since 1.1 * 3600 is not exactly 3960.
    const seconds = Math.round(Number.parseFloat(count) * unitSeconds * 1000) / 1000;
    return { text: text.trim(), seconds, unitSeconds, bare: !name };
  });
  if (waits.some(({ seconds }) => !Number.isInteger(seconds))) refuse("wait", run);
  else if (waits.some((wait, index) => wait.unitSeconds < (waits[index - 1]?.unitSeconds ?? 0)))
    refuse("waitCompound", run);
  else return waits;
  return [];
}

/** In seconds. Whatever two people could read differently is refused. */
export function readWaits(typed: string, refuse: Refuse): number[] {
  const text = typed.toLowerCase().replace(/[[\]"]|\s(and|e)(?=\s)/g, " ");
  // A decimal comma, as in 1,5h, or a thousands separator, as in 1,000 and 1.000.
  const [doubtful] = /(?<![\d,])\d+,\d+\s*\p{L}+|\d+,0\d+|\b[1-9]\d*\.\d{3}(?!\d)/u.exec(text) ?? [];
  const runs = text.split(/[,;\n]/).flatMap((run) => run.trim() || []);
  if (doubtful) refuse("waitComma", doubtful);
  if (runs.length === 0) refuse("noWaits");
  const waits = doubtful ? [] : runs.flatMap((run) => readRun(run, refuse));
  // In "1, 5, 15 minutes" the unit is meant for all three, and in "30, 5m" it is not.
  const unitless = waits.find(({ bare, seconds }) => bare && seconds > 0);
  if (unitless && waits.some(({ bare }) => !bare)) refuse("waitUnit", unitless.text);
  return waits.map(({ seconds }) => seconds);
}
