import { type Input, RawJson } from "../../client/index.ts";
import { BadCell, count, duration, jsonObject, list, pem, retryPolicy, status, yesOrNo } from "./values.ts";

/** One subscription, as a file has it. */
export type Fields = Partial<Omit<Input<"createSubscription">, "dry_run">> & {
  tenant_name?: string;
  subscription_key?: string;
};

/** `where` is such as "row 7". `endOffset` counts the bytes read so far. */
export type Row = { number: number; where: string; endOffset: number } & (
  | { fields: Fields }
  | { problem: string }
);

export interface Rows {
  unit: "row" | "line" | "item";
  rows: AsyncIterable<Row>;
}

export interface Column {
  /** As the API names the field, with a dot if it is nested. */
  name: string;
  /** `id` and `secret` must arrive character for character, and a `secret` with its spaces too. */
  kind?: "id" | "secret" | "prose";
  /** For what is not plain text. */
  read?(text: string): unknown;
  /** In JSON, null removes what is stored. */
  clearable?: true;
}

/** In the order of an export. */
export const COLUMNS: Column[] = [
  { name: "tenant_key", kind: "id" },
  { name: "tenant_name", kind: "prose" },
  { name: "subscription_key" },
  { name: "external_id", kind: "id" },
  { name: "type" },
  { name: "url" },
  { name: "target_arn" },
  { name: "role_arn" },
  { name: "description", kind: "prose", clearable: true },
  { name: "status", read: status },
  { name: "event_types", read: list },
  { name: "filter", read: jsonObject, clearable: true },
  { name: "format", kind: "id" },
  { name: "signing" },
  { name: "secret", kind: "id" },
  { name: "plain_secret", kind: "secret" },
  { name: "retry_policy", read: retryPolicy },
  { name: "timeout_seconds", read: duration },
  { name: "rate_limit", read: count, clearable: true },
  { name: "max_concurrency", read: count, clearable: true },
  { name: "catch_up", read: yesOrNo },
  { name: "ordered", read: yesOrNo },
  { name: "accepts_examples", read: yesOrNo },
  { name: "idle_timeout_seconds", read: duration, clearable: true },
  { name: "verify", read: yesOrNo },
  { name: "headers", read: jsonObject, clearable: true },
  { name: "tls", read: jsonObject, clearable: true },
  { name: "tls.ca", read: pem },
  { name: "tls.cert", read: pem },
  { name: "tls.key", read: pem },
  { name: "tls.certificate_key", kind: "id" },
  { name: "oauth2", read: jsonObject, clearable: true },
  { name: "oauth2.token_url" },
  { name: "oauth2.client_id", kind: "id" },
  { name: "oauth2.client_secret", kind: "secret" },
  { name: "oauth2.scope" },
  { name: "oauth2.audience", kind: "id" },
  { name: "oauth2.auth_method" },
];

/** "Event Types", "eventTypes" and "event_types" are one name. */
export function looseName(heading: string): string {
  return heading.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

const BY_LOOSE_NAME = new Map(COLUMNS.map((column) => [looseName(column.name), column]));

export function columnNamed(heading: string): Column | undefined {
  const header = /^\s*headers?\s*\.\s*(.+?)\s*$/i.exec(heading)?.[1];
  return header ? { name: `headers.${header}`, kind: "secret" } : BY_LOOSE_NAME.get(looseName(heading));
}

/** Dropping one in silence could drop the secrets, under a name such as signing_secret. */
export function unknownColumns(headings: string[]): string {
  const names = headings.map((heading) => JSON.stringify(heading.trim().slice(0, 60))).join(", ");
  return `no field is named ${names}: rename it as the API's field, or leave it out with --ignore-columns`;
}

function place(fields: Record<string, unknown>, name: string, value: unknown): void {
  const [, outer = name, inner] = /^(.*?)\.(.*)$/s.exec(name) ?? [];
  const held = fields[outer];
  const isWhole = held !== undefined && (held === null || held instanceof RawJson);
  if (inner === undefined ? held !== undefined : isWhole || Object.hasOwn(Object(held), inner))
    throw new BadCell("is given twice");
  fields[outer] = inner === undefined ? value : { ...Object(held), [inner]: value };
}

/** A row's fields, or all that is wrong with its cells. `read` gives undefined for an empty one. */
export function fieldsOf<Cell>(
  cells: [Column, Cell][],
  read: (column: Column, cell: Cell) => unknown,
): { fields: Fields } | { problem: string } {
  const fields: Record<string, unknown> = {};
  const problems: string[] = [];
  for (const [column, cell] of cells) {
    try {
      const value = read(column, cell);
      if (value !== undefined) place(fields, column.name, value);
    } catch (error) {
      if (!(error instanceof BadCell)) throw error;
      problems.push(`${column.name} ${error.message}`);
    }
  }
  return problems.length > 0 ? { problem: problems.join("; ") } : { fields };
}
