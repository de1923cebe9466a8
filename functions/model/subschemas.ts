export type SchemaObject = Record<string, unknown>;

/** The keywords of JSON Schema whose value is a schema, a list of them, or a map of them. */
const ONE = new Set([
  ...["not", "if", "then", "else", "items", "contains", "unevaluatedItems", "contentSchema"],
  ...["additionalProperties", "propertyNames", "unevaluatedProperties"],
]);
const LIST = new Set(["allOf", "anyOf", "oneOf", "prefixItems"]);
const MAP = new Set([
  "properties",
  "patternProperties",
  "dependentSchemas",
  "dependencies",
  "$defs",
  "definitions",
]);

export function isObject(value: unknown): value is SchemaObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function holdsSchemas(keyword: string): boolean {
  return ONE.has(keyword) || LIST.has(keyword) || MAP.has(keyword);
}

/** A copy with each direct subschema changed. Data, such as a `const` that happens to hold a `$ref`, is left alone. */
export function mapSubschemas(
  schema: SchemaObject,
  change: (subschema: SchemaObject, path: string[]) => unknown,
): SchemaObject {
  const at = (value: unknown, ...path: string[]): unknown => (isObject(value) ? change(value, path) : value);
  const changed = (keyword: string, value: unknown): unknown => {
    if (LIST.has(keyword) && Array.isArray(value))
      return value.map((one, index) => at(one, keyword, String(index)));
    if (MAP.has(keyword) && isObject(value))
      return Object.fromEntries(Object.entries(value).map(([name, one]) => [name, at(one, keyword, name)]));
    return ONE.has(keyword) ? at(value, keyword) : value;
  };
  return Object.fromEntries(
    Object.entries(schema).map(([keyword, value]) => [keyword, changed(keyword, value)]),
  );
}

const TIED_TO_PLACE = new Set([
  ...["$id", "$schema", "$anchor", "$dynamicAnchor", "$dynamicRef", "$vocabulary"],
  ...["$defs", "definitions", "discriminator"],
]);

/** For a schema that moves to another document: it loses the keywords that name or point to places in its own. */
export function withoutPlace(schema: SchemaObject): SchemaObject {
  return Object.fromEntries(Object.entries(schema).filter(([keyword]) => !TIED_TO_PLACE.has(keyword)));
}

export function pointerSteps(pointer: string): string[] {
  return pointer
    .split("/")
    .slice(1)
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}

export function valueAt(root: unknown, steps: string[]): unknown {
  let value = root;
  for (const step of steps) {
    if (typeof value !== "object" || value === null || !Object.hasOwn(value, step)) return undefined;
    value = (value as SchemaObject)[step];
  }
  return value;
}

/** `wanted`, or `wanted` and a number if that is taken. It is safe in a `$ref` and as the name of an OpenAPI component. */
export function freeName(wanted: string, isTaken: (name: string) => boolean): string {
  const stem = wanted.replace(/[^\w.-]+/g, "_").slice(0, 128) || "schema";
  let name = stem;
  for (let count = 2; isTaken(name); count++) name = `${stem}_${count}`;
  return name;
}
