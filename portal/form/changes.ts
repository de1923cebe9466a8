import { MASK } from "../../functions/model/credentials.ts";
import { type Family, familyOf } from "../destination.ts";
import { readOAuth2, readTls } from "./access-changes.ts";
import { type Draft, differences, type FieldName, type HeaderRow } from "./draft.ts";
import type { Cause, Fault, Refuse } from "./faults.ts";
import { readArn, readFilter, readSecret, readTypes, readUrl, readWhole, visible } from "./readers.ts";
import { readWaits } from "./waits.ts";

export const headerNameOf = ({ name }: HeaderRow): string => visible(name).replace(/\s*:$/, "");

function readHeaders(rows: HeaderRow[], faults: Fault[]): Record<string, string> {
  const seen = new Set<string>();
  const entries = rows.flatMap((header, row) => {
    const name = headerNameOf(header);
    const value = visible(header.value);
    const refuse = (part: Fault["part"], cause: Cause): void =>
      void faults.push({ field: "headers", row, part, cause, item: name });
    if (!name && !value && !header.storedAs) return [];
    const twice = seen.has(name.toLowerCase());
    seen.add(name.toLowerCase());
    if (!name) refuse("name", "headerNoName");
    else if (twice) refuse("name", "headerTwice");
    if (!value && header.storedAs?.toLowerCase() !== name.toLowerCase()) refuse("value", "headerNoValue");
    return name && !twice ? [[name, value || MASK]] : [];
  });
  return Object.fromEntries(entries);
}

/** A password that is written in the URL itself comes first. */
function withPassword(url: string, password: string): string {
  if (!password || new URL(url).password) return url;
  return url.replace(/\/\/(?:([^/?:]*):?@)?/, `//$1:${encodeURIComponent(password)}@`);
}

const OF_HTTP: FieldName[] = ["url", "password", "headers"];
const OF_AWS: FieldName[] = ["target_arn", "role_arn"];
const OF_SENDING: FieldName[] = [
  "retry_policy",
  "gaps",
  "timeout_seconds",
  "rate_limit",
  "max_concurrency",
  "catch_up",
  "verify",
];

/** What was typed for another type stays in the draft, in case the choice changes back, but is not sent. */
const FOREIGN: Record<Family, FieldName[]> = {
  http: OF_AWS,
  aws: OF_HTTP,
  poll: [...OF_HTTP, ...OF_AWS, ...OF_SENDING],
};

/** In the API's terms, and only what was edited. With any fault, `changes` must not be saved. */
export function changesOf(draft: Draft, base: Draft): { changes: Record<string, unknown>; faults: Fault[] } {
  const faults: Fault[] = [];
  const at =
    (field: FieldName): Refuse =>
    (cause, item) =>
      faults.push({ field, cause, item });
  const limit = (field: "rate_limit" | "max_concurrency", max: number): number | null =>
    visible(draft[field]) ? readWhole(draft[field], max, at(field)) : null;

  const edited = new Set(differences(draft, base));
  const stored = base.url ? new URL(base.url) : undefined;
  if (!stored || edited.has("password")) edited.add("url");
  if (edited.has("gaps") && draft.retry_policy === "custom") edited.add("retry_policy");
  if (!base.target_arn) for (const name of OF_AWS) edited.add(name);
  const family = familyOf(draft.type);
  for (const name of FOREIGN[family]) edited.delete(name);
  const url = edited.has("url") ? readUrl(draft.url, at("url")) : undefined;
  const moved = !!url && !!stored && new URL(url).host !== stored.host;
  // The API refuses masked values for a new host. Left out, they would be dropped unseen.
  if (moved && draft.headers.length > 0) edited.add("headers");

  const readers: Partial<Record<FieldName, () => unknown>> = {
    url: () => url && withPassword(url, draft.password),
    type: () => draft.type,
    target_arn: () => readArn(draft.target_arn, at("target_arn")),
    role_arn: () => readArn(draft.role_arn, at("role_arn")),
    ordered: () => draft.ordered,
    accepts_examples: () => draft.accepts_examples,
    description: () => draft.description,
    event_types: () => readTypes(draft.event_types, at("event_types")),
    retry_policy: () => {
      if (draft.retry_policy === "custom") return readWaits(draft.gaps, at("gaps"));
      return draft.retry_policy === "none" ? [] : draft.retry_policy;
    },
    timeout_seconds: () => readWhole(draft.timeout_seconds, 25, at("timeout_seconds")),
    rate_limit: () => limit("rate_limit", 1000),
    max_concurrency: () => limit("max_concurrency", 100),
    catch_up: () => draft.catch_up,
    headers: () => readHeaders(draft.headers, faults),
    filter: () => readFilter(draft.filter, at("filter")),
    format: () => draft.format,
    signing: () => draft.signing,
    verify: () => draft.verify,
  };
  const entries = [
    ...[...edited].map((name) => [name, readers[name]?.()]),
    ...Object.entries(readSecret(draft, at("secret"))),
  ];
  if (family === "http")
    entries.push(["tls", readTls(draft, base, at)], ["oauth2", readOAuth2(draft, base, at)]);
  return { changes: Object.fromEntries(entries.filter(([, value]) => value !== undefined)), faults };
}
