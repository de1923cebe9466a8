export type FilterValue = string | number | boolean | null;

/** What decides whether an event is for a subscription. It lives on the tenant, so a publish reads one item. */
export interface RoutingRule {
  subscriptionKey: string;
  eventTypes: string[];
  /** A list, not a map: a path is the tenant's text and may be `__proto__`. */
  filter?: [path: string, allowed: FilterValue[]][];
}

function typeMatches(pattern: string, eventType: string): boolean {
  return pattern.endsWith("*") ? eventType.startsWith(pattern.slice(0, -1)) : pattern === eventType;
}

function valueAt(data: unknown, path: string): unknown {
  let value = data;
  for (const name of path.split(".")) {
    if (typeof value !== "object" || value === null) return undefined;
    if (!Object.prototype.propertyIsEnumerable.call(value, name)) return undefined;
    value = (value as Record<string, unknown>)[name];
  }
  return value;
}

/** `data` is called only if a filter needs it. */
export function matchingSubscriptions(
  rules: RoutingRule[],
  eventType: string,
  data: () => unknown,
): string[] {
  return rules
    .filter(
      ({ eventTypes, filter = [] }) =>
        eventTypes.some((pattern) => typeMatches(pattern, eventType)) &&
        filter.every(([path, allowed]) => allowed.includes(valueAt(data(), path) as FilterValue)),
    )
    .map((rule) => rule.subscriptionKey);
}
