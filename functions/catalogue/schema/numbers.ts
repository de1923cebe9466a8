import { markedNumber, markNumbers } from "../../model/exact-json.ts";
import { getOrMake } from "../../model/get-or-make.ts";

/** A value is named by its container and its key there, since a bare number may have lost digits. */
export type Holder = Record<string | number, unknown>;
export type Slot = [holder: Holder, key: string | number];

const written = new WeakMap<Holder, Map<string, string>>();

/** Plain values, in a holder at key 0. `decimalAt` still knows every digit of their numbers. */
export function parseExactly(json: string): Holder {
  const marked = markNumbers(json);
  if (marked.length === json.length) return { 0: JSON.parse(json) };
  return JSON.parse(`[${marked}]`, function (this: Holder, key, value) {
    const text = markedNumber(value);
    if (text === undefined) return value;
    getOrMake(written, this, () => new Map()).set(key, text);
    return Number(text);
  });
}

export function textAt(...[holder, key]: Slot): string {
  return written.get(holder)?.get(String(key)) ?? String(holder[key]);
}

/** `sign` × `digits` × 10 ^ `exponent`. The digits neither start nor end with 0, so equal numbers are alike. */
export interface Decimal {
  sign: number;
  digits: string;
  exponent: number;
}

export function decimalAt(...slot: Slot): Decimal {
  const [, minus, whole, fraction = "", power = "0"] =
    /^(-?)(\d+)(?:\.(\d+))?(?:e(.+))?$/i.exec(textAt(...slot)) ?? [];
  const all = `${whole}${fraction}`.replace(/^0+/, "");
  let end = all.length;
  while (all[end - 1] === "0") end--;
  if (end === 0) return { sign: 0, digits: "", exponent: 0 };
  const exponent = Number(power) - fraction.length + all.length - end;
  return { sign: minus ? -1 : 1, digits: all.slice(0, end), exponent };
}

export function compare(a: Decimal, b: Decimal): number {
  if (a.sign !== b.sign) return a.sign - b.sign;
  const bySize = a.digits.length + a.exponent - (b.digits.length + b.exponent);
  return a.sign * (bySize || Number(a.digits > b.digits) - Number(a.digits < b.digits));
}

export function isMultiple(value: Decimal, of: Decimal): boolean {
  if (value.sign === 0) return true;
  // Zeros bring only the factors 2 and 5, and a divisor has fewer than 4 of either for each digit.
  const zeros = Math.min(value.exponent - of.exponent, 4 * of.digits.length);
  return zeros >= 0 && BigInt(value.digits + "0".repeat(zeros)) % BigInt(of.digits) === 0n;
}

/** The same text for values that JSON Schema calls equal, so that a set can compare them in one pass. */
export function canonicalAt(...[holder, key]: Slot): string {
  const value = holder[key];
  if (typeof value === "number") {
    const { sign, digits, exponent } = decimalAt(holder, key);
    return `${sign}:${digits}e${exponent}`;
  }
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const inner = value as Holder;
  if (Array.isArray(value)) return `[${value.map((_, index) => canonicalAt(inner, index))}]`;
  const names = Object.keys(value).sort();
  return `{${names.map((name) => `${JSON.stringify(name)}:${canonicalAt(inner, name)}`)}}`;
}
