import type { SchemaObject } from "../../model/subschemas.ts";
import {
  canonicalAt,
  compare,
  type Decimal,
  decimalAt,
  type Holder,
  isMultiple,
  type Slot,
  textAt,
} from "./numbers.ts";

// The keywords that are not left to Ajv, which rounds large integers and decimals, and compares items pair by pair.

/** Takes steps from the allowance of the event that is being checked, and throws when there are none left. */
export type Spend = (steps: number) => void;

/** Says what is wrong with a value, if anything. */
export type Rule = (value: unknown, slot: Slot) => string | undefined;

const MAX_QUOTED_LENGTH = 200;

const BOUNDS: [keyword: string, words: string, holds: (order: number) => boolean][] = [
  ["minimum", "at least", (order) => order >= 0],
  ["maximum", "at most", (order) => order <= 0],
  ["exclusiveMinimum", "more than", (order) => order > 0],
  ["exclusiveMaximum", "less than", (order) => order < 0],
];

function numberRules(schema: SchemaObject, spend: Spend): Rule[] {
  const rules: Rule[] = [];
  const add = (message: string, holds: (value: Decimal) => boolean, stepsPerDigit = 1): void =>
    void rules.push((value, slot) => {
      if (typeof value !== "number") return undefined;
      spend(2 + stepsPerDigit * textAt(...slot).length);
      return holds(decimalAt(...slot)) ? undefined : message.slice(0, MAX_QUOTED_LENGTH);
    });
  const types = [schema.type].flat();
  if (types.includes("integer") && !types.includes("number"))
    add("must be an integer", ({ exponent }) => exponent >= 0);
  for (const [keyword, words, holds] of BOUNDS.filter(([keyword]) => keyword in schema)) {
    const bound = decimalAt(schema, keyword);
    add(`must be ${words} ${textAt(schema, keyword)}`, (value) => holds(compare(value, bound)));
  }
  if ("multipleOf" in schema) {
    const of = decimalAt(schema, "multipleOf");
    const message = `must be a multiple of ${textAt(schema, "multipleOf")}`;
    add(message, (value) => isMultiple(value, of), 2 * of.digits.length);
  }
  return rules;
}

function canonicalFor(slot: Slot, spend: Spend): string {
  const text = canonicalAt(...slot);
  spend(2 + (typeof slot[0][slot[1]] === "string" ? text.length / 16 : text.length));
  return text;
}

function oneOfRule(allowed: Slot[], spend: Spend): Rule {
  const texts = new Set(allowed.map((slot) => canonicalAt(...slot)));
  const list = allowed
    .map(([holder, key]) =>
      typeof holder[key] === "number" ? textAt(holder, key) : JSON.stringify(holder[key]),
    )
    .join(", ");
  const message =
    list === "" || list.length > MAX_QUOTED_LENGTH
      ? "is not one of the values that the schema lists"
      : `must be ${allowed.length > 1 ? "one of " : ""}${list}`;
  // Under propertyNames the value is a name, and the slot that of its object.
  return (value, slot) =>
    texts.has(canonicalFor(typeof value === "string" ? [{ value }, "value"] : slot, spend))
      ? undefined
      : message;
}

function slotsOf(array: unknown[]): Slot[] {
  return array.map((_, index) => [array as unknown as Holder, index]);
}

export function rulesOf(schema: SchemaObject, spend: Spend): Rule[] {
  const rules = numberRules(schema, spend);
  if ("const" in schema) rules.push(oneOfRule([[schema, "const"]], spend));
  if (Array.isArray(schema.enum)) rules.push(oneOfRule(slotsOf(schema.enum), spend));
  if (schema.uniqueItems) {
    rules.push((value) =>
      Array.isArray(value) &&
      new Set(slotsOf(value).map((slot) => canonicalFor(slot, spend))).size < value.length
        ? "must not have the same item twice"
        : undefined,
    );
  }
  return rules;
}
