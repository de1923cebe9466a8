import { matchingAnyOf } from "../model/routing.ts";
import { eventTypesAfter } from "../store/event-types.ts";
import type { CatalogueContext } from "./context.ts";
import { recall } from "./memory.ts";
import { nearestPattern } from "./nearest.ts";

export interface PatternWarning {
  field: string;
  message: string;
  pattern: string;
  suggestion: string | null;
}

/** Each is a comparison with every type. */
const MAX_SUGGESTIONS = 20;

function typeNames(call: CatalogueContext, maxAgeMs?: number): Promise<string[]> {
  const read = async (): Promise<string[]> => {
    const names: string[] = [];
    for await (const { name } of eventTypesAfter(call.table)) names.push(name);
    return names;
  };
  return recall(call, "names", read, maxAgeMs);
}

/** For each of `patterns` that is not among `earlier`, and matches nothing in a catalogue that is not empty. */
export async function patternWarnings(
  call: CatalogueContext,
  patterns: string[],
  earlier: string[],
): Promise<PatternWarning[]> {
  const old = new Set(["*", ...earlier.map((pattern) => pattern.toLowerCase())]);
  const added = [...patterns.entries()].filter(([, pattern]) => !old.has(pattern.toLowerCase()));
  const unmatchedIn = (names: string[]): typeof added => {
    const matches = matchingAnyOf(names);
    return added.filter(([, pattern]) => !matches(pattern));
  };
  if (added.length === 0 || unmatchedIn(await typeNames(call)).length === 0) return [];

  // A remembered list may lack a type that has just been added.
  const names = await typeNames(call, 0);
  if (names.length === 0) return [];
  return unmatchedIn(names).map(([index, pattern], count) => {
    const suggestion = (count < MAX_SUGGESTIONS && nearestPattern(pattern, names)) || null;
    const message = `is ${pattern}, which matches no type in the catalogue`;
    return {
      field: `event_types.${index}`,
      message: suggestion ? `${message}; did you mean ${suggestion}?` : message,
      pattern,
      suggestion,
    };
  });
}
