import { outlineOf, type Schema } from "../../functions/catalogue/schema/outline.ts";
import {
  freeName,
  isObject,
  mapSubschemas,
  type SchemaObject,
  withoutPlace,
} from "../../functions/model/subschemas.ts";
import type { Documents, Located } from "./documents.ts";

function isSelfContained(schema: Schema): boolean {
  try {
    return Boolean(outlineOf(schema));
  } catch {
    return false;
  }
}

/** A schema with all that it refers to, in its own file or another, under its `$defs`. */
export function bundle(documents: Documents, start: Located): unknown {
  const { value: root, path } = documents.follow(start);
  if (!isObject(root) || (root === documents.read(path).value && isSelfContained(root))) return root;

  const refs = new Map<unknown, string>([[root, "#"]]);
  const definitions = new Map<string, Located>();

  function refTo(ref: string, from: string): string {
    const target = documents.resolve(ref, from);
    if (!refs.has(target.value)) {
      const last = ref.split(/[/#]/).findLast(Boolean) ?? "";
      const name = freeName(last.replace(/(\.schema)?\.(json|ya?ml)$/i, ""), (one) => definitions.has(one));
      definitions.set(name, target);
      refs.set(target.value, `#/$defs/${name}`);
    }
    return refs.get(target.value) as string;
  }

  function copyOf(schema: SchemaObject, from: string): SchemaObject {
    const copy = mapSubschemas(withoutPlace(schema), (child) => copyOf(child, from));
    const ref = schema.$ref ?? schema.$dynamicRef;
    return typeof ref === "string" ? { ...copy, $ref: refTo(ref, from) } : copy;
  }

  const schema = copyOf(root, path);
  const copies: [string, unknown][] = [];
  // Copying one adds those that it refers to.
  for (const [name, { value, path: from }] of definitions)
    copies.push([name, isObject(value) ? copyOf(value, from) : value]);
  return copies.length > 0 ? { ...schema, $defs: Object.fromEntries(copies) } : schema;
}
