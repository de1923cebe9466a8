import { stringify } from "../client/index.ts";
import { syntaxOf } from "../functions/model/format/escaping.ts";
import { plain, terminalJson, write } from "./output.ts";
import type { Webhook } from "./webhooks.ts";

const FIELDS: (keyof Webhook)[] = [
  "webhook_key",
  "tenant_key",
  "subscription_key",
  "event_id",
  "event_type",
  "status",
  "held",
  "attempts_made",
  "created_at",
  "delivered_at",
  "next_attempt_at",
  "failure_reason",
  "last_error",
  "replay_of",
];

/** Some spreadsheets split at semicolons or tabs instead of commas, and some readers trim what is not quoted. */
export function quoteCell(text: string): string {
  return /[",;\t\r\n]|^\s|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** A spreadsheet runs a cell that begins like a formula, even in quotes. After an apostrophe it is text. */
export function csvCell(text: string): string {
  return quoteCell(/^\s*[=+\-@]/.test(text) ? `'${text}` : text);
}

function writeRow(cells: string[]): Promise<void> {
  return write(`${cells.map(csvCell).join(",")}\r\n`);
}

/** The delivered body. The API gives one that is not JSON as a string, and null for one that is gone. */
function bodyOf({ webhook_data, content_type, erased_at, payload_expired }: Webhook): string {
  if (erased_at || payload_expired) return "";
  const json = stringify(webhook_data ?? null);
  return content_type && syntaxOf(content_type) !== "json" ? String(JSON.parse(json)) : json;
}

export async function writeCsv(webhooks: AsyncGenerator<Webhook>, withData: boolean): Promise<void> {
  // A refusal should leave no header behind.
  let next = await webhooks.next();
  await writeRow(withData ? [...FIELDS, "webhook_data"] : FIELDS);
  for (; !next.done; next = await webhooks.next()) {
    const webhook = next.value;
    const cells = FIELDS.map((field) => plain(String(webhook[field] ?? "")));
    const body = bodyOf(webhook);
    await writeRow(withData ? [...cells, process.stdout.isTTY ? terminalJson(body) : body] : cells);
  }
}
