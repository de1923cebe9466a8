import * as z from "zod";
import { type Credentials, MASK } from "../../model/credentials.ts";
import { entriesOf, jsonBytes } from "./records.ts";

const MAX_URL_LENGTH = 2048;
const MAX_HEADERS = 20;
const MAX_HEADER_VALUE_LENGTH = 4096;
const MAX_HEADER_BYTES = 8192;

/** Half of a mask is left wherever someone types into one. */
const PART_OF_MASK = /\*{4}/;

/** The URL parser would mend or encode each of these in silence, and requests would go somewhere else. */
const URL_FAULTS: [RegExp, string][] = [
  [/\p{Cc}/u, "must be a full URL on one line, with no tab"],
  [/\s/, "has a space in it; remove it, or write %20 if it belongs there"],
  [/\p{Cf}/u, "has an invisible character in it; type it again"],
  [
    /^(?!https?:\/\/[^/])/i,
    "must be a full URL that starts with https://, such as https://example.com/hooks",
  ],
  [/^https?:\/\/https?:?\/\//i, "has its https:// twice"],
  [/\\/, "has a \\ in it; write / between the parts of a path, or %5C if it belongs there"],
  [/<[\w-]+>|\{[\w.-]+\}/, "has a placeholder in brackets; nothing is filled in, so give the real value"],
  [/^[^#]*\?[^#]*#.|^[^#]*#.*@/, "has a #, and nothing after one is sent; write %23 if it belongs there"],
  [PART_OF_MASK, "has a masked part; give the real URL"],
];

function faultOfUrl(text: string): string | undefined {
  if (text.length > MAX_URL_LENGTH) return `must have at most ${MAX_URL_LENGTH} characters`;
  const fault = URL_FAULTS.find(([pattern]) => pattern.test(text));
  if (fault) return fault[1];
  const parsed = URL.parse(text);
  if (!parsed || parsed.port === "0") return "must be a full URL, but its host or port is not valid";
  if (parsed.href.length <= 2 * MAX_URL_LENGTH) return undefined;
  return `must have at most ${2 * MAX_URL_LENGTH} characters once it is percent-encoded`;
}

export const url = z
  .string()
  .trim()
  .transform((text, context) => {
    const fault = faultOfUrl(text);
    if (fault) context.addIssue(fault);
    return text.replace(/#.*/s, "");
  });

const HEADER_NAME = /^[!#$%&'*+.^_`|~0-9A-Za-z-]{1,128}$/;
const RESERVED_HEADER =
  /^(webhook-.*|reknock-.*|host|content-(length|type|encoding)|transfer-encoding|connection|keep-alive|upgrade|te|trailer|expect|user-agent|proxy-.*)$/i;

/** Why nobody may add a header of this name to our requests, if there is a reason. */
export function refuseHeaderName(name: string): string | undefined {
  if (!HEADER_NAME.test(name)) return "is not a valid header name";
  return RESERVED_HEADER.test(name) ? "is a header that Reknock controls" : undefined;
}

function refuseHeaderValue(value: string): string | undefined {
  if (value.length > MAX_HEADER_VALUE_LENGTH)
    return `must have at most ${MAX_HEADER_VALUE_LENGTH} characters`;
  if (!/^[\t\x20-\x7e]*$/.test(value)) return "must be ASCII text with no line break";
  if (value === MASK || !PART_OF_MASK.test(value)) return undefined;
  return `has part of the mask in it; give the whole new value, or ${MASK} alone to keep the stored one`;
}

/** Counted as the JSON object that holds them. */
export function refuseHeadersSize(entries: Credentials["headers"]): string | undefined {
  return jsonBytes(Object.fromEntries(entries)) > MAX_HEADER_BYTES
    ? "must be at most 8 KiB in all"
    : undefined;
}

export const headers = entriesOf(z.string().trim()).superRefine((entries, context) => {
  if (entries.length > MAX_HEADERS) return context.addIssue(`must have at most ${MAX_HEADERS} headers`);
  const seen = new Set<string>();
  for (const [name, value] of entries) {
    const ofName = seen.has(name.toLowerCase()) ? "is given twice" : refuseHeaderName(name);
    for (const message of [ofName, refuseHeaderValue(value)])
      if (message) context.addIssue({ code: "custom", path: [name], message });
    seen.add(name.toLowerCase());
  }
});
