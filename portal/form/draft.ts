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
  /** Chosen only for a new one. */
  type: string;
  target_arn: string;
  role_arn: string;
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
  ordered: boolean;
  accepts_examples: boolean;
  headers: HeaderRow[];
  filter: string;
  /** A format's key, or empty for the platform's default. */
  format: string;
  signing: string;
  secret: string;
  /** `secret` is plain text, whatever it looks like. */
  exact: boolean;
  ca: string;
  cert: string;
  /** Like `client_secret`, only what is typed here. Empty keeps the stored one. */
  key: string;
  /** One of the platform's certificates, which a tenant can only give up. */
  certificate_key: string;
  /** The fields that follow are in use. */
  oauth2: boolean;
  token_url: string;
  client_id: string;
  client_secret: string;
  scope: string;
  audience: string;
  auth_method: string;
  verify: boolean;
}

export type FieldName = keyof Draft;

/** The fields, besides a header's value, whose stored values are never shown. */
export const HIDDEN = ["password", "key", "client_secret"] as const;

/** A certificate's file often has its key in it too. */
export const holdsKey = (pem: string): boolean => pem.includes("PRIVATE KEY");

/** Those that say where hidden values are sent. */
export const DESTINATIONS: FieldName[] = ["url", "token_url"];

export function draftOf(endpoint?: Endpoint): Draft {
  const policy = endpoint?.retry_policy ?? "";
  const { tls, oauth2 } = endpoint ?? {};
  const gaps = endpoint?.retry_gaps_seconds ?? [];
  return {
    type: endpoint?.type ?? "http",
    target_arn: endpoint?.target_arn ?? "",
    role_arn: endpoint?.role_arn ?? "",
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
    ordered: endpoint?.ordered ?? false,
    accepts_examples: endpoint?.accepts_examples ?? false,
    headers: Object.keys(endpoint?.headers ?? {}).map((name) => ({ name, value: "", storedAs: name })),
    filter: endpoint?.filter ? JSON.stringify(endpoint.filter) : "",
    format: endpoint?.format ?? "",
    signing: endpoint?.signing ?? "hmac",
    secret: "",
    exact: false,
    ca: tls?.ca ?? "",
    cert: tls?.cert ?? "",
    key: "",
    certificate_key: tls?.certificate_key ?? "",
    oauth2: !!oauth2,
    token_url: oauth2?.token_url ?? "",
    client_id: oauth2?.client_id ?? "",
    client_secret: "",
    scope: oauth2?.scope ?? "",
    audience: oauth2?.audience ?? "",
    auth_method: oauth2?.auth_method ?? "basic",
    verify: true,
  };
}

export function differences(one: Draft, other: Draft): FieldName[] {
  const names = Object.keys(one) as FieldName[];
  return names.filter((name) => JSON.stringify(one[name]) !== JSON.stringify(other[name]));
}
