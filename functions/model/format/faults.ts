import { isJson } from "../exact-json.ts";
import { placesOf, syntaxOf } from "./escaping.ts";
import type { Definition } from "./format.ts";
import { ATTEMPT_VALUES } from "./headers.ts";
import { type Part, type Placeholder, parseTemplate, placeholdersOf } from "./template.ts";
import { EVENT_VALUES } from "./values.ts";

// Why a format may not be saved. One that passes gives a well-formed request for every event.

export interface Fault {
  field: string;
  message: string;
}

const MAX_PLACEHOLDERS = 200;
/** Keeps the largest event's body within what a Lambda can answer, however it is escaped. */
const MAX_COPIES_OF_DATA = 4;
const MAX_DATA_IN_HEADERS = 10;

const IN_BODY = Object.keys(EVENT_VALUES);
const IN_ATTEMPT = [...IN_BODY, ...Object.keys(ATTEMPT_VALUES)];
const IN_HEADERS = [...IN_ATTEMPT, "signature"];
const IN_SIGNS = [...IN_ATTEMPT, "body"];
const NUMBERS = ["event_timestamp", "event_timestamp_ms"];

function whyUnknown(name: string, known: string[]): string {
  if (name === "signature") return "which only a header can hold";
  if (name === "body") return "which only signature.signs can hold";
  if (IN_ATTEMPT.includes(name)) return "which a body cannot hold, as it is the same on every attempt";
  if (/^data[.[]/.test(name)) return 'which is not a path like data.items[0].sku or data["unit price"]';
  return `which is not known. Templates have no logic, and this one can hold data, data.a.b, ${known.join(", ")}`;
}

function faultOfNames(parts: Part[], known: string[]): string | undefined {
  if (parts.some((part) => typeof part === "string" && part.includes("{{")))
    return "has a {{ with no }} after it";
  const placeholders = placeholdersOf(parts);
  if (placeholders.length > MAX_PLACEHOLDERS) return `must have at most ${MAX_PLACEHOLDERS} placeholders`;
  const unknown = placeholders.find(({ name, path }) => !path && !known.includes(name));
  return unknown && `has {{${unknown.name.slice(0, 60)}}}, ${whyUnknown(unknown.name, known)}`;
}

function faultOfJson(parts: Part[]): string | undefined {
  const places = placesOf(parts, "json");
  const [bare] = placeholdersOf(parts.filter((_, index) => places[index] === "json")).filter(
    ({ name, path }) => !path && !NUMBERS.includes(name),
  );
  if (bare) return `has {{${bare.name}}} outside quotes, which would not be JSON`;
  // Nothing can be joined to `null` or to both numbers, and no escape can end in a space.
  const filled = (number: string): string =>
    parts
      .map((part, index) => {
        if (typeof part === "string") return part;
        return places[index] === "json_string" ? " " : part.path ? "null" : number;
      })
      .join("");
  return isJson(filled("0")) && isJson(filled("-1"))
    ? undefined
    : "would not be valid JSON. Check its quotes, commas and braces, or give the content_type that it has";
}

function faultOfCopies(parts: Part[]): string | undefined {
  const inData = placeholdersOf(parts).filter(({ path }) => path);
  const holds = (outer: Placeholder, inner: Placeholder): boolean | undefined =>
    outer.path?.every((name, index) => inner.path?.[index] === name);
  const repeated = inData.find(
    (inner) => inData.filter((outer) => holds(outer, inner)).length > MAX_COPIES_OF_DATA,
  );
  return repeated && `would hold {{${repeated.name.slice(0, 60)}}} more than ${MAX_COPIES_OF_DATA} times`;
}

function faultOfBody({ body, contentType }: Definition): string | undefined {
  const parts = parseTemplate(body);
  return (
    faultOfNames(parts, IN_BODY) ??
    faultOfCopies(parts) ??
    (syntaxOf(contentType) === "json" ? faultOfJson(parts) : undefined)
  );
}

function faultOfSigns(signs: string): string | undefined {
  const parts = parseTemplate(signs);
  const placeholders = placeholdersOf(parts);
  if (placeholders.length === 0)
    return "has no placeholder, such as {{body}}, so every signature would be the same";
  if (placeholders.filter(({ name }) => name === "body").length > 1) return "has {{body}} more than once";
  return faultOfNames(parts, IN_SIGNS) ?? faultOfCopies(parts);
}

function faultOfHeaders({ signature }: Definition, placeholders: Placeholder[]): string | undefined {
  if (placeholders.filter(({ path }) => path).length > MAX_DATA_IN_HEADERS)
    return `must have at most ${MAX_DATA_IN_HEADERS} values from the data`;
  if (placeholders.length > MAX_PLACEHOLDERS) return `must have at most ${MAX_PLACEHOLDERS} placeholders`;
  const isCarried = placeholders.some(({ name }) => name === "signature");
  if (signature && !isCarried)
    return "must have one that holds {{signature}}, or the signature is never sent";
  return !signature && isCarried ? "hold {{signature}}, but the format has no signature" : undefined;
}

export function faultsOf(definition: Definition): Fault[] {
  const headers = definition.headers.map(([name, text]) => ({ name, parts: parseTemplate(text) }));
  const found: [field: string, message: string | undefined][] = [
    ["body", faultOfBody(definition)],
    ...headers.map(({ name, parts }): [string, string | undefined] => [
      `headers.${name}`,
      faultOfNames(parts, IN_HEADERS),
    ]),
    ["headers", faultOfHeaders(definition, placeholdersOf(headers.flatMap(({ parts }) => parts)))],
    ["signature.signs", definition.signature && faultOfSigns(definition.signature.signs)],
  ];
  return found.flatMap(([field, message]) => (message ? [{ field, message }] : []));
}
