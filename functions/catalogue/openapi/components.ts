import { hash } from "node:crypto";
import { markNumbers } from "../../model/exact-json.ts";
import {
  freeName,
  isObject,
  mapSubschemas,
  type SchemaObject,
  withoutPlace,
} from "../../model/subschemas.ts";
import { outlineOf, type Schema } from "../schema/outline.ts";

/** Generators and linters want an object wherever a component stands. */
function asObject(schema: Schema): SchemaObject {
  return schema === true ? {} : schema || { not: {} };
}

function refTo(name: string | undefined): SchemaObject {
  return { $ref: `#/components/schemas/${name}` };
}

/** An OpenAPI document's schemas. What several types define alike, under one name, is there once. */
export class Components {
  private readonly texts = new Map<string, string>();

  /** Their numbers are marked, for `stringifyMarked`. */
  get schemas(): Record<string, unknown> {
    return Object.fromEntries([...this.texts].map(([name, text]) => [name, JSON.parse(text)]));
  }

  /** Adds a type's schema, and whatever it refers to. Returns a reference to it. */
  add(wantedName: string, json: string): SchemaObject {
    const root: Schema = JSON.parse(markNumbers(json));
    const { paths, targets } = outlineOf(root);
    const rootName = freeName(wantedName, (name) => this.texts.has(name));
    const shared = [...new Set(targets.values())].filter((target) => target !== root);

    const render = (suffix: string): [name: string, text: string][] => {
      const names = new Map<Schema, string>([[root, rootName]]);
      const taken = new Set([rootName]);
      for (const target of shared) {
        const wanted = isObject(target) ? paths.get(target)?.at(-1) : target;
        const name = freeName(`${String(wanted).slice(0, 100)}${suffix}`, (one) => taken.has(one));
        names.set(target, name);
        taken.add(name);
      }
      const copyOf = (schema: SchemaObject): SchemaObject => {
        const copy = mapSubschemas(withoutPlace(schema), (child) =>
          names.has(child) ? refTo(names.get(child)) : copyOf(child),
        );
        const target = targets.get(schema);
        return target === undefined ? copy : { ...copy, ...refTo(names.get(target)) };
      };
      return [...names].map(([schema, name]) => [name, JSON.stringify(copyOf(asObject(schema)))]);
    };

    // One name that is taken for something else renames them all, since the others may refer to it.
    const plain = render("");
    const clashes = plain.some(([name, text]) => (this.texts.get(name) ?? text) !== text);
    const suffix = (): string => `_${hash("sha256", JSON.stringify(plain)).slice(0, 10)}`;
    for (const [name, text] of clashes ? render(suffix()) : plain) this.texts.set(name, text);
    return refTo(rootName);
  }
}
