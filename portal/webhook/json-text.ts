import { createScanner } from "jsonc-parser";
import { childrenOf } from "../../functions/requests/raw-json.ts";

// A payload is only ever handled as text. JSON.parse would round its big integers and shorten 1.10.

/** The delivered body, or another member, cut out of one of the API's answers. */
export function payloadOf(answer: string, member = "webhook_data"): string {
  for (const { name, text } of childrenOf(answer)) if (name === member) return text;
  return "null";
}

export function* tokensOf(json: string): Generator<string> {
  const scanner = createScanner(json, false);
  while (scanner.getPosition() < json.length) {
    scanner.scan();
    yield json.slice(scanner.getTokenOffset(), scanner.getPosition());
  }
}

/** Deeper levels are not indented further, or a payload could grow a hundredfold on the page. */
const MAX_INDENT = 16;

/** Changes white space between tokens, and nothing else. */
export function* prettyLines(json: string): Generator<string> {
  let line = "";
  let depth = 0;
  let previous = "";
  for (const token of tokensOf(json)) {
    if (token.trim() === "") continue;
    const opened = previous === "{" || previous === "[";
    const closes = token === "}" || token === "]";
    depth += Number(opened) - Number(closes);
    // An empty object or array stays on one line.
    if (opened !== closes || previous === ",") {
      yield line;
      line = "  ".repeat(Math.min(depth, MAX_INDENT));
    }
    line += token === ":" ? ": " : token;
    previous = token;
  }
  yield line;
}
