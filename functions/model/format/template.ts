/** What stands between `{{` and `}}`. */
export interface Placeholder {
  name: string;
  /** Only `data` has one: the members' names and positions that lead to the value. Empty for all of it. */
  path?: string[];
}

export type Part = string | Placeholder;

const PLACEHOLDER = /\{\{([^{}]*)\}\}/;
const STEP = /\.([\p{L}\p{M}\p{N}_$@:-]+)|\[(\d+)\]|\["([^"]*)"\]/guy;

function readPlaceholder(name: string): Placeholder {
  if (!name.startsWith("data")) return { name };
  const steps = [...name.slice("data".length).matchAll(STEP)];
  if (`data${steps.map(([whole]) => whole).join("")}` !== name) return { name };
  return { name, path: steps.map(([, dotted, position, quoted]) => dotted ?? position ?? quoted ?? "") };
}

/** Any text can be parsed. `faults.ts` decides whether it may be saved. */
export function parseTemplate(template: string): Part[] {
  return template
    .split(PLACEHOLDER)
    .map((text, index) => (index % 2 === 0 ? text : readPlaceholder(text.trim())))
    .filter((part) => part !== "");
}

export function placeholdersOf(parts: Part[]): Placeholder[] {
  return parts.filter((part) => typeof part !== "string");
}
