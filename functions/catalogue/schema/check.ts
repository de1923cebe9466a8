import { Ajv2020, type ErrorObject, type ValidateFunction } from "ajv/dist/2020.js";
import { once } from "../../async/once.ts";
import type { Content, Fault } from "../../model/event-type.ts";
import { isObject, mapSubschemas, type SchemaObject } from "../../model/subschemas.ts";
import { faultsOf } from "./messages.ts";
import { MAX_SUBSCHEMAS, type Outline, outlineOf, type Schema, SchemaFault } from "./outline.ts";
import { compilePattern } from "./patterns.ts";
import { compileValidator } from "./validator.ts";

const MAX_PATTERN_LENGTH = 1000;
/** Characters and RE2's instructions, of all of a schema's distinct patterns. */
const MAX_PATTERNS_SIZE = 50_000;

const KNOWN_DIALECT = /^https?:\/\/(json-schema\.org|spec\.openapis\.org)\//;

/** These apply their subschemas to the value itself, and not to a part of it. */
const IN_PLACE = new Set([
  ...["allOf", "anyOf", "oneOf", "not", "if", "then", "else"],
  ...["dependentSchemas", "dependencies"],
]);

const metaSchema = once(
  () =>
    new Ajv2020({ validateFormats: false, code: { optimize: false } }).getSchema(
      "https://json-schema.org/draft/2020-12/schema",
    ) as ValidateFunction,
);

function checkKeywords(schema: Schema, at: string[]): void {
  const validate = metaSchema();
  if (validate(schema)) return;
  const [{ path, message }] = faultsOf(validate.errors as ErrorObject[]);
  const isTuple = path.at(-1) === "items" && message.includes("an object");
  throw new SchemaFault(
    [...at, ...path],
    isTuple ? `${message}; a list of schemas goes in prefixItems` : message,
  );
}

function checkDialect(schema: SchemaObject, path: string[]): void {
  if (schema.$schema && !KNOWN_DIALECT.test(String(schema.$schema)))
    throw new SchemaFault([...path, "$schema"], "must be https://json-schema.org/draft/2020-12/schema");
  if (schema.$recursiveRef)
    throw new SchemaFault([...path, "$recursiveRef"], "is not in JSON Schema 2020-12; use $ref");
}

function sizeOfPattern(pattern: string, path: string[]): number {
  if (pattern.length > MAX_PATTERN_LENGTH)
    throw new SchemaFault(path, `must have at most ${MAX_PATTERN_LENGTH} characters`);
  try {
    return pattern.length + compilePattern(pattern).programSize();
  } catch (error) {
    const reason = (error as Error).message.replace("error parsing regexp: ", "").slice(0, 200);
    const rule = "must be a regular expression with no lookaround, backreference or count above 1000";
    throw new SchemaFault(path, `${rule} (${reason})`);
  }
}

function checkPatterns({ paths }: Outline): void {
  const seen = new Set<string>();
  let size = 0;
  const check = (pattern: string, path: string[]): void => {
    if (!seen.has(pattern)) size += sizeOfPattern(pattern, path);
    seen.add(pattern);
    if (size > MAX_PATTERNS_SIZE) throw new SchemaFault(path, "makes the schema's patterns too large in all");
  };
  for (const [schema, path] of paths) {
    if (typeof schema.pattern === "string") check(schema.pattern, [...path, "pattern"]);
    for (const pattern of Object.keys(schema.patternProperties ?? {}))
      check(pattern, [...path, "patternProperties", pattern]);
  }
}

/** Refuses what would be endless, or explode, for any event. What depends on the event is left to its allowance. */
function checkExpansion({ paths, targets }: Outline): void {
  const counts = new Map<SchemaObject, number | "counting">();
  function count(schema: Schema | undefined): number {
    if (!isObject(schema)) return 0;
    const path = paths.get(schema) as string[];
    const known = counts.get(schema);
    if (known === "counting") throw new SchemaFault(path, "leads back to itself without going into the data");
    if (known) return known;
    counts.set(schema, "counting");
    let total = 1 + count(targets.get(schema));
    mapSubschemas(schema, (child, [keyword = ""]) => {
      if (IN_PLACE.has(keyword)) total += count(child);
    });
    if (total > MAX_SUBSCHEMAS)
      throw new SchemaFault(path, `applies more than ${MAX_SUBSCHEMAS} subschemas to one value`);
    counts.set(schema, total);
    return total;
  }
  for (const schema of paths.keys()) count(schema);
}

function checkSchema(json: string): void {
  const outline = outlineOf(JSON.parse(json), checkKeywords);
  for (const [schema, path] of outline.paths) checkDialect(schema, path);
  checkPatterns(outline);
  checkExpansion(outline);
}

/** What is wrong with a type's schema, or with its example. Each path starts with the name of one of the two. */
export function faultsOfContent({ schema, example }: Content, isEnforced: boolean): Fault[] {
  if (schema === undefined) return [];
  try {
    checkSchema(schema);
    const validate = isEnforced || example !== undefined ? compileValidator(schema) : undefined;
    const faults = example === undefined ? [] : (validate?.(example) ?? []);
    return faults.map(({ path, message }) => ({ path: ["example", ...path], message }));
  } catch (error) {
    if (error instanceof SchemaFault) return [{ path: ["schema", ...error.path], message: error.message }];
    if (!(error instanceof RangeError)) throw error;
    return [
      { path: ["schema"], message: "has too long a chain of references, or too many fields in one object" },
    ];
  }
}
