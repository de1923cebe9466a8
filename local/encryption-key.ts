import { DynamoDBClient } from "@aws-sdk/client-dynamodb";
import { systemClock } from "../functions/async/system-clock.ts";
import { DynamoDb } from "../functions/aws/dynamodb.ts";
import { SUBSCRIPTION_STATUSES } from "../functions/model/subscription.ts";
import { hasKeyFor } from "../functions/secrets/keyring.ts";
import { listByStatus, readSubscription } from "../functions/store/subscriptions.ts";
import { Table } from "../functions/store/table.ts";
import type { DataFolder } from "./data-folder.ts";
import { LOCAL_AWS } from "./deployment.ts";
import { ensureTable } from "./table.ts";

const SAMPLE_SIZE = 25;

async function sampleSealed(endpoint: string, tableName: string): Promise<string[]> {
  const config = { ...LOCAL_AWS, endpoint };
  await ensureTable(new DynamoDBClient(config), tableName);
  const table = new Table(new DynamoDb(config), tableName, systemClock);
  const listed = await Promise.all(
    SUBSCRIPTION_STATUSES.map((status) => listByStatus(table, status, { size: SAMPLE_SIZE })),
  );
  const found = await Promise.all(
    listed.flat().map(({ tenantId, key }) => readSubscription(table, tenantId, key)),
  );
  return found.flatMap((subscription) => subscription?.sealed ?? []);
}

export class LostKey extends Error {}

/** With any key but the table's own, events would be accepted and none could be signed. */
export async function encryptionKeyFor(
  folder: DataFolder,
  endpoint: string,
  tableName: string,
): Promise<string> {
  const kept = folder.read("encryption-key");
  const sealed = await sampleSealed(endpoint, tableName);
  if (sealed.length === 0 || sealed.some((value) => hasKeyFor(kept ?? "", value))) {
    return folder.secret("encryption-key");
  }
  throw new LostKey(
    `${folder.pathOf("encryption-key")} ${kept ? "holds another table's key" : "is missing or empty"}, so the ` +
      "subscriptions' signing secrets cannot be read. Put the file back, or start afresh with an empty table.",
  );
}
