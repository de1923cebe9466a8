import { DAY_MS } from "../model/time.ts";
import { isOpen, type Webhook } from "../model/webhook.ts";
import { type Attributes, decodeItem } from "./items.ts";
import { type Key, timerFor } from "./keys.ts";
import { ARCHIVE_PARTITION, HEARTBEAT } from "./stream-filters.ts";
import type { Table } from "./table.ts";
import { fromItem } from "./webhook-items.ts";

// The table's stream, which exists only for the archive, and the items that say how far it has been read.

export interface StreamRecord {
  dynamodb: { SequenceNumber: string; Keys: Attributes; OldImage?: Attributes; NewImage?: Attributes };
}

/** The one write that made a webhook final. */
export interface Ending {
  /** Its place in its shard. These sort as text. */
  position: string;
  webhook: Webhook;
  finishedAt: number;
}

/** A sequence number has 21 to 40 digits. */
const POSITION_DIGITS = 40;

function webhookIn(image: Attributes | undefined): Webhook | undefined {
  // A pointer to a webhook that has moved has no status.
  if (!image?.status) return undefined;
  const item = decodeItem(image);
  const { kind, tenantId } = timerFor(item);
  return kind === "webhook" ? fromItem(item, tenantId) : undefined;
}

function finishedAtOf({ state }: Webhook): number | undefined {
  if (state.kind === "sent") return state.attempt.startedAt + state.attempt.durationMs;
  return state.kind === "failed" ? state.at : undefined;
}

/** In order. A final webhook is rewritten when it is reported, replayed, resolved or cancelled, but never reopened. */
export function endingsIn(records: StreamRecord[]): Ending[] {
  const endings = records.flatMap(({ dynamodb: { SequenceNumber, OldImage, NewImage } }) => {
    const [before, webhook] = [webhookIn(OldImage), webhookIn(NewImage)];
    const finishedAt = webhook && finishedAtOf(webhook);
    if (!webhook || finishedAt === undefined || (before && !isOpen(before))) return [];
    return { position: SequenceNumber.padStart(POSITION_DIGITS, "0"), webhook, finishedAt };
  });
  // Lambda promises no order for records that it hands over again.
  return endings.sort((a, b) => (a.position < b.position ? -1 : 1));
}

/** The stream keeps a record for a day, so nothing asks for a checkpoint after that. */
const KEEP_CHECKPOINT_MS = 7 * DAY_MS;

function checkpointKey(shardId: string): Key {
  return { pk: ARCHIVE_PARTITION, sk: `shard#${shardId}` };
}

/** The position through which a shard has been archived. At first, one that sorts before any other. */
export async function readCheckpoint(table: Table, shardId: string): Promise<string> {
  return ((await table.get(checkpointKey(shardId)))?.through as string | undefined) ?? "";
}

/** Only ever moves it forward, however late the write lands. */
export async function saveCheckpoint(
  table: Table,
  shardId: string,
  through: string,
  now: number,
): Promise<void> {
  await table.put(
    { ...checkpointKey(shardId), through, expiresAt: now + KEEP_CHECKPOINT_MS },
    { expression: "attribute_not_exists(pk) OR #through < :through", values: { ":through": through } },
  );
}

/** Puts a record in the stream, so that an archiver that nothing calls can be told from one with nothing to do. */
export async function writeHeartbeat(table: Table, now: number): Promise<void> {
  await table.put({ ...HEARTBEAT, at: now });
}
