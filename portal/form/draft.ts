import type { Endpoint } from "../api.ts";
import { writeWaits } from "./waits.ts";

export interface HeaderRow {
  name: string;
  /** Only what is typed here. The stored value is never shown. */
  value: string;
  /** The name under which it is stored, if it is. */
  storedAs?: string;
}

/** An endpoint's settings as they are typed. */
export interface Draft {
  url: string;
  /** For the user name in `url`. Empty keeps the stored one. */
  password: string;
  description: string;
  event_types: string;
  /** A policy's name, "custom", "none", or empty for the platform's default. */
  retry_policy: string;
  /** Used when `retry_policy` is "custom". */
  gaps: string;
  timeout_seconds: string;
  rate_limit: string;
  max_concurrency: string;
  catch_up: boolean;
  headers: HeaderRow[];
  filter: string;
  secret: string;
  verify: boolean;
}

export type FieldName = keyof Draft;

export function draftOf(endpoint?: Endpoint): Draft {
  const policy = endpoint?.retry_policy ?? "";
  const gaps = endpoint?.retry_gaps_seconds ?? [];
  return {
    url: endpoint?.url ?? "",
    password: "",
    description: endpoint?.description ?? "",
    event_types: endpoint?.event_types.join(", ").replace(/^\*$/, "") ?? "",
    retry_policy: Array.isArray(policy) ? (policy.length > 0 ? "custom" : "none") : policy,
    gaps: writeWaits(gaps.length > 0 ? gaps : [60, 600, 3600]),
    timeout_seconds: String(endpoint?.timeout_seconds ?? 15),
    rate_limit: String(endpoint?.rate_limit ?? ""),
    max_concurrency: String(endpoint?.max_concurrency ?? ""),
    catch_up: endpoint?.catch_up ?? true,
    headers: Object.keys(endpoint?.headers ?? {}).map((name) => ({ name, value: "", storedAs: name })),
    filter: endpoint?.filter ? JSON.stringify(endpoint.filter) : "",
    secret: "",
    verify: true,
  };
}

export function differences(one: Draft, other: Draft): FieldName[] {
  const names = Object.keys(one) as FieldName[];
  return names.filter((name) => JSON.stringify(one[name]) !== JSON.stringify(other[name]));
}
