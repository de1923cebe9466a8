import { readdirSync, statSync } from "node:fs";
import { basename, join, resolve, sep } from "node:path";
import { holdsSchemas, isObject, type SchemaObject, valueAt } from "../../functions/model/subschemas.ts";
import { bundle } from "./bundle.ts";
import { Documents, type Located } from "./documents.ts";

/** Numbers in the schema and the example are marked, for `stringifyMarked`. */
export interface Definition {
  description: string;
  deprecated: boolean;
  schema?: unknown;
  example?: unknown;
}

/** `read` throws if this one is bad, which spoils no other. */
export interface Source {
  name: string;
  read(): Definition;
}

const EXTENSION = /(\.schema)?\.(json|ya?ml)$/i;
const EXAMPLE_EXTENSION = /\.example\.(json|ya?ml)$/i;
const ANNOTATIONS = [
  "$schema",
  "$id",
  "$comment",
  "title",
  "description",
  "deprecated",
  "examples",
  "example",
];
const COMMON_KEYWORDS = ["$schema", "$ref", "type", "required", "enum", "const"];
const METHODS = ["post", "put", "patch", "get", "delete"];

function fieldsOf({ value }: Located): SchemaObject {
  return isObject(value) ? value : {};
}

function paragraphs(...texts: unknown[]): string {
  const given = texts.filter((text) => typeof text === "string").map((text) => text.trim());
  return [...new Set(given.filter(Boolean))].join("\n\n");
}

function exampleIn(schema: unknown): unknown {
  return valueAt(schema, ["examples", "0"]) ?? valueAt(schema, ["example"]);
}

function readWebhook(documents: Documents, webhooks: Located, name: string): Definition {
  const item = documents.at(webhooks, name);
  const method = METHODS.find((one) => one in fieldsOf(item));
  if (!method) throw new Error("has no operation, such as post");
  const { summary, description, deprecated } = fieldsOf(documents.at(item, method));
  const content = documents.at(item, method, "requestBody", "content");
  const mediaTypes = Object.keys(fieldsOf(content));
  const media = documents.at(content, mediaTypes.find((one) => /json/i.test(one)) ?? mediaTypes[0] ?? "");
  const schema = bundle(documents, documents.at(media, "schema"));
  const [firstExample = ""] = Object.keys(fieldsOf(documents.at(media, "examples")));
  return {
    description:
      paragraphs(summary === name ? "" : summary, description) ||
      paragraphs(fieldsOf(item).summary, fieldsOf(item).description) ||
      paragraphs(valueAt(schema, ["description"])),
    deprecated: deprecated === true,
    schema,
    example:
      fieldsOf(media).example ??
      fieldsOf(documents.at(media, "examples", firstExample)).value ??
      exampleIn(schema),
  };
}

function webhooksOf(documents: Documents, document: Located): Source[] {
  const webhooks = documents.at(document, "webhooks");
  const names = Object.keys(fieldsOf(webhooks));
  if (names.length === 0) throw new Error("has no webhooks, which OpenAPI has had since 3.1");
  return names.map((name) => ({ name, read: () => readWebhook(documents, webhooks, name) }));
}

/** Any JSON object is a schema that allows everything, so a payload that lies in the folder would pass for one. */
function kindOf(fields: SchemaObject): "schema" | "definitions" | "other" {
  const keys = Object.keys(fields).filter((key) => !ANNOTATIONS.includes(key));
  if (keys.length === 0) return "schema";
  if (keys.every((key) => ["$defs", "definitions", "components"].includes(key))) return "definitions";
  const isKeyword = (key: string): boolean => holdsSchemas(key) || COMMON_KEYWORDS.includes(key);
  return Object.keys(fields).some(isKeyword) ? "schema" : "other";
}

function sourcesIn(documents: Documents, path: string, name: string, examplePath?: string): Source[] {
  const document = documents.read(path);
  const fields = fieldsOf(document);
  if ("openapi" in fields || "swagger" in fields) return webhooksOf(documents, document);
  const kind = isObject(document.value) ? kindOf(fields) : "other";
  if (kind === "definitions") return [];
  if (kind === "other")
    throw new Error(
      "is neither a JSON Schema nor an OpenAPI document; an example goes in <type>.example.json",
    );
  const read = (): Definition => {
    const schema = bundle(documents, document);
    return {
      description: paragraphs(fields.description ?? valueAt(schema, ["description"]) ?? fields.title),
      deprecated: fields.deprecated === true,
      schema,
      example: examplePath ? documents.read(examplePath).value : exampleIn(schema),
    };
  };
  return [{ name, read }];
}

function orFailure(name: string, find: () => Source[]): Source[] {
  try {
    return find();
  } catch (error) {
    const read = (): never => {
      throw error;
    };
    return [{ name, read }];
  }
}

/** The types in a file, or in a folder and those below it. A schema's type is its path, without the extension. */
export function findSources(given: string): Source[] {
  const stats = statSync(given, { throwIfNoEntry: false });
  if (!stats) throw new Error(`There is no file or folder ${given}.`);
  const folder = resolve(given, stats.isDirectory() ? "." : "..");
  const files = (readdirSync(folder, { recursive: stats.isDirectory() }) as string[])
    .map((file) => file.replaceAll(sep, "/"))
    .filter((file) => EXTENSION.test(file) && !/(^|\/)(\.|node_modules\/)/.test(file))
    .sort();
  const examples = new Map(
    files
      .filter((file) => EXAMPLE_EXTENSION.test(file))
      .map((file) => [file.replace(EXAMPLE_EXTENSION, "").toLowerCase(), join(folder, file)]),
  );
  const documents = new Documents();
  const sourcesOf = (file: string): Source[] => {
    const name = file.replace(EXTENSION, "");
    return orFailure(name, () =>
      sourcesIn(documents, join(folder, file), name, examples.get(name.toLowerCase())),
    );
  };
  if (!stats.isDirectory()) return sourcesOf(basename(given));
  // Those that are no types are read too, since a reference may name one by its $id.
  return files
    .filter((file) => !EXAMPLE_EXTENSION.test(file))
    .flatMap((file) => sourcesOf(file).filter(() => !/(^|\/)_/.test(file)));
}
