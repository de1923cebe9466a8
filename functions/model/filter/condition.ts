import type { Field } from "./field.ts";
import { type Scalar, Scalars } from "./scalars.ts";

export const COMPARISONS = ["=", ">", ">=", "<", "<="] as const;
export type Comparison = (typeof COMPARISONS)[number];

/** One or two bounds, such as `[">", 0, "<=", 5]`. */
export type Range = [Comparison, number] | [Comparison, number, Comparison, number];

/** A value to equal, or one of EventBridge's operators. */
export type Condition =
  | Scalar
  | { prefix: string }
  | { "equals-ignore-case": string }
  | { "anything-but": Scalar[] }
  | { numeric: Range }
  | { exists: boolean };

export function boundsOf(range: Range): [Comparison, number][] {
  return range.length === 2
    ? [range]
    : [
        [range[0], range[1]],
        [range[2], range[3]],
      ];
}

function hasInRange(scalars: Scalars, range: Range): boolean {
  const bounds = boundsOf(range);
  const least = scalars.leastNumber((value) =>
    bounds.every(([sign, bound]) => sign[0] === "<" || (sign === ">" ? value > bound : value >= bound)),
  );
  return (
    least !== undefined &&
    bounds.every(([sign, bound]) => sign[0] === ">" || (sign === "<" ? least < bound : least <= bound))
  );
}

/** Whether any of a field's values meets the condition. A missing field meets only `{"exists": false}`. */
export function testOf(condition: Condition): (field: Field | undefined) => boolean | undefined {
  if (typeof condition !== "object" || condition === null) return (field) => field?.scalars.has(condition);
  if ("exists" in condition) return (field) => (field?.hasValue ?? false) === condition.exists;
  if ("prefix" in condition) return (field) => field?.scalars.hasPrefix(condition.prefix);
  if ("numeric" in condition) return (field) => field && hasInRange(field.scalars, condition.numeric);
  if ("equals-ignore-case" in condition)
    return (field) => field?.scalars.hasInAnyCase(condition["equals-ignore-case"]);
  const excluded = new Scalars(condition["anything-but"]);
  return (field) => field?.scalars.hasOtherThan(excluded);
}
