import type { Endpoint } from "../api.ts";
import type { Text } from "../text/en.ts";

export type FieldName = keyof Text["form"]["rules"];
export type Header = [name: string, value: string];

/** An endpoint's settings as they are typed. */
export interface Draft extends Record<Exclude<FieldName, "headers">, string> {
  headers: Header[];
  /** Used when `retry_policy` is "custom". */
  gaps: string;
  verify: boolean;
}

const UNIT_SECONDS: Record<string, number> = { d: 86_400, h: 3600, m: 60, s: 1 };

function writeGap(seconds: number): string {
  const [unit, size] = Object.entries(UNIT_SECONDS).find(([, size]) => seconds && seconds % size === 0) ?? [
    "s",
    1,
  ];
  return `${seconds / size}${unit}`;
}

/** "1h30m" is one wait to some people and two to others, so it is refused. */
function readGaps(text: string): number[] | undefined {
  const gaps = wordsOf(text.toLowerCase().replace(/(\d)\s+(?=[a-z])/g, "$1")).map((word) => {
    const [, count, unit = "s"] = /^(\d+)([dhms]|min)?$/.exec(word) ?? [];
    return Number(count) * (UNIT_SECONDS[unit.charAt(0)] ?? 1);
  });
  return gaps.some(Number.isNaN) ? undefined : gaps;
}

function wordsOf(text: string): string[] {
  return text.split(/[\s,;]+/).filter(Boolean);
}

function readWhole(text: string): number | undefined {
  return /^\s*\d+\s*$/.test(text) ? Number(text) : undefined;
}

function readFilter(text: string): unknown {
  try {
    return JSON.parse(text.trim() || "null");
  } catch {
    return undefined;
  }
}

function readHeaders(rows: Header[]): Record<string, string> | undefined {
  const filled = rows.map(([name, value]) => [name.trim(), value]).filter((row) => row.some(Boolean));
  const headers = Object.fromEntries(filled);
  return Object.keys(headers).length === filled.length ? headers : undefined;
}

export function draftOf(endpoint?: Endpoint): Draft {
  const policy = endpoint?.retry_policy ?? "";
  return {
    url: endpoint?.url ?? "",
    description: endpoint?.description ?? "",
    event_types: endpoint?.event_types.join(", ").replace(/^\*$/, "") ?? "",
    retry_policy: Array.isArray(policy) ? "custom" : policy,
    gaps: (endpoint?.retry_gaps_seconds ?? [60, 600, 3600]).map(writeGap).join(", "),
    timeout_seconds: String(endpoint?.timeout_seconds ?? 15),
    rate_limit: String(endpoint?.rate_limit ?? ""),
    headers: Object.entries(endpoint?.headers ?? {}),
    filter: endpoint?.filter ? JSON.stringify(endpoint.filter) : "",
    secret: "",
    verify: true,
  };
}

/** In the API's terms. A field that cannot be read is undefined. */
function settingsOf(draft: Draft): Record<FieldName, unknown> {
  const types = wordsOf(draft.event_types);
  return {
    url: draft.url.trim() || undefined,
    description: draft.description,
    event_types: types.length > 0 ? types : ["*"],
    retry_policy: draft.retry_policy === "custom" ? readGaps(draft.gaps) : draft.retry_policy,
    timeout_seconds: readWhole(draft.timeout_seconds),
    rate_limit: draft.rate_limit.trim() ? readWhole(draft.rate_limit) : null,
    headers: readHeaders(draft.headers),
    filter: readFilter(draft.filter),
    secret: draft.secret.trim(),
  };
}

/** Only what was edited is sent, so that a colleague's change to another field is kept. */
export function changesOf(draft: Draft, original: Draft): { changes: object; unreadable: FieldName[] } {
  const before = settingsOf(original);
  const settings = Object.entries(settingsOf(draft)) as [FieldName, unknown][];
  // Sent with a new URL, masked headers are refused if its host is new. Left out, they would be dropped unseen.
  const moved = draft.url !== original.url && draft.headers.length > 0;
  const edited = settings.filter(
    ([name, value]) =>
      JSON.stringify(value) !== JSON.stringify(before[name]) || (moved && name === "headers"),
  );
  return {
    changes: { ...Object.fromEntries(edited), verify: draft.verify },
    unreadable: settings.filter(([, value]) => value === undefined).map(([name]) => name),
  };
}
