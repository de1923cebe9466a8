import * as z from "zod";
import { ALL_IDS, canonicalKey, type IdRange, idFloor } from "../model/ids.ts";
import { PLATFORM_TENANT } from "../model/tenant.ts";
import { parseTime, SECOND_MS } from "../model/time.ts";
import { invalid } from "./errors.ts";

export const EVENT_ID = /^[!-~]{1,128}$/;

export const eventId = z
  .string({
    error: ({ input }) =>
      input === undefined ? undefined : "must be a string, or an integer with no fraction or exponent",
  })
  .trim()
  .regex(EVENT_ID, "must be 1-128 of ASCII's letters, digits and punctuation, with no space");

/** In a body it may be an integer too, which `withIdsAsText` has turned into its digits. */
export const writtenEventId = eventId.meta({ type: ["string", "integer"] });

export const tenantKeyPrefix = z
  .string()
  .trim()
  .regex(/^[A-Za-z0-9_.:@|+-]{1,64}$/, "must be 1-64 of A-Z a-z 0-9 _ . : @ | + -");

export const anyTenantKey = tenantKeyPrefix
  .refine(
    (key) => !key.startsWith("_") || key === PLATFORM_TENANT,
    "must not start with _, which is reserved",
  )
  .overwrite(canonicalKey);

/** Not the built-in one. */
export const tenantKey = anyTenantKey.refine(
  (key) => key !== PLATFORM_TENANT,
  "must not start with _, which is reserved",
);

export const eventType = z
  .string()
  .trim()
  .regex(/^[A-Za-z0-9_.:/-]{1,128}$/, "must be 1-128 of A-Z a-z 0-9 _ . : / -");

export const reference = z.string().trim().min(1).max(128);

/** In a body it may be an integer too, as an event's id may. */
export const writtenReference = reference.meta({ type: ["string", "integer"] });

export const subscriptionKey = z.string().trim().toLowerCase().pipe(z.guid("must be a UUID"));

function timeReadBy(read: (text: string) => number | undefined): z.ZodType<number, string> {
  return z
    .string()
    .describe("RFC 3339. With no offset it is UTC.")
    .transform((text, context) => {
      const at = read(text);
      if (at !== undefined) return at;
      context.addIssue("must be a real time, written like 2026-05-05T13:22:01Z");
      return z.NEVER;
    });
}

/** Cut to the second. */
export function time(bareDate: "start" | "end"): z.ZodType<number, string> {
  return timeReadBy((text) => parseTime(text, bareDate));
}

/** A time that keeps its fraction, to the millisecond. */
export const preciseTime: z.ZodType<number, string> = timeReadBy((text) => {
  const at = parseTime(text);
  const fraction = /[.,](\d{1,3})/.exec(text)?.[1] ?? "";
  return at === undefined ? undefined : at + Number(fraction.padEnd(3, "0"));
});

/** One of `values`, in any letter case. */
export function word<const T extends readonly [string, ...string[]]>(values: T): z.ZodType<T[number]> {
  const spell = (input: unknown): unknown =>
    values.find((value) => typeof input === "string" && value.toLowerCase() === input.trim().toLowerCase()) ??
    input;
  return z.preprocess(spell, z.enum(values));
}

/** In a query string, where everything is text. */
export function wholeNumber(min: number, max: number): z.ZodType<number> {
  const message = `must be a whole number from ${min} to ${max}`;
  const read = (input: unknown): unknown =>
    typeof input === "string" && /^\s*\d+\s*$/.test(input) ? Number(input) : input;
  return z.preprocess(read, z.int(message).min(min, message).max(max, message));
}

export const flag: z.ZodType<boolean> = z.preprocess(
  (input) => ({ true: true, false: false })[String(input).trim().toLowerCase()] ?? input,
  z.boolean(),
);

/** The ids created between two seconds, both included. */
export function createdBetween(
  first: number | undefined,
  last: number | undefined,
  lastField: string,
): IdRange {
  if (first !== undefined && last !== undefined && last < first)
    throw invalid(lastField, "is before the start of the range");
  return {
    from: first === undefined ? ALL_IDS.from : idFloor(first),
    to: last === undefined ? ALL_IDS.to : idFloor(last + SECOND_MS),
  };
}

/** For lists that are read in key order. */
export const directoryPage = {
  page_size: wholeNumber(1, 1000).default(1000),
  cursor: z
    .string()
    .regex(/^[\w-]{1,200}$/, "is not a cursor that we gave")
    .optional(),
};

export function decodePosition(cursor: string | undefined): string | undefined {
  if (cursor === undefined) return undefined;
  const position = Buffer.from(cursor, "base64url").toString();
  if (!/^[!-~]+$/.test(position)) throw invalid("cursor", "is not a cursor that we gave");
  return position;
}

export function nextPosition(position: string | undefined): { next_cursor: string | null } {
  return { next_cursor: position === undefined ? null : Buffer.from(position).toString("base64url") };
}
