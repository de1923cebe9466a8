import { hash } from "node:crypto";
import { type Place, placesOf, type Syntax, syntaxOf } from "./escaping.ts";
import { type Wanted, wantedFor } from "./slices.ts";
import { type Part, type Placeholder, parseTemplate, placeholdersOf } from "./template.ts";

export const ALGORITHMS = ["hmac-sha256", "hmac-sha1", "hmac-sha512"] as const;
export const ENCODINGS = ["hex", "base64"] as const;

export interface Signature {
  algorithm: (typeof ALGORITHMS)[number];
  signs: string;
  encoding: (typeof ENCODINGS)[number];
  /** What stands between two signatures during a rotation. Without it there is only ever one. */
  join?: string;
}

/** How a platform's webhooks look on the wire, as it was saved. */
export interface Definition {
  body: string;
  contentType: string;
  headers: [name: string, template: string][];
  signature?: Signature;
  pings: boolean;
}

/** A definition that is ready to use. It never changes, so a webhook keeps its body by naming one. */
export interface FormatVersion extends Definition {
  version: string;
  syntax: Syntax;
  bodyParts: (Buffer | (Placeholder & { place: Place }))[];
  bodyWants: Wanted;
  headerParts: [name: string, parts: Part[]][];
  signedParts: Part[];
  /** For the headers and the signature. */
  headersWant: Wanted;
}

export interface Format extends FormatVersion {
  key: string;
}

export function versionOf(definition: Definition): string {
  return hash("sha256", JSON.stringify(definition), "base64url").slice(0, 20);
}

function wantsOf(parts: Part[]): Wanted {
  return wantedFor(placeholdersOf(parts).map(({ path = [] }) => path));
}

export function compile(version: string, definition: Definition): FormatVersion {
  const syntax = syntaxOf(definition.contentType);
  const body = parseTemplate(definition.body);
  const places = placesOf(body, syntax);
  const headerParts = definition.headers.map(([name, text]): [string, Part[]] => [name, parseTemplate(text)]);
  const signedParts = parseTemplate(definition.signature?.signs ?? "");
  return {
    ...definition,
    version,
    syntax,
    bodyParts: body.map((part, index) =>
      typeof part === "string" ? Buffer.from(part) : { ...part, place: places[index] as Place },
    ),
    bodyWants: wantsOf(body),
    headerParts,
    signedParts,
    headersWant: wantsOf([...signedParts, ...headerParts.flatMap(([, parts]) => parts)]),
  };
}
