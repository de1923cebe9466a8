import type { WebhookStatus } from "../model/webhook.ts";
import type { Key } from "./keys.ts";

// This file loads no SDK: the construct imports it too.

/** The only partition that the archiver may write to. */
export const ARCHIVE_PARTITION = "archive";
export const HEARTBEAT: Key = { pk: ARCHIVE_PARTITION, sk: "heartbeat" };

/** Lambda drops, free of charge, each record that matches none of these. */
export const STREAM_FILTERS = [
  { dynamodb: { NewImage: { status: { S: ["sent", "failed"] satisfies WebhookStatus[] } } } },
  { dynamodb: { Keys: { pk: { S: [HEARTBEAT.pk] }, sk: { S: [HEARTBEAT.sk] } } } },
];
