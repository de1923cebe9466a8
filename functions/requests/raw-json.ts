import { createScanner } from "jsonc-parser";

export interface RawValue {
  /** The member's name, if the container is an object. */
  name?: string;
  text: string;
  /** 0 for a scalar, 1 for `[]`, 2 for `[[]]`. */
  depth: number;
}

/** Whatever comes before the next bracket that is outside a string. The bound keeps the matcher's memory small. */
const UP_TO_BRACKET = /(?:[^"[\]{}]+|"[^"\\]*(?:\\.[^"\\]*)*"){0,1000}/y;

/** The object or array that begins at `start`. Going through its tokens would take ten times as long. */
function measureContainer(json: string, start: number): { end: number; depth: number } {
  let [end, open, depth] = [start, 0, 0];
  do {
    UP_TO_BRACKET.lastIndex = end;
    UP_TO_BRACKET.test(json);
    end = UP_TO_BRACKET.lastIndex;
    const next = json[end];
    if (next === "{" || next === "[") depth = Math.max(depth, ++open);
    else if (next === "}" || next === "]") open--;
    else continue;
    end++;
  } while (open > 0);
  return { end, depth };
}

/** The direct children of a JSON object or array, as the very text that was sent. `json` must be valid. */
export function* childrenOf(json: string): Generator<RawValue> {
  const scanner = createScanner(json, true);
  const next = (): string => {
    scanner.scan();
    return json.charAt(scanner.getTokenOffset());
  };
  const inObject = next() === "{";
  for (let token = next(); token !== "}" && token !== "]" && token !== ""; token = next()) {
    if (token === ",") continue;
    let name: string | undefined;
    if (inObject) {
      name = scanner.getTokenValue();
      next();
      token = next();
    }
    const start = scanner.getTokenOffset();
    const { end, depth } =
      token === "{" || token === "["
        ? measureContainer(json, start)
        : { end: scanner.getPosition(), depth: 0 };
    scanner.setPosition(end);
    yield { name, text: json.slice(start, end), depth };
  }
}

/** The path of the first member whose name its object has used already. JSON.parse would drop the earlier one. */
export function repeatedMember(json: string): string | undefined {
  const scanner = createScanner(json, true);
  const objects: { names: Set<string>; latest: string }[] = [];
  for (let token = "{", text = ""; token !== ""; text = scanner.getTokenValue()) {
    scanner.scan();
    token = json.charAt(scanner.getTokenOffset());
    const object = objects.at(-1);
    if (token === "{") objects.push({ names: new Set(), latest: "" });
    else if (token === "}") objects.pop();
    else if (token === ":" && object) {
      object.latest = text;
      if (object.names.has(text)) return objects.map(({ latest }) => latest).join(".");
      object.names.add(text);
    }
  }
  return undefined;
}

function digitsOr(value: unknown, text: string): unknown {
  return /^-?\d+$/.test(text) ? text : value;
}

const IDS = ["event_id", "event_ids", "reference", "references", "ordering_key"];

/** Integers that stand for ids become the digits that were sent, which JSON.parse rounds from 2^53 up. */
export function withIdsAsText(json: string, parsed: unknown): unknown {
  const hasNumber = (value: unknown): boolean => [value].flat().some((one) => typeof one === "number");
  if (!IDS.some((name) => hasNumber(Object(parsed)[name]))) return parsed;
  const members: Record<string, unknown> = { ...Object(parsed) };
  for (const { name = "", text } of childrenOf(json)) {
    const value = members[name];
    if (!IDS.includes(name)) continue;
    members[name] =
      Array.isArray(value) && text.startsWith("[")
        ? [...childrenOf(text)].map((item, index) => digitsOr(value[index], item.text))
        : digitsOr(value, text);
  }
  return members;
}

/** Adds a member whose value is JSON text already, and must stay as it is. */
export function withRawMember(object: object, name: string, json: string): string {
  return `${JSON.stringify(object).slice(0, -1)},"${name}":${json}}`;
}
