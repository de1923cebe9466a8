import { readFileSync } from "node:fs";
import { relative } from "node:path";
import { unescape as percentDecode } from "node:querystring";
import { fileURLToPath, pathToFileURL } from "node:url";
import { parseDocument, visit } from "yaml";
import { markNumber, markNumbers } from "../../functions/model/exact-json.ts";
import { isObject, pointerSteps, valueAt } from "../../functions/model/subschemas.ts";
import { repeatedMember } from "../../functions/requests/raw-json.ts";
import { NOT_UTF8 } from "../bulk/input.ts";

/** A part of a file, with the file that its references are relative to. Numbers are marked, for `stringifyMarked`. */
export interface Located<Value = unknown> {
  value: Value;
  path: string;
}

const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[-+]?\d+)?$/i;
const utf8 = new TextDecoder("utf-8", { fatal: true });

function parseYaml(text: string): unknown {
  const document = parseDocument(text.replace(/\r\n?/g, "\n"), { merge: true });
  const [error] = document.errors;
  if (error) throw new Error(`is not valid YAML: ${error.message.replace(/:?\n.*/s, "")}`);
  visit(document, {
    Scalar(key, node) {
      const { value, source = "" } = node;
      if (key !== "key" && typeof value === "number" && JSON_NUMBER.test(source) && String(value) !== source)
        node.value = markNumber(source);
    },
  });
  return document.toJS();
}

function parseJson(text: string): unknown {
  try {
    JSON.parse(text);
  } catch (error) {
    throw new Error(`is not valid JSON: ${(error as Error).message}`);
  }
  const repeated = repeatedMember(text);
  if (repeated !== undefined) throw new Error(`has ${repeated} twice`);
  return JSON.parse(markNumbers(text));
}

function parseFile(path: string): unknown {
  try {
    const text = utf8.decode(readFileSync(path));
    return /\.json$/i.test(path) ? parseJson(text) : parseYaml(text);
  } catch (error) {
    const { code = "", message } = error as NodeJS.ErrnoException;
    const reasons: Record<string, string> = {
      ENOENT: "does not exist",
      ERR_ENCODING_INVALID_ENCODED_DATA: NOT_UTF8,
    };
    throw new Error(`${relative(".", path)} ${reasons[code] ?? message}`);
  }
}

function findAnchor(value: unknown, name: string): unknown {
  if (typeof value !== "object" || value === null) return undefined;
  if (isObject(value) && (value.$anchor === name || value.$dynamicAnchor === name)) return value;
  for (const member of Object.values(value)) {
    const found = findAnchor(member, name);
    if (found) return found;
  }
  return undefined;
}

/** The files of one push, each read once. Nothing is fetched. */
export class Documents {
  private readonly values = new Map<string, unknown>();
  private readonly pathsById = new Map<string, string>();

  /** `path` must be absolute. */
  read(path: string): Located {
    if (!this.values.has(path)) {
      this.values.set(path, parseFile(path));
      this.pathsById.set(this.baseOf(path).href.replace(/#$/, ""), path);
    }
    return { value: this.values.get(path), path };
  }

  private baseOf(path: string): URL {
    const id = valueAt(this.values.get(path), ["$id"]);
    return new URL(typeof id === "string" ? id : "", pathToFileURL(path));
  }

  /** A file that has been read and has that `$id`, or else the file at that path. */
  private fileAt(address: string, from: string): string {
    if (address === "") return from;
    const base = this.baseOf(from).href;
    const known = URL.canParse(address, base) && this.pathsById.get(new URL(address, base).href);
    if (known) return known;
    const url = new URL(address, pathToFileURL(from));
    if (url.protocol === "file:" && url.host === "") return fileURLToPath(url);
    throw new Error(`$ref ${address} is not a local file, and nothing is fetched`);
  }

  resolve(ref: string, from: string): Located {
    const [address = "", fragment = ""] = ref.split("#");
    const { value: root, path } = this.read(this.fileAt(address, from));
    const name = percentDecode(fragment);
    const value = /^[^/]/.test(name) ? findAnchor(root, name) : valueAt(root, pointerSteps(name));
    if (value === undefined) throw new Error(`$ref ${ref} leads nowhere`);
    return { value, path };
  }

  /** What a part comes to if it is only a reference. A summary or description beside one does not count. */
  follow(start: Located, seen = new Set<unknown>()): Located {
    const { value, path } = start;
    if (!isObject(value) || typeof value.$ref !== "string") return start;
    if (Object.keys(value).some((key) => !["$ref", "summary", "description"].includes(key))) return start;
    if (seen.has(value)) throw new Error(`$ref ${value.$ref} leads back to itself`);
    return this.follow(this.resolve(value.$ref, path), seen.add(value));
  }

  /** A member, with references followed on the way. */
  at(start: Located, ...steps: string[]): Located {
    return steps.reduce(
      ({ value, path }, step) => this.follow({ value: valueAt(value, [step]), path }),
      this.follow(start),
    );
  }
}
