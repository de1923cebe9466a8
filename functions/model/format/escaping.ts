import type { Part } from "./template.ts";

export type Syntax = "json" | "form" | "xml" | "text";

/** Where a value stands in a body. `json` is outside any string. */
export type Place = Syntax | "json_string" | "cdata";

export function syntaxOf(contentType: string): Syntax {
  const [essence = ""] = contentType.toLowerCase().split(/[\s;]/);
  if (/[/+]json$/.test(essence)) return "json";
  if (/[/+](xml|html)$/.test(essence)) return "xml";
  return essence === "application/x-www-form-urlencoded" ? "form" : "text";
}

function placeAfter(place: Place, text: string): Place {
  let after = place;
  for (const [token] of text.matchAll(/\\.|"|<!\[CDATA\[|\]\]>/gs)) {
    if (token === '"' && after === "json") after = "json_string";
    else if (token === '"' && after === "json_string") after = "json";
    else if (token === "<![CDATA[" && after === "xml") after = "cdata";
    else if (token === "]]>" && after === "cdata") after = "xml";
  }
  return after;
}

/** The place of each part. A form or XML body that is one placeholder alone is the publisher's to escape. */
export function placesOf(parts: Part[], syntax: Syntax): Place[] {
  let place: Place = parts.length === 1 && syntax !== "json" ? "text" : syntax;
  return parts.map((part) => {
    if (typeof part === "string") place = placeAfter(place, part);
    return place;
  });
}

/** XML 1.0 has no way to write the others. */
function xmlCharacters(text: string): string {
  return text.replace(/[^\t\n\r\x20-\ufffd]/g, "\ufffd");
}

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

export const ESCAPES: Record<Place, (text: string) => string> = {
  // Only numbers are saved in this place.
  json: (text) => text,
  json_string: (text) => JSON.stringify(text).slice(1, -1),
  form: (text) => new URLSearchParams([["", text]]).toString().slice(1),
  // In an attribute, a parser would read a bare tab or line break as a space.
  xml: (text) =>
    xmlCharacters(text).replace(/[&<>"'\t\n\r]/g, (one) => ENTITIES[one] ?? `&#${one.charCodeAt(0)};`),
  // The section is left before any > that could end it, and after any ] that a > of the template could follow.
  cdata: (text) => xmlCharacters(text).replace(/(?<=^\]?|\]\])(?=>)|(?<=\])$/g, "]]><![CDATA["),
  text: (text) => text,
};
