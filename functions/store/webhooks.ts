import type { IdRange } from "../model/ids.ts";
import type { WebhookFilter } from "../model/tally.ts";
import { bodyExtension, type Webhook } from "../model/webhook.ts";
import { keepEvent } from "./events.ts";
import { fieldsOf, type Item } from "./items.ts";
import { duePartition, type Key, keys, webhookPartitions } from "./keys.ts";
import { swap } from "./revisions.ts";
import { mergeById, pageSizeFor } from "./streams.ts";
import type { Table } from "./table.ts";
import { unsentKeys } from "./unsent.ts";

function toItem({ tenantId, id, ...fields }: Webhook): Key {
  const due_pk = fields.dueAt === undefined ? undefined : duePartition(id);
  return Object.assign(
    fields,
    keys.webhook(tenantId, id),
    { due_pk },
    unsentKeys({ tenantId, id, ...fields }),
  );
}

function fromItem(item: Item, tenantId: string): Webhook {
  return Object.assign(fieldsOf<Webhook>(item), { tenantId, id: item.sk });
}

/** The one write behind every change of a webhook's state. Undefined if someone else wrote first. */
export async function saveWebhook(table: Table, webhook: Webhook, now: number): Promise<Webhook | undefined> {
  const bodyUntil = bodyExtension(webhook, now);
  if (bodyUntil === undefined) return swap(table, webhook, toItem);
  await keepEvent(table, webhook.tenantId, webhook.eventId, bodyUntil);
  return swap(table, { ...webhook, bodyUntil }, toItem);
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
  filter?: WebhookFilter;
  newestFirst?: boolean;
  /** About how many rows the caller will read. */
  expect: number;
  only?: (keyof Webhook)[];
}

/** A tenant's rows in order of creation, expired ones included. */
export function scanWebhooks(table: Table, scan: Scan): AsyncGenerator<Webhook> {
  const { tenantId, range, filter, newestFirst } = scan;
  const partitions = webhookPartitions(tenantId);
  const pageSize = pageSizeFor(scan.expect, partitions.length);
  const only = scan.only && ["sk", ...scan.only];
  async function* shard(partition: string): AsyncGenerator<Webhook> {
    for await (const item of table.query({
      partition,
      ...range,
      newestFirst,
      pageSize,
      only,
      where: { ...filter },
    })) {
      if (item.status && item.sk !== range.to) yield fromItem(item, tenantId);
    }
  }
  return mergeById(partitions.map(shard), newestFirst);
}
