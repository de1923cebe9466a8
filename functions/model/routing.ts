import type { Message } from "./event.ts";
import { compileFilter, type Filter, Filterable } from "./filter/filter.ts";
import { fits, type Segments, segmentsOf } from "./patterns.ts";

/** What decides whether an event is for a subscription. */
export interface RoutingRule {
  eventTypes: string[];
  filter?: Filter;
}

/** Tells whether a pattern takes any of these types. */
export function matchingAnyOf(types: string[]): (pattern: string) => boolean {
  const all = types.map(segmentsOf);
  return (pattern) => {
    const segments = segmentsOf(pattern);
    return all.some((type) => fits(segments, type));
  };
}

interface Compiled {
  patterns: Segments[];
  passes?(event: Filterable): boolean;
}

// The events of a batch share their rules.
const compiled = new WeakMap<RoutingRule, Compiled>();

function compile(rule: RoutingRule): Compiled {
  const known = compiled.get(rule) ?? {
    patterns: rule.eventTypes.map(segmentsOf),
    passes: rule.filter?.length ? compileFilter(rule.filter) : undefined,
  };
  compiled.set(rule, known);
  return known;
}

/** Tells which rules an event is for. Its data is parsed once, and only if a filter asks. */
export function matcherFor(message: Message): (rule: RoutingRule) => boolean {
  const type = segmentsOf(message.type);
  let event: Filterable | undefined;
  return (rule) => {
    const { patterns, passes } = compile(rule);
    if (!patterns.some((pattern) => fits(pattern, type))) return false;
    if (!passes) return true;
    event ??= new Filterable(message);
    return passes(event);
  };
}
