import { type Part, parseTemplate, placeholdersOf } from "../../functions/model/format/template.ts";
import type { Format } from "../api.ts";

/** A value that the receiver takes from a header. It is the pattern's one group. */
export interface Reading {
  name: string;
  header: string;
  pattern: string;
}

/** How a receiver checks a format's own signature, in any language. */
export interface Recipe {
  readings: Reading[];
  signed: Part[];
  /** As in "sha256". */
  hash: string;
  encoding: "hex" | "base64";
  join?: string;
  takesUrl: boolean;
  /** The signed time of sending, if it is a number, with how many of its units make a second. */
  clock?: [name: string, perSecond: number];
}

/** Every request has these, whatever its format. */
const ALWAYS_SENT = {
  "webhook-timestamp": "{{timestamp}}",
  "webhook-id": "{{webhook_id}}",
  "reknock-tenant": "{{tenant_key}}",
  "reknock-webhook-key": "{{webhook_key}}",
  "reknock-event-time": "{{event_datetime_ms}}",
  "reknock-attempt": "{{attempt}}",
};

const CLOCKS: [string, number][] = [
  ["timestamp", 1],
  ["timestamp_ms", 1000],
];

function readingOf(name: string, format: Format): Reading | undefined {
  const shapeOf = (value: string): string => {
    if (value === "signature" && format.signature?.join === undefined) return "[A-Za-z0-9+/=]+";
    return value.includes("timestamp") ? "[0-9]{1,15}" : ".*";
  };
  for (const [header, template] of [...Object.entries(format.headers), ...Object.entries(ALWAYS_SENT)]) {
    const parts = parseTemplate(template.trim());
    const place = parts.findIndex((part) => typeof part !== "string" && part.name === name);
    const pieces = parts.map((part, index) => {
      if (typeof part === "string") return part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
      return index === place ? `(${shapeOf(name)})` : shapeOf(part.name);
    });
    if (place >= 0) return { name, header: header.toLowerCase(), pattern: `^${pieces.join("")}$` };
  }
  return undefined;
}

/** Undefined if the format signs nothing, or signs something that only its body could tell. */
export function recipeOf(format: Format): Recipe | undefined {
  if (!format.signature) return undefined;
  const { algorithm, signs, encoding, join } = format.signature;
  const signed = parseTemplate(signs);
  const values = placeholdersOf(signed);
  const names = new Set(["signature", ...values.map(({ name }) => name)]);
  const wanted = [...names].filter((name) => name !== "body" && name !== "url");
  const readings = wanted.flatMap((name) => readingOf(name, format) ?? []);
  // A header has a value of the data only escaped, and perhaps cut short.
  if (readings.length < wanted.length || values.some(({ path }) => path)) return undefined;
  const clock = CLOCKS.find(([name]) => names.has(name));
  return {
    readings,
    signed,
    hash: algorithm.slice("hmac-".length),
    encoding,
    join,
    takesUrl: names.has("url"),
    clock,
  };
}
