import type { IdRange } from "../model/ids.ts";
import { isOutstanding } from "../model/outstanding.ts";
import type { CountedRow, WebhookFilter } from "../model/tally.ts";
import { bodyExtension, idleStateOf, type Webhook } from "../model/webhook.ts";
import { keepEvent } from "./events.ts";
import { fieldsOf, type Item } from "./items.ts";
import { keys, webhookPartitions } from "./keys.ts";
import { keepPayload } from "./payloads.ts";
import { revise, swap } from "./revisions.ts";
import { keepSlot } from "./slots.ts";
import { mergeById, pageSizeFor } from "./streams.ts";
import type { Table } from "./table.ts";
import { fromItem, toItem } from "./webhook-items.ts";

/** A first attempt inside a publish ends long before any payload does, and a healthy one pays nothing more. */
function needsPayloadKept(webhook: Webhook): boolean {
  const idle = idleStateOf(webhook);
  return idle ? idle.kind !== "new" || webhook.madeBy !== undefined : isOutstanding(webhook);
}

/** The one write behind every change of a webhook's state. Undefined if someone else wrote first. */
export async function saveWebhook(table: Table, webhook: Webhook, now: number): Promise<Webhook | undefined> {
  const bodyUntil = bodyExtension(webhook, now);
  let next = webhook;
  if (bodyUntil !== undefined) {
    await keepEvent(table, webhook.tenantId, webhook.eventId, bodyUntil);
    await keepSlot(table, webhook, bodyUntil);
    next = { ...next, bodyUntil };
  }
  if (next.payload && (next.payload === "apart" || bodyUntil !== undefined) && needsPayloadKept(next)) {
    await keepPayload(table, next);
    next = { ...next, payload: "kept" };
  }
  return swap(table, next, toItem);
}

/** `known` saves the first read. */
export async function changeWebhook(
  table: Table,
  known: Webhook,
  change: (webhook: Webhook) => Webhook,
  now: number,
): Promise<Webhook | undefined> {
  const read = (): Promise<Webhook | undefined> => readWebhook(table, known.tenantId, known.id);
  return (await revise(read, change, (next) => saveWebhook(table, next, now), known))?.after;
}

export async function readWebhook(table: Table, tenantId: string, id: string): Promise<Webhook | undefined> {
  const item = await table.get(keys.webhook(tenantId, id));
  return item && !item.movedTo ? fromItem(item, tenantId) : undefined;
}

/** Follows a planned id to the webhook made for it, or to the id at which it is still to be made. */
export async function readPlanned(
  table: Table,
  tenantId: string,
  id: string,
): Promise<{ id: string; webhook?: Webhook }> {
  const item = await table.get(keys.webhook(tenantId, id));
  if (typeof item?.movedTo === "string") return readPlanned(table, tenantId, item.movedTo);
  return { id, webhook: item && fromItem(item, tenantId) };
}

/** Takes a planned id that has no webhook yet, and leaves a pointer to a newer one. */
export async function movePlanned(
  table: Table,
  move: { tenantId: string; id: string; movedTo: string; expiresAt: number },
): Promise<void> {
  const { tenantId, id, movedTo, expiresAt } = move;
  const pointer: { movedTo: string; expiresAt: number; rev?: string } = { movedTo, expiresAt };
  await swap(table, pointer, (next) => ({ ...next, ...keys.webhook(tenantId, id) }));
}

export function removeWebhook(table: Table, { tenantId, id }: Webhook): Promise<undefined> {
  return table.discard(keys.webhook(tenantId, id));
}

export interface Scan {
  tenantId: string;
  range: IdRange;
  filter?: WebhookFilter & { fresh?: true };
  newestFirst?: boolean;
  /** About how many rows the caller will read. */
  expect: number;
}

function scanRows<Row extends { id: string }>(
  table: Table,
  { tenantId, range, filter, newestFirst, expect }: Scan,
  toRow: (item: Item) => Row,
  only?: string[],
): AsyncGenerator<Row> {
  const partitions = webhookPartitions(tenantId);
  const query = {
    ...range,
    newestFirst,
    pageSize: pageSizeFor(expect, partitions.length),
    only,
    where: { ...filter },
  };
  async function* shard(partition: string): AsyncGenerator<Row> {
    for await (const item of table.query({ ...query, partition })) {
      if (item.status && item.sk !== range.to) yield toRow(item);
    }
  }
  return mergeById(partitions.map(shard), newestFirst);
}

/** A tenant's rows in order of creation, expired ones included. */
export function scanWebhooks(table: Table, scan: Scan): AsyncGenerator<Webhook> {
  return scanRows(table, scan, (item) => fromItem(item, scan.tenantId));
}

/** Those in their first attempt, whether it is under way or was cut short. Every row of the range is billed. */
export function findFirstAttempts(
  table: Table,
  tenantId: string,
  range: IdRange,
): AsyncGenerator<{ tenantId: string; id: string }> {
  const scan = { tenantId, range, filter: { fresh: true }, expect: Number.POSITIVE_INFINITY } as const;
  return scanRows(table, scan, ({ sk: id }) => ({ tenantId, id }), ["sk", "status"]);
}

/** A tenant's rows, with only what it takes to count them. */
export function scanForCounting(table: Table, scan: Scan): AsyncGenerator<CountedRow> {
  const only = ["sk", "subscriptionKey", "eventType", "status", "fresh", "keepUntil", "expiresAt"];
  return scanRows(table, scan, (item) => ({ ...fieldsOf<CountedRow>(item), id: item.sk }), only);
}
