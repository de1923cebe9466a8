import { type Input, type ReknockClient, ReknockError, type Schemas } from "../client/index.ts";
import type { Context } from "./context.ts";
import { EXIT } from "./exit.ts";
import { type Columns, note, printTable } from "./output.ts";

export type Webhook = Schemas["Webhook"];
export type WebhookQuery = Omit<Input<"listWebhooks">, "page">;

const WAITS: Record<NonNullable<Webhook["wait_reason"]>, string> = {
  queued: "queued",
  order: "queued (behind an earlier event of its key)",
  paced: "queued (endpoint paced)",
  down: "held (endpoint down)",
  pending: "held (endpoint not verified)",
  disabled: "held (endpoint disabled)",
  paused: "held (paused)",
};

export function remarkOn(webhook: Webhook): string {
  const { status, wait_reason, failure_reason, last_error, next_attempt_at, resolved_by } = webhook;
  if (status === "sent") return "";
  if (resolved_by) return `recovered by ${resolved_by}`;
  const behind = webhook.waiting_for ? `, waiting for ${webhook.waiting_for}` : "";
  const outlook = wait_reason
    ? WAITS[wait_reason] + behind
    : (failure_reason ?? (next_attempt_at && `next at ${next_attempt_at}`));
  return [outlook, last_error].filter(Boolean).join(": ");
}

export const WEBHOOK_COLUMNS: Columns<Webhook> = {
  "CREATED (UTC)": (webhook) => webhook.created_at,
  WEBHOOK: (webhook) => webhook.webhook_key,
  STATUS: (webhook) => webhook.status,
  TRIES: (webhook) => webhook.attempts_made,
  "EVENT TYPE": (webhook) => webhook.event_type,
  "EVENT ID": (webhook) => webhook.event_id,
  NOTE: remarkOn,
};

export async function printWebhooks(webhooks: Webhook[]): Promise<void> {
  if (webhooks.length === 0) note("No subscription matches this event.");
  else await printTable(webhooks, WEBHOOK_COLUMNS);
}

/** For a command whose purpose is that these webhooks arrive. One that waits its turn has not failed. */
export async function reportAttempts(cli: Context, answer: object, webhooks: Webhook[]): Promise<void> {
  const failed = webhooks.some(({ status }) => status === "failed" || status === "pending_shipment");
  if (failed || webhooks.length === 0) process.exitCode = EXIT.undelivered;
  await cli.show(answer, () => printWebhooks(webhooks));
}

export async function firstOf<Row>(source: AsyncIterable<Row>, most: number): Promise<Row[]> {
  const rows: Row[] = [];
  for await (const row of source) if (rows.push(row) >= most) break;
  return rows;
}

/** Newest first. It asks for no more than it needs. */
export function latest(client: ReknockClient, query: WebhookQuery, most: number): Promise<Webhook[]> {
  return firstOf(client.webhooks({ ...query, page_size: Math.min(most, 100) }), most);
}

const WEBHOOK_NOT_FOUND = "OWB0000001";
const EVENT_NOT_FOUND = "OWB0000108";

/** People have either a webhook's key or an event's id at hand, and both can be UUIDs. */
export async function findWebhookOrEvent(
  client: ReknockClient,
  scope: Context["scope"],
  id: string,
): Promise<{ webhook: Webhook } | { event: Schemas["Event"] }> {
  const unless = (code: string) => (error: unknown) => {
    if (!(error instanceof ReknockError && error.code === code)) throw error;
  };
  // Many an event's id could not even stand in the path of a webhook.
  const webhook =
    /^\s*[\w-]+\s*$/.test(id) &&
    (await client.getWebhook({ ...scope, webhook_key: id }).catch(unless(WEBHOOK_NOT_FOUND)));
  if (webhook) return { webhook };
  const event = await client.getEvent({ ...scope, event_id: id }).catch(unless(EVENT_NOT_FOUND));
  if (event) return { event };
  throw new Error(`This tenant has no webhook or event ${id}.`);
}
