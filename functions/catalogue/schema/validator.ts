import { _, Ajv2020, type CodeKeywordDefinition, type ErrorObject, Name } from "ajv/dist/2020.js";
import type { Fault } from "../../model/event-type.ts";
import { holdsSchemas, isObject, mapSubschemas, type SchemaObject } from "../../model/subschemas.ts";
import { faultsOf } from "./messages.ts";
import { type Holder, parseExactly } from "./numbers.ts";
import { outlineOf, type Schema } from "./outline.ts";
import { compilePattern } from "./patterns.ts";
import { type Rule, rulesOf, type Spend } from "./rules.ts";

/** Takes valid JSON text. */
export type Validator = (json: string) => Fault[];

/** Work is counted and not timed, so that an event gets the same verdict on a busy machine. */
const STEPS_FOR_ANY_EVENT = 100_000;
const STEPS_PER_CHARACTER = 16;
/** Going through an object is that much slower than going through an array. */
const STEPS_PER_NAME = 3;

const TOO_MUCH_WORK: Fault = {
  path: [],
  message: "takes too many steps to check against its type's schema, which must be made simpler",
};

/** With those that hold subschemas, all that Ajv is shown. It would give a meaning to some others, such as `$async`. */
const LEFT_TO_AJV = new Set([
  ...["type", "required", "dependentRequired", "minProperties", "maxProperties"],
  ...["minLength", "maxLength", "pattern", "minItems", "maxItems", "minContains", "maxContains"],
]);
const ASSERT_NOTHING = new Set(["$defs", "definitions", "contentSchema"]);

function sizeOf(value: unknown): number {
  if (typeof value === "string") return value.length / 16;
  if (Array.isArray(value)) return value.length;
  return isObject(value) ? Object.keys(value).length : 0;
}

/** Ajv's code goes through these lists whatever the data holds. */
function stepsOf(copy: SchemaObject): number {
  const dependents = [copy.dependentRequired, copy.dependencies].flatMap((map) => Object.values(map ?? {}));
  const lists = [...Object.values(copy), ...dependents];
  return 2 + lists.reduce((sum: number, list) => sum + sizeOf(list) / 4, 0);
}

interface Visit {
  steps: number;
  /** For each of the value's own members or items. */
  stepsPerMember: number;
  rules: Rule[];
}

/** The schema as Ajv gets it: references lead to numbered `$defs`, and `visit` names each subschema's costs and rules. */
function prepare(root: Schema, spend: Spend): { schema: SchemaObject; visits: Visit[] } {
  const { targets } = outlineOf(root);
  const numbers = new Map([...new Set([root, ...targets.values()])].map((target, index) => [target, index]));
  const refTo = (target: Schema): SchemaObject => ({ $ref: `#/$defs/${numbers.get(target)}` });
  const visits: Visit[] = [];

  function copyOf(schema: SchemaObject): SchemaObject {
    const kept = Object.entries(schema).filter(
      ([keyword]) => LEFT_TO_AJV.has(keyword) || (holdsSchemas(keyword) && !ASSERT_NOTHING.has(keyword)),
    );
    const copy = mapSubschemas(Object.fromEntries(kept), (child) =>
      numbers.has(child) ? refTo(child) : copyOf(child),
    );
    const target = targets.get(schema);
    if (target !== undefined) Object.assign(copy, refTo(target));
    const rules = rulesOf(schema, spend);
    // A bare type is paid for by the schema that holds it.
    if (rules.length === 0 && Object.keys(copy).every((keyword) => keyword === "type")) return copy;
    const stepsPerMember = 1 + sizeOf(copy.patternProperties);
    return { ...copy, visit: visits.push({ steps: stepsOf(copy), stepsPerMember, rules }) - 1 };
  }

  const $defs = [...numbers].map(([target, index]) => [index, isObject(target) ? copyOf(target) : target]);
  return { schema: { ...refTo(root), $defs: Object.fromEntries($defs) }, visits };
}

function visitKeyword(visits: Visit[], spend: Spend): CodeKeywordDefinition {
  function run(
    index: number,
    value: unknown,
    holder: Holder,
    key: string,
    errors: number,
  ): string | undefined {
    const { steps, stepsPerMember, rules } = visits[index] as Visit;
    // Ajv copies its list of errors at each reference that fails.
    spend(steps + stepsPerMember * sizeOf(value) * (isObject(value) ? STEPS_PER_NAME : 1) + errors / 32);
    for (const rule of rules) {
      const message = rule(value, [holder, key]);
      if (message) return message;
    }
    return undefined;
  }
  return {
    keyword: "visit",
    // Ajv's first keyword, so that work is paid for before it is done.
    before: "$dynamicAnchor",
    error: { message: ({ params }) => _`${params.message}` },
    code(context) {
      const { gen, data, schema, it } = context;
      const call = gen.scopeValue("func", { ref: run });
      const message = gen.const(
        "message",
        _`${call}(${schema}, ${data}, ${it.parentData}, ${it.parentDataProperty}, ${new Name("errors")})`,
      );
      context.setParams({ message });
      context.fail(message);
    },
  };
}

/** `schemaJson` must have passed `checkSchema`. */
export function compileValidator(schemaJson: string): Validator {
  let stepsLeft = 0;
  const spend: Spend = (steps) => {
    stepsLeft -= steps;
    if (stepsLeft < 0) throw new RangeError("Out of steps");
  };
  const regExp = (pattern: string): { test(text: string): boolean; toString(): string } => {
    const compiled = compilePattern(pattern);
    const stepsPerCharacter = compiled.programSize() / 4;
    return {
      test(text) {
        spend(4 + text.length * stepsPerCharacter);
        return compiled.test(text);
      },
      // Ajv tells patterns apart by this.
      toString: () => pattern,
    };
  };
  const { schema, visits } = prepare(parseExactly(schemaJson)[0] as Schema, spend);
  const validate = new Ajv2020({
    meta: false,
    validateSchema: false,
    strict: false,
    logger: false,
    ownProperties: true,
    inlineRefs: false,
    loopRequired: 1,
    keywords: [visitKeyword(visits, spend)],
    code: { optimize: false, regExp: Object.assign(regExp, { code: "re2" }) },
  }).compile(schema);

  return (json) => {
    stepsLeft = STEPS_FOR_ANY_EVENT + STEPS_PER_CHARACTER * json.length;
    const parentData = parseExactly(json);
    const context = {
      instancePath: "",
      parentData,
      parentDataProperty: 0,
      rootData: parentData,
      dynamicAnchors: {},
    };
    try {
      return validate(parentData[0], context) ? [] : faultsOf(validate.errors as ErrorObject[]);
    } catch (error) {
      // Running out of stack is a RangeError too.
      if (error instanceof RangeError) return [TOO_MUCH_WORK];
      throw error;
    }
  };
}
