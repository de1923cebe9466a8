import { visit } from "jsonc-parser";
import type { Refuse } from "./faults.ts";
import { SECONDS } from "./waits.ts";

// Each reads one field as people type or paste it, and refuses what it would have to guess. The API still
// checks the result.

/** Chats and documents add characters that cannot be seen. */
export const visible = (text: string): string => text.replace(/\p{Cf}/gu, "").trim();

const unquoted = (typed: string): string => visible(typed).replace(/^["'“<](.*)["'”>]$/, "$1");

/** SQS's console shows a queue's URL beside its ARN, and either names the queue. */
export function readArn(typed: string, refuse: Refuse): string | undefined {
  const text = unquoted(typed).replace(
    /^https:\/\/sqs\.((?!us-gov-)[a-z\d-]+)\.amazonaws\.com\/(\d{12})\/([\w.-]+)\/?$/,
    "arn:aws:sqs:$1:$2:$3",
  );
  if (!text) refuse("required");
  return text || undefined;
}

/** As text, because a parsed URL hides some mistakes from the API, and cannot say `user:@` for no password. */
export function readUrl(typed: string, refuse: Refuse): string | undefined {
  const text = unquoted(typed);
  const hasScheme = /^(\w+:\/|https?[:/])/i.test(text);
  const full = hasScheme ? text : `https://${text.replace(/^\/\//, "")}`;
  if (/\s/.test(text)) refuse("urlSpace");
  else if (text.includes("#")) refuse("urlHash");
  else if (!/^https?:\/\/(?!\/|https?[:/])/i.test(full)) refuse(hasScheme ? "urlScheme" : "url");
  else if (!URL.canParse(full)) refuse("url");
  else return full;
  return undefined;
}

export function readTypes(typed: string, refuse: Refuse): string[] {
  if (!visible(typed)) return ["*"];
  const runs = visible(typed)
    .replace(/[[\]"'“”‘’`]/g, "")
    .replace(/[^\S\n]*\.[^\S\n]*(?=\*)/g, ".")
    .split(/[,;\n]/)
    .flatMap((run) => run.trim() || []);
  const types = runs.flatMap((run) => {
    // A pasted column arrives with spaces for its line ends. "payment settled" is more likely one type.
    const words = run.split(/\s+/);
    if (words.length === 1 || words.every((word) => /[^.][._:/][^.]/.test(word))) return words;
    refuse("typeSpace", run);
    return [];
  });
  if (runs.length === 0) refuse("type", typed);
  if (types.includes("*") && new Set(types).size > 1) refuse("typeAll");
  return [...new Set(types)];
}

/** It may have thousands separators, in either language, and be followed by "seconds" or "/s". */
export function readWhole(typed: string, max: number, refuse: Refuse): number {
  const [, digits = "", unit = ""] =
    /^(\d{1,3}(?:[,.\s]\d{3})+|\d+)(?:[,.]00?)?\s*(?:\/|per |por )?\s*(\p{L}*)$/iu.exec(visible(typed)) ?? [];
  const number = Number(digits.replace(/\D/g, ""));
  if (!SECONDS.test(unit.toLowerCase()) || number < 1 || number > max) refuse("whole", String(max));
  return number;
}

/**
 * A secret that names its kind by a prefix is that kind, and any other is plain text. With `exact`, it is plain
 * text as it stands.
 */
export function readSecret(
  { secret, exact }: { secret: string; exact: boolean },
  refuse: Refuse,
): { secret?: string; plain_secret?: string } {
  const text = visible(secret);
  if (exact && secret) return { plain_secret: secret };
  if (!text) return {};
  if (/^wh(sec|sk|pk)_/.test(text)) return { secret: text };
  // Every byte of a plain secret counts, and only its owner knows whether these belong to it.
  if (text !== secret) refuse("secretSpace");
  return { plain_secret: secret };
}

/** The first thing that keeps `json` from meaning what it says. JSON.parse would drop a repeated name. */
function flawOf(json: string): Parameters<Refuse> | undefined {
  const flaws: Parameters<Refuse>[] = [];
  const names: Set<string>[] = [];
  const visitor: Parameters<typeof visit>[1] = {
    onObjectBegin: () => void names.push(new Set()),
    onObjectEnd: () => names.pop(),
    onObjectProperty(name) {
      if (names.at(-1)?.has(name)) flaws.push(["filterTwice", name]);
      names.at(-1)?.add(name);
    },
    onLiteralValue(value, offset, length) {
      if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER)
        flaws.push(["filterNumber", json.slice(offset, offset + length)]);
    },
    onError: (_error, offset) =>
      flaws.push(
        offset < json.length ? ["json", json.slice(Math.max(0, offset - 4), offset + 16)] : ["jsonEnd"],
      ),
  };
  visit(json, visitor, { disallowComments: true });
  return flaws[0];
}

/** The API takes 2 KiB once the spaces are gone. This keeps deep nesting from overflowing the stack. */
const MAX_FILTER_LENGTH = 2048;

export function readFilter(typed: string, refuse: Refuse): unknown {
  const text = visible(typed) || "null";
  if (text.replace(/\s/g, "").length > MAX_FILTER_LENGTH) return refuse("filterLong");
  // Only if it does not parse as typed, since a value may have curly quotes of its own.
  const quotes = /["“”„]/.test(text) ? /[“”„]/g : /['‘’]/g;
  const json = flawOf(text)?.[0].startsWith("json")
    ? text.replace(quotes, '"').replace(/\u00a0/g, " ")
    : text;
  const flaw = flawOf(json);
  return flaw ? refuse(...flaw) : JSON.parse(json);
}
