import { canonicalKey } from "../model/ids.ts";

const PLACEHOLDER = /\{(\w+)\}/g;

/**
 * Names that the platform chooses. They can hold a `/` or be `..`, which no path carries through API Gateway,
 * so a path may have `-` in place of one, and the query its value: `/v1/events/-?event_id=orders/81`.
 */
export const CHOSEN_NAMES = ["tenant_key", "event_id", "event_type"];

export type Params = Record<string, string>;

export function namesIn(path: string): string[] {
  return [...path.matchAll(PLACEHOLDER)].map(([, name]) => name as string);
}

export function patternOf(path: string): RegExp {
  return new RegExp(`^${path.replaceAll(".", "\\.").replace(PLACEHOLDER, "(?<$1>[^/]+)")}/?$`);
}

export function fillPath(path: string, params: Params): string {
  return path.replace(PLACEHOLDER, (_, name: string) => params[name] ?? "");
}

/** A path's values, and what is left of the query. With nothing in the query for it, `-` is itself a name. */
export function resolveParams(inPath: Params, given: Params): { params: Params; query: Params } {
  const query = { ...given };
  const params: Params = {};
  for (const [name, segment] of Object.entries(inPath)) {
    const moved = segment === "-" && CHOSEN_NAMES.includes(name) ? query[name] : undefined;
    if (moved !== undefined) delete query[name];
    params[name] = canonicalKey((moved ?? segment).trim());
  }
  return { params, query };
}
