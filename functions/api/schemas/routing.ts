import * as z from "zod";
import type { Condition } from "../../model/filter/condition.ts";
import type { Filter } from "../../model/filter/filter.ts";
import { parsePath } from "../../model/filter/path.ts";
import { HOW_TO_USE_OPERATORS, isOperator, readCondition } from "./conditions.ts";
import { entriesOf, jsonBytes } from "./records.ts";

const MAX_PATTERN_LENGTH = 128;
const MAX_EVENT_TYPES_BYTES = 4096;
const MAX_FILTER_BYTES = 2048;

const PATTERN_FAULTS: [RegExp, string][] = [
  [/^$/, "is empty"],
  [/[\s,;]/, "must be an event type with no space or comma; give each type as an item of its own"],
  [/[^\w.:/*-]/, "must be an event type, made of A-Z a-z 0-9 _ . : / - with * for any segment"],
  [
    /[^./]\*|\*[^./]/,
    "has a * that is not a whole segment between dots or slashes, as it is in payment.* or *.created",
  ],
  [/^\.|\.\.|\.$/, "has an empty segment; for every type under payment, write payment.*"],
  [/\/$/, "has an empty segment; for every type under orders, write orders/*"],
];

const pattern = z.string().transform((text, context) => {
  const tidy = text
    .split(/([./])/)
    .map((segment) => segment.trim())
    .join("");
  const fault =
    tidy.length > MAX_PATTERN_LENGTH
      ? `must have at most ${MAX_PATTERN_LENGTH} characters`
      : PATTERN_FAULTS.find(([wrong]) => wrong.test(tidy))?.[1];
  if (fault) context.addIssue(fault);
  return tidy;
});

export const eventTypes = z
  .array(pattern)
  .min(1)
  .refine(
    (types) => jsonBytes(types) <= MAX_EVENT_TYPES_BYTES,
    "must be at most 4 KiB in all; a pattern such as payment.* is shorter",
  )
  .describe("Types, in any letter case. * stands for a segment, and at the end for several.");

const TOO_LARGE = "must be at most 2 KiB in all";

type Refuse = (at: (string | number)[], message: string) => void;

function isNested(value: unknown): value is object {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** `{"amount": {"currency": …}}` is `{"amount.currency": …}`. */
function* flatten(path: string, value: unknown, refuse: Refuse): Generator<[string, unknown]> {
  if (!isNested(value) || path.length > MAX_FILTER_BYTES) return yield [path, value];
  if (Object.keys(value).length === 0) refuse([path], "is empty; give the values that it may have");
  for (const [name, member] of Object.entries(value)) {
    if (!isOperator(name)) yield* flatten(`${path}.${name}`, member, refuse);
    else
      refuse(
        [path, name],
        `could be an operator or a name: ${HOW_TO_USE_OPERATORS}; a name goes in the path, after a dot`,
      );
  }
}

function faultOfPath(path: string): string | undefined {
  const steps = parsePath(path);
  if (!steps)
    return 'must be a path such as amount.currency, items.sku or items[0].sku, with any odd name quoted as ["name"]';
  const hasOperator = steps.some((step) => typeof step === "string" && step[0] === "$" && isOperator(step));
  return hasOperator ? `is not a path: all paths must match, and ${HOW_TO_USE_OPERATORS}` : undefined;
}

function readConditions(path: string, value: unknown, refuse: Refuse): Condition[] {
  const inputs = Array.isArray(value) ? value : [value];
  if (inputs.length === 0) refuse([path], "must have at least 1 item");
  return inputs.flatMap((input, index) => {
    const read = readCondition(input);
    if ("condition" in read) return [read.condition];
    refuse([path, ...(inputs === value ? [index] : []), ...(read.at ? [read.at] : [])], read.fault);
    return [];
  });
}

/** Gives the form that answers show: flat paths, each with a list. The limit applies to that form. */
export const filter = entriesOf(z.unknown())
  .transform((entries, context): Filter => {
    const refuse: Refuse = (path, message) => context.addIssue({ code: "custom", path, message });
    const paths = new Map<string, Condition[]>();
    let length = 0;
    for (const [path, value] of entries.flatMap(([name, member]) => [...flatten(name, member, refuse)])) {
      length += path.length;
      if (length > MAX_FILTER_BYTES) break;
      const fault = paths.has(path) ? "is given twice" : faultOfPath(path);
      if (fault) refuse([path], fault);
      else paths.set(path, readConditions(path, value, refuse));
    }
    if (Math.max(length, jsonBytes(Object.fromEntries(paths))) > MAX_FILTER_BYTES) refuse([], TOO_LARGE);
    return [...paths];
  })
  .describe(
    'Paths in event_data, each with a value or a list of values and operators: {"amount.currency": ["BRL"]}.',
  );
