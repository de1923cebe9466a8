// Reads a JSON Schema one level at a time, so that a large or recursive one costs only what is looked at.

type Keywords = Record<string, unknown>;

export interface Member {
  /** All but the first two are worded by the page. */
  kind: "field" | "pattern" | "others" | "item" | "option";
  name: string;
  required?: boolean;
  /** All of them apply. */
  schemas: unknown[];
}

export interface Shape {
  /** In JSON Schema's words, such as `string | null` or `object[]`. Empty if anything will do. */
  type: string;
  title?: string;
  description?: string;
  deprecated: boolean;
  /** The only ones allowed, as JSON. */
  values: string[];
  /** Such as `maxLength: 10`. */
  limits: string[];
  members: Member[];
}

const LIMITS =
  "format pattern minimum exclusiveMinimum maximum exclusiveMaximum multipleOf minLength maxLength minItems maxItems uniqueItems default".split(
    " ",
  );

/** Only to resolve references against. Nothing is ever fetched. */
const BASE = "https://schema.invalid/";
const MAX_ARRAY_DEPTH = 4;

const isObject = (value: unknown): value is Keywords => typeof value === "object" && value !== null;
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const entriesOf = (value: unknown): [string, unknown][] => (isObject(value) ? Object.entries(value) : []);

function urlOf(reference: unknown, base: string): URL | undefined {
  return typeof reference === "string" && URL.canParse(reference, base)
    ? new URL(reference, base)
    : undefined;
}

/** Gives what a schema's reference points to, if that is inside `root`. */
function resolverFor(root: unknown): (schema: Keywords) => unknown {
  const named = new Map<string, unknown>([[BASE, root]]);
  const bases = new Map<unknown, string>();
  const pending: [unknown, string][] = [[root, BASE]];
  for (const [node, outer] of pending) {
    if (!isObject(node)) continue;
    const base = urlOf(node.$id, outer)?.href.replace(/#.*/, "") ?? outer;
    if (base !== outer) named.set(base, node);
    for (const anchor of [node.$anchor, node.$dynamicAnchor])
      if (typeof anchor === "string") named.set(`${base}#${anchor}`, node);
    bases.set(node, base);
    for (const inner of Object.values(node)) if (isObject(inner)) pending.push([inner, base]);
  }
  return (schema) => {
    const url = urlOf(schema.$ref ?? schema.$dynamicRef, bases.get(schema) ?? BASE);
    if (!url) return undefined;
    if (!url.hash.startsWith("#/")) return named.get(url.href.replace(/#$/, ""));
    // Unlike decodeURIComponent, this does not throw at a stray percent sign.
    const pointer = new URLSearchParams(`=${url.hash.slice(2).replace(/[+&]/g, encodeURIComponent)}`).get("");
    return pointer
      ?.split("/")
      .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"))
      .reduce(
        (node, step) => (isObject(node) ? node[step] : undefined),
        named.get(url.href.replace(/#.*/, "")),
      );
  };
}

const isNull = (schema: unknown): boolean => isObject(schema) && [schema.type].flat().join() === "null";

function choicesOf(part: Keywords): unknown[][] {
  return [listOf(part.oneOf), listOf(part.anyOf)].map((options) => options.filter((one) => !isNull(one)));
}

function fieldsOf(parts: Keywords[]): Member[] {
  const required = new Set(parts.flatMap((part) => listOf(part.required)));
  const fields = new Map<string, unknown[]>();
  for (const [name, schema] of parts.flatMap((part) => entriesOf(part.properties)))
    fields.set(name, [...(fields.get(name) ?? []), schema]);
  for (const name of required) if (!fields.has(String(name))) fields.set(String(name), []);
  return [...fields]
    .filter(([, schemas]) => !schemas.includes(false))
    .map(([name, schemas]) => ({ kind: "field", name, required: required.has(name), schemas }));
}

function unnamedOf(part: Keywords): Member[] {
  const numbered = (kind: Member["kind"], schemas: unknown[]): Member[] =>
    schemas.map((schema, index) => ({ kind, name: String(index + 1), schemas: [schema] }));
  const others = [part.additionalProperties].filter((schema) => entriesOf(schema).length > 0);
  return [
    ...entriesOf(part.patternProperties).map(
      ([name, schema]): Member => ({ kind: "pattern", name, schemas: [schema] }),
    ),
    ...numbered("others", others),
    ...numbered("item", listOf(part.prefixItems)),
    ...choicesOf(part).flatMap((options) => (options.length > 1 ? numbered("option", options) : [])),
  ];
}

function ownTypesOf(parts: Keywords[]): string[] {
  const lists = parts.filter(({ type }) => type).map(({ type }) => [type].flat().map(String));
  if (lists.length === 0 && parts.some(({ properties }) => properties)) return ["object"];
  if (lists.length === 0 && parts.some(({ items }) => items)) return ["array"];
  const allows = (list: string[], type: string): boolean =>
    list.includes(type) || (type === "integer" && list.includes("number"));
  return lists.flat().filter((type) => lists.every((list) => allows(list, type)));
}

export function readerOf(root: unknown): (schemas: unknown[]) => Shape {
  const resolve = resolverFor(root);

  /** With all that they refer to or are made of, each once. A choice between one thing and null is that thing. */
  function partsOf(schemas: unknown[]): Keywords[] {
    const parts = new Set(schemas.filter(isObject));
    for (const part of parts) {
      const lone = choicesOf(part).flatMap((options) => (options.length === 1 ? options : []));
      for (const inner of [resolve(part), ...listOf(part.allOf), ...lone])
        if (isObject(inner)) parts.add(inner);
    }
    return [...parts];
  }

  function shapeOf(schemas: unknown[], depth: number): Shape {
    const parts = partsOf(schemas);
    const first = (keyword: string): unknown => parts.find((part) => keyword in part)?.[keyword];
    const text = (keyword: string): string | undefined => first(keyword)?.toString();
    const items = parts.map((part) => part.items).filter(isObject);
    const item = items.length > 0 && depth < MAX_ARRAY_DEPTH ? shapeOf(items, depth + 1) : undefined;
    const options = parts.flatMap((part) => [...listOf(part.oneOf), ...listOf(part.anyOf)]);
    const own = ownTypesOf(parts);
    const types = own.length > 0 ? own : options.flatMap((option) => ownTypesOf(partsOf([option])));
    if (options.some(isNull)) types.push("null");
    const ofItems = item?.type && (item.type.includes("|") ? `(${item.type})[]` : `${item.type}[]`);
    const values = first("const") === undefined ? listOf(first("enum")) : [first("const")];
    const limits = LIMITS.filter((keyword) => first(keyword) !== undefined).map((keyword) => {
      const value = first(keyword);
      return `${keyword}: ${typeof value === "string" && value ? value : JSON.stringify(value)}`;
    });
    return {
      type: [...new Set(types)].map((type) => (type === "array" && ofItems) || type).join(" | "),
      title: text("title"),
      description: text("description") ?? item?.description,
      deprecated: first("deprecated") === true,
      values: values.length > 0 ? values.map((value) => JSON.stringify(value)) : (item?.values ?? []),
      limits: [...limits, ...(item?.limits ?? [])],
      members: [...fieldsOf(parts), ...parts.flatMap(unnamedOf), ...(item?.members ?? [])],
    };
  }

  return (schemas) => shapeOf(schemas, 0);
}
