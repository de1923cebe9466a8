import type { Message } from "./event.ts";
import { compileFilter, type Filter, Filterable } from "./filter/filter.ts";

/** What decides whether an event is for a subscription. */
export interface RoutingRule {
  eventTypes: string[];
  filter?: Filter;
}

/** What lies between a type's dots, each split again at its slashes. */
type Segments = string[][];

function segmentsOf(type: string): Segments {
  return type
    .toLowerCase()
    .split(".")
    .map((segment) => segment.split("/"));
}

/** `*` stands for one part, and at the end for one or more. */
function partsFit(pattern: string[], type: string[]): boolean {
  const lengthFits = pattern.at(-1) === "*" ? type.length >= pattern.length : type.length === pattern.length;
  return lengthFits && pattern.every((part, index) => part === "*" || part === type[index]);
}

/** A pattern that ends in `*` also takes any further segments. */
function fits(pattern: Segments, type: Segments): boolean {
  const isOpenEnded = pattern.at(-1)?.at(-1) === "*";
  return (
    (isOpenEnded || type.length === pattern.length) &&
    pattern.every((parts, index) => partsFit(parts, type[index] ?? []))
  );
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
