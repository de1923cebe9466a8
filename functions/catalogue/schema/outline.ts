import { unescape as percentDecode } from "node:querystring";
import { isObject, mapSubschemas, pointerSteps, type SchemaObject, valueAt } from "../../model/subschemas.ts";

export const MAX_SUBSCHEMAS = 10_000;

export type Schema = SchemaObject | boolean;

/** The message completes a sentence that begins with the place. */
export class SchemaFault extends Error {
  constructor(
    readonly path: string[],
    message: string,
  ) {
    super(message);
  }
}

export interface Outline {
  /** Every subschema, and where it stands. */
  paths: Map<SchemaObject, string[]>;
  /** What the `$ref` or `$dynamicRef` of a subschema leads to. */
  targets: Map<SchemaObject, Schema>;
}

/** Only for resolving relative references. Nothing is ever fetched. */
const NO_ID = "reknock://schema/";

function uriOf(text: unknown, base: string, path: string[]): [resource: string, fragment: string] {
  if (!URL.canParse(String(text), base)) throw new SchemaFault(path, "is not a valid URI");
  const [resource = "", fragment = ""] = new URL(String(text), base).href.split("#");
  return [resource, percentDecode(fragment)];
}

/** `vet` sees the root, and anything else that a reference makes a schema of, before it is read. */
export function outlineOf(root: Schema, vet?: (schema: Schema, path: string[]) => void): Outline {
  const paths: Outline["paths"] = new Map();
  const targets: Outline["targets"] = new Map();
  const named = new Map<string, SchemaObject>();
  const dynamicAnchors: unknown[] = [];
  const referrers: [schema: SchemaObject, keyword: string, base: string][] = [];

  function name(uri: string, schema: SchemaObject, path: string[]): void {
    if ((named.get(uri) ?? schema) !== schema)
      throw new SchemaFault(path, "is used by another subschema too");
    named.set(uri, schema);
  }

  function visit(schema: SchemaObject, path: string[], outer: string): void {
    if (paths.has(schema)) return;
    if (paths.set(schema, path).size > MAX_SUBSCHEMAS)
      throw new SchemaFault([], `has more than ${MAX_SUBSCHEMAS} subschemas`);
    const [base] = schema.$id ? uriOf(schema.$id, outer, [...path, "$id"]) : [outer];
    if (schema.$id || schema === root) name(`${base}#`, schema, [...path, "$id"]);
    for (const keyword of ["$anchor", "$dynamicAnchor"])
      if (keyword in schema) name(`${base}#${schema[keyword]}`, schema, [...path, keyword]);
    if (schema.$dynamicAnchor) dynamicAnchors.push(schema.$dynamicAnchor);
    for (const keyword of ["$ref", "$dynamicRef"])
      if (keyword in schema) referrers.push([schema, keyword, base]);
    mapSubschemas(schema, (child, steps) => visit(child, [...path, ...steps], base));
  }

  function resolve(schema: SchemaObject, keyword: string, base: string): Schema {
    const at = [...(paths.get(schema) as string[]), keyword];
    const [resource, fragment] = uriOf(schema[keyword], base, at);
    const holder = named.get(`${resource}#`);
    if (!holder)
      throw new SchemaFault(
        at,
        "leads outside the schema, and nothing is fetched; put its target under $defs",
      );
    const hasRivals = (): boolean =>
      dynamicAnchors.indexOf(fragment) !== dynamicAnchors.lastIndexOf(fragment);
    if (keyword === "$dynamicRef" && (targets.has(schema) || hasRivals()))
      throw new SchemaFault(at, "is supported only where a $ref could take its place");
    const steps = pointerSteps(fragment);
    const target = fragment.startsWith("/") ? valueAt(holder, steps) : named.get(`${resource}#${fragment}`);
    if (typeof target === "boolean") return target;
    if (!isObject(target)) throw new SchemaFault(at, "leads to no schema");
    if (!paths.has(target)) {
      const path = [...(paths.get(holder) as string[]), ...steps];
      vet?.(target, path);
      visit(target, path, resource);
    }
    return target;
  }

  vet?.(root, []);
  if (isObject(root)) visit(root, [], NO_ID);
  // The list grows as references lead to new places.
  for (const [schema, keyword, base] of referrers) targets.set(schema, resolve(schema, keyword, base));
  return { paths, targets };
}
