import * as z from "zod";
import { boundsOf, COMPARISONS, type Condition, type Range } from "../../model/filter/condition.ts";

const exactNumber = z
  .number()
  .refine(
    (number) => Math.abs(number) <= Number.MAX_SAFE_INTEGER,
    "is too large to compare exactly; a string of its digits matches the same number",
  );

const scalar = z.union([z.string(), exactNumber, z.boolean(), z.null()]);

const bound = z.preprocess(
  (input) => (typeof input === "string" && /^-?\d+(\.\d+)?$/.test(input) ? Number(input) : input),
  exactNumber,
);

/** One bound from below and one from above, with room between them. */
function isSound(range: Range): boolean {
  const [low, high] = boundsOf(range).sort(([a], [b]) => b.charCodeAt(0) - a.charCodeAt(0));
  if (!low || !high) return true;
  if (low[0][0] !== ">" || high[0][0] !== "<") return false;
  return low[1] < high[1] || (low[1] === high[1] && low[0] === ">=" && high[0] === "<=");
}

const sign = z.enum(COMPARISONS);

/** Each operator's argument, and what to say of a wrong one. */
const OPERATORS = new Map<string, [z.ZodType, string]>([
  ["prefix", [z.string(), "must be a string"]],
  ["equals-ignore-case", [z.string(), "must be a string"]],
  ["exists", [z.boolean(), "must be true or false"]],
  [
    "anything-but",
    [
      z.preprocess((input) => (Array.isArray(input) ? input : [input]), z.array(scalar).min(1)),
      "must be a value or a list of values, with numbers from 2^53 up written as strings",
    ],
  ],
  [
    "numeric",
    [
      z.union([z.tuple([sign, bound]), z.tuple([sign, bound, sign, bound])]).refine(isSound),
      'must be like [">=", 100], or a range that some number is in, like [">", 0, "<=", 5], within ±(2^53 - 1)',
    ],
  ],
]);

const NAMES = [...OPERATORS.keys()].join(", ");

/** What other filter languages write where a member's name could stand. */
const FOREIGN_OPERATOR =
  /^(\$(n?or|and|not|n?in|n?eq?|[gl]te?|exists?|regex|all|elemMatch|contains|(starts|ends)With)|[gl]te?|n?eq|ne|n?in|not|equals|contains|anything_?but|(starts|ends)_?with|suffix|wildcard|[<>=!]=?)$/i;

export function isOperator(name: string): boolean {
  return OPERATORS.has(name) || FOREIGN_OPERATOR.test(name);
}

export const HOW_TO_USE_OPERATORS = `an operator goes inside the list, as in [{"numeric": [">", 0]}], and is one of ${NAMES}`;

/** `at` is where the fault is, within the condition. */
export function readCondition(input: unknown): { condition: Condition } | { fault: string; at?: string } {
  if (typeof input !== "object" || input === null) {
    const { data, error } = (typeof input === "number" ? exactNumber : scalar).safeParse(input);
    if (!error) return { condition: data };
    return { fault: Number.isFinite(input) ? (error.issues[0]?.message ?? "") : "is too large" };
  }
  const [[name, argument] = [""], ...others] = Object.entries(input);
  const [schema, fault] = OPERATORS.get(name) ?? [];
  if (!schema || !fault || others.length > 0) {
    return {
      fault: `must be a string, a number, true, false, null, or an object with one of ${NAMES}; to look inside an array's items, use a path such as items.sku`,
    };
  }
  const { data, success } = schema.safeParse(argument);
  return success ? { condition: { [name]: data } as Condition } : { fault, at: name };
}
