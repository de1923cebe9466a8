import type { DynamoDb, Input } from "../../functions/aws/dynamodb.ts";
import type { StoredEvent } from "../../functions/model/event.ts";
import { newWebhookId } from "../../functions/model/ids.ts";
import type { Outcome } from "../../functions/model/outcome.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../functions/model/time.ts";
import { markReported, settle, type Webhook } from "../../functions/model/webhook.ts";
import { listEvent } from "../../functions/store/event-lists.ts";
import { createEvent } from "../../functions/store/events.ts";
import { keys } from "../../functions/store/keys.ts";
import { Table } from "../../functions/store/table.ts";
import { saveWebhook } from "../../functions/store/webhooks.ts";
import type { Reknock } from "../contenders/reknock.ts";
import { TABLE } from "../harness/cloud.ts";
import { eventId, eventJson } from "../harness/events.ts";

export const TENANT = "acme";
export const TYPES = { common: "payment.settled", rare: "payment.disputed" };

const RETENTION_MS = 30 * DAY_MS;
const DATA = Buffer.from(JSON.stringify(JSON.parse(eventJson(TENANT, 0)).event_data));

export interface Plan {
  tenantKey: string;
  subscriptionKeys: string[];
  webhooks: number;
  webhooksADay: number;
  /** Webhooks share this many events, as replays do, which halves the items to load. */
  distinctEvents?: number;
  /** One event in this many has its own id as a reference. */
  referenceEvery?: number;
  /** What has become of a new webhook. `age` counts events back from the newest. */
  fate(webhook: Webhook, place: { at: number; subscription: number; age: number }): Webhook;
}

/** After one attempt: sent without a `retryPolicy`, and otherwise failed under it. */
export function ended(webhook: Webhook, at: number, retryPolicy: number[] | undefined): Webhook {
  const failure = retryPolicy && ({ code: "http_status", message: "HTTP 503" } as const);
  const outcome: Outcome = { startedAt: at, endedAt: at + 100, status: failure ? 503 : 200, failure };
  return markReported(
    settle(webhook, {
      outcome,
      trigger: "publish",
      retryPolicy: retryPolicy ?? [],
    }),
  );
}

/**
 * Gives the tenant a history that ends an hour ago. The model and the store make the items, and they are
 * loaded in bulk: publishing them would take minutes.
 */
export async function seed(
  reknock: Reknock,
  {
    tenantKey,
    subscriptionKeys,
    webhooks,
    webhooksADay,
    distinctEvents = webhooks,
    referenceEvery,
    fate,
  }: Plan,
): Promise<void> {
  const { pk, sk } = keys.tenant(tenantKey);
  const lookup = { TableName: TABLE, Key: { pk: { S: pk }, sk: { S: sk } } };
  const { Item } = await reknock.cloud.callTable<{ Item: { space: { S: string } } }>("GetItem", lookup);
  const tenantId = Item.space.S;

  const puts: object[] = [];
  const send = async ({ input }: { input: Input<"PutItem"> }): Promise<number> =>
    puts.push({ PutRequest: { Item: input.Item } });
  const table = new Table({ send } as unknown as DynamoDb, TABLE, reknock.cloud.clock);
  const load = (): Promise<unknown> =>
    reknock.cloud.callTable("BatchWriteItem", { RequestItems: { [TABLE]: puts.splice(0) } });

  const events = webhooks / subscriptionKeys.length;
  const newestAt = Math.floor((reknock.cloud.clock.now() - HOUR_MS) / MINUTE_MS) * MINUTE_MS;
  let loading: Promise<unknown> | undefined;
  for (let age = events - 1; age >= 0; age--) {
    const at = newestAt - (age * subscriptionKeys.length * DAY_MS) / webhooksADay;
    const until = at + RETENTION_MS;
    const id = eventId(tenantKey, age % distinctEvents);
    const event: StoredEvent = {
      tenantId,
      id,
      ...(referenceEvery && age % referenceEvery === 0 && { references: [id], listId: newWebhookId(at) }),
      type: age % 1000 === 500 ? TYPES.rare : age % 10 === 3 ? "payment.created" : TYPES.common,
      data: DATA,
      occurredAt: at - (at % 1000),
      plan: subscriptionKeys.map((key) => [key, newWebhookId(at)]),
      expiresAt: until,
    };
    if (age < distinctEvents) await createEvent(table, event, at);
    await listEvent(table, event, tenantKey, until);
    for (const [index, [subscriptionKey, id]] of event.plan.entries()) {
      const names = {
        tenantId,
        id,
        tenantKey,
        subscriptionKey,
        eventId: event.id,
        eventType: event.type,
      };
      const draft: Webhook = {
        ...names,
        state: { kind: "new" },
        failures: 0,
        keepUntil: until,
        bodyUntil: until,
      };
      await saveWebhook(table, fate(draft, { at, subscription: index, age }), at);
    }
    // A batch takes 25.
    if (puts.length + 2 + subscriptionKeys.length <= 25 && age > 0) continue;
    await loading;
    loading = load();
  }
  await loading;
}
