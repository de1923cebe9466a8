import type { IdRange } from "../model/ids.ts";
import type { WebhookFilter } from "../model/tally.ts";
import { bodyExtension, type Webhook } from "../model/webhook.ts";
import { keepEvent } from "./events.ts";
import { fieldsOf, type Item } from "./items.ts";
import { duePartition, type Key, keys, webhookPartitions } from "./keys.ts";
import { swap } from "./revisions.ts";
import { mergeById, pageSizeFor } from "./streams.ts";
import type { Table } from "./table.ts";
import { troubleKeys } from "./unsent.ts";

function toItem({ space, id, ...fields }: Webhook): Key {
  const due_pk = fields.dueAt === undefined ? undefined : duePartition(id);
  return Object.assign(fields, keys.webhook(space, id), { due_pk }, troubleKeys({ space, id, ...fields }));
}

function fromItem(item: Item, space: string): Webhook {
  return Object.assign(fieldsOf<Webhook>(item), { space, id: item.sk });
}

/** The one write behind every change of a webhook's state. Undefined if someone else wrote first. */
export async function saveWebhook(table: Table, webhook: Webhook, now: number): Promise<Webhook | undefined> {
  const bodyUntil = bodyExtension(webhook, now);
  if (bodyUntil === undefined) return swap(table, webhook, toItem);
  await keepEvent(table, webhook.space, webhook.eventId, bodyUntil);
  return swap(table, { ...webhook, bodyUntil }, toItem);
}

export async function readWebhook(table: Table, space: string, id: string): Promise<Webhook | undefined> {
  const item = await table.get(keys.webhook(space, id));
  return item && !item.movedTo ? fromItem(item, space) : undefined;
}

/** Follows a planned id to the webhook made for it, or to the id at which it is still to be made. */
export async function readPlanned(
  table: Table,
  space: string,
  id: string,
): Promise<{ id: string; webhook?: Webhook }> {
  const item = await table.get(keys.webhook(space, id));
  if (typeof item?.movedTo === "string") return readPlanned(table, space, item.movedTo);
  return { id, webhook: item && fromItem(item, space) };
}

/** Takes a planned id that has no webhook yet, and leaves a pointer to a newer one. */
export async function movePlanned(
  table: Table,
  move: { space: string; id: string; movedTo: string; expiresAt: number },
): Promise<void> {
  const { space, id, movedTo, expiresAt } = move;
  const pointer: { movedTo: string; expiresAt: number; rev?: string } = { movedTo, expiresAt };
  await swap(table, pointer, (next) => ({ ...next, ...keys.webhook(space, id) }));
}

export function removeWebhook(table: Table, { space, id }: Webhook): Promise<undefined> {
  return table.discard(keys.webhook(space, id));
}

export interface Scan {
  space: string;
  range: IdRange;
  filter?: WebhookFilter;
  newestFirst?: boolean;
  /** About how many rows the caller will read. */
  expect: number;
  only?: (keyof Webhook)[];
}

/** A tenant's rows in order of creation, expired ones included. */
export function scanWebhooks(table: Table, scan: Scan): AsyncGenerator<Webhook> {
  const { space, range, filter, newestFirst } = scan;
  const partitions = webhookPartitions(space);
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
      if (item.status && item.sk !== range.to) yield fromItem(item, space);
    }
  }
  return mergeById(partitions.map(shard), newestFirst);
}
