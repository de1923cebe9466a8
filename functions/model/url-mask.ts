import { unescape as percentDecode } from "node:querystring";
import { MASK } from "./credentials.ts";

// A URL's user name, path and query can each be a credential. This is what a read-only caller sees of them.

const WORD = /^(?![a-z]*[^aeiouy]{5})[A-Za-z][a-z]{0,14}$|^v?\d{1,3}$/;
const MAX_PLAIN_LENGTH = 24;
/** Anything shorter turns up in ordinary text by chance. */
const MIN_SECRET_LENGTH = 4;

/** Only what reads as a few words is shown, such as `payment-hooks`, `index.php` or `v2`. */
function couldBeToken(text: string): boolean {
  if (text.length < MIN_SECRET_LENGTH) return false;
  return text.length > MAX_PLAIN_LENGTH || !text.split(/[-_.]/).every((part) => WORD.test(part));
}

/** `urlText` may be relative or malformed, as a redirect's target can be. */
function masked(urlText: string): { url: string; secrets: string[] } {
  const secrets: string[] = [];
  const hide = (text: string): string => {
    secrets.push(text);
    return text && MASK;
  };
  const hideToken = (text: string): string => (couldBeToken(text) ? hide(text) : text);
  const hideValue = (pair: string): string => {
    const [, name = "", value] = /^([^=]*)=(.+)$/s.exec(pair) ?? [];
    return value === undefined ? hide(pair) : `${hideToken(name)}=${hide(value)}`;
  };
  const [, scheme = "", login, host = "", path = "", rest = ""] =
    /^(?:((?:[a-z]+:)?\/\/)(?:([^/?#]*)@)?([^/?#]*))?([^?#]*)(.*)$/is.exec(urlText) ?? [];
  const user = login === undefined ? "" : `${login.split(":").map(hide).join(":")}@`;
  const url = scheme + user + host + path.replace(/[^/]+/g, hideToken) + rest.replace(/[^?#&]+/g, hideValue);
  return { url, secrets };
}

export function maskUrl(url: string): string {
  return masked(url).url;
}

export function secretsIn(url: string): string[] {
  return masked(url).secrets;
}

/**
 * Hides secrets wherever a response repeats them. It may have escaped or re-encoded their punctuation, so each run
 * of letters and digits is looked for too; and it was cut short, perhaps within one.
 */
export function maskText(text: string, secrets: string[]): string {
  const forms = secrets.flatMap((secret) => {
    const decoded = percentDecode(secret);
    return [secret, decoded, ...decoded.split(/[^\p{L}\p{N}]+/u)];
  });
  const fold = (some: string): string => some.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase());
  const folded = fold(text);
  const hidden = new Uint8Array(text.length);
  for (const form of new Set(forms.filter(Boolean).map(fold))) {
    for (let at = folded.indexOf(form.charAt(0)); at >= 0; at = folded.indexOf(form.charAt(0), at + 1)) {
      const found = folded.slice(at, at + form.length);
      if (!form.startsWith(found)) continue;
      const isWholeValue =
        found === form && folded[at - 1] === "=" && !/\w/.test(folded.charAt(at + form.length));
      if (found.length >= MIN_SECRET_LENGTH || isWholeValue) hidden.fill(1, at, at + found.length);
    }
  }
  return text.replace(/./gs, (char, at: number) => (hidden[at] ? (hidden[at - 1] ? "" : MASK) : char));
}
