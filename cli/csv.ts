import { stringify } from "../client/index.ts";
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

/** The payload is the whole delivered body. It begins with a brace, so no spreadsheet takes it for a number. */
export async function writeCsv(webhooks: AsyncGenerator<Webhook>, withData: boolean): Promise<void> {
  // A refusal should leave no header behind.
  let next = await webhooks.next();
  await writeRow(withData ? [...FIELDS, "webhook_data"] : FIELDS);
  for (; !next.done; next = await webhooks.next()) {
    const webhook = next.value;
    const cells = FIELDS.map((field) => plain(String(webhook[field] ?? "")));
    const body = stringify(webhook.webhook_data ?? null);
    await writeRow(withData ? [...cells, process.stdout.isTTY ? terminalJson(body) : body] : cells);
  }
}
