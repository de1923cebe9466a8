/** Stands for each item of an array, or each member of an object. */
export const EVERY = Symbol("every");

/** A member's name, or a position in an array. */
export type Step = string | typeof EVERY;

const SEPARATOR = String.raw`(?:\??\.|/|->>?)`;
const NAME = String.raw`(?:^|${SEPARATOR})(\*|(?:(?!${SEPARATOR})[^[\]{}<>=!*])+)`;
const BRACKET = String.raw`${SEPARATOR}?\[(\s*"[^"]*"\s*|\s*'[^']*'\s*|\*|(?!\s*-)[\p{L}\p{N}_ -]*)\]`;
const STEP = new RegExp(`${NAME}|${BRACKET}`, "guy");

function stepsOf(token: string, isPointer: boolean): Step[] {
  if (token === "" || token === "*") return [EVERY];
  const name = token.replace(/^(["'])(.*)\1$/s, "$2");
  return (isPointer ? name.replaceAll("~1", "/").replaceAll("~0", "~") : name).split(".");
}

/**
 * Reads the notations that people bring from elsewhere: `$.items[*].sku`, `.items[].sku`, `/items/0/sku`,
 * `items[0]["sku"]` and `amount->currency`. Undefined for what is more than a path, such as `..sku`, `items[-1]`,
 * `items[?(@.n)]` or `amount>`.
 */
export function parsePath(path: string): Step[] | undefined {
  const text = path.trim().replace(/^[$#](?=[./[])/, "");
  const matches = [...text.matchAll(STEP)];
  if (text === "" || matches.map(([whole]) => whole).join("") !== text) return undefined;
  return matches.flatMap(([, name, inBrackets = ""]) =>
    stepsOf((name ?? inBrackets).trim(), text[0] === "/"),
  );
}

/** People also start a path from the body that they receive, or from what other senders call its data. */
function withoutEnvelope(steps: Step[]): Step[] | undefined {
  const names = steps.slice(0, 2).map((step) => String(step).toLowerCase());
  if (names.includes("event_data")) return steps.slice(names.indexOf("event_data") + 1);
  return steps.length > 1 && (names[0] === "data" || names[0] === "payload") ? steps.slice(1) : undefined;
}

/** What a path can mean, most literal first: a name may hold any character, and may itself be `data`. */
export function readingsOf(path: string): Step[][] {
  const written = [path.split("."), parsePath(path)];
  return [...written, ...written.map((steps) => steps && withoutEnvelope(steps))].filter(
    (steps) => steps !== undefined,
  );
}
