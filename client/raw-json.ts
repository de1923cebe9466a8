import { childrenOf } from "../functions/requests/raw-json.ts";

/** JSON text that is sent and received as it is: JavaScript's numbers cannot hold 9007199254740993 or 1.10. */
export class RawJson {
  readonly text: string;

  /** Throws a SyntaxError unless `text` is exactly one JSON value. */
  constructor(text: string) {
    JSON.parse(text);
    this.text = text;
  }
}

/** `JSON.stringify`, but a `RawJson` or a `bigint`, at any depth, is written digit for digit. */
export function stringify(value: unknown, indent?: number): string {
  const marker = crypto.randomUUID();
  const texts: string[] = [];
  const replace = (name: string, member: unknown): unknown => {
    // JSON.stringify would send null for the amount.
    if (typeof member === "number" && !Number.isFinite(member))
      throw new TypeError(`${name} is ${member}, which JSON cannot hold.`);
    if (!(member instanceof RawJson) && typeof member !== "bigint") return member;
    texts.push(member instanceof RawJson ? member.text : String(member));
    return marker;
  };
  let next = 0;
  return JSON.stringify(value, replace, indent).replaceAll(`"${marker}"`, () => texts[next++] as string);
}

/**
 * Puts each `event_data` of an answer back as the text that it was parsed from. A webhook with a `content_type` has
 * a format of its own, where the data may stand anywhere, so the whole of its body is kept. So are an event type's
 * example and schema.
 */
export function restoreRawData(json: string, parsed: unknown): void {
  if (typeof parsed !== "object" || parsed === null || !/"(event_data|webhook_data|has_example)"/.test(json))
    return;
  const members = parsed as Record<string, unknown>;
  let index = 0;
  for (const { name = index++, text } of childrenOf(json)) {
    const isFormatted = name === "webhook_data" && members.content_type && text !== "null";
    const isOfType = (name === "example" || name === "schema") && "has_example" in members && text !== "null";
    if (name === "event_data" || isFormatted || isOfType) members[name] = new RawJson(text);
    else if (typeof name === "number" || name === "data" || name === "webhook_data")
      restoreRawData(text, members[name]);
  }
}
