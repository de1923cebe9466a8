import { hash, randomInt, randomUUID } from "node:crypto";
import { RETENTION_SECONDS } from "../common.ts";
import { db } from "./clients.ts";

const TableName = process.env.TABLE;
const LEASE_MS = 30_000;

export interface Key {
  pk: string;
  sk: string;
}

export interface Subscription extends Key {
  url: string;
  secret: string;
  eventTypes: string[];
}

export interface StoredEvent extends Key {
  id: string;
  body: string;
  webhooks: { key: Key; subscription: Key }[];
}

export interface Webhook extends Key {
  event: Key;
  subscription: Key;
  attempts: number;
  lease: string;
}

export function keyOf({ pk, sk }: Key): Key {
  return { pk, sk };
}

function lostRace(error: Error): undefined {
  if (error.name !== "ConditionalCheckFailedException") throw error;
  return undefined;
}

export async function get<T>(Key: Key): Promise<T | undefined> {
  return (await db.get({ TableName, Key, ConsistentRead: true })) as T | undefined;
}

export async function isToken(token: string): Promise<boolean> {
  return (await get({ pk: `TOKEN#${hash("sha256", token)}`, sk: "TOKEN" })) !== undefined;
}

/** One query finds the tenant and its subscriptions. Undefined if there is no such tenant. */
export async function subscriptionsOf(tenantKey: string): Promise<Subscription[] | undefined> {
  const items = await db.query({
    TableName,
    ConsistentRead: true,
    KeyConditionExpression: "pk = :pk",
    ExpressionAttributeValues: { ":pk": `TENANT#${tenantKey}` },
  });
  return items.length === 0
    ? undefined
    : (items.filter(({ sk }) => sk !== "TENANT") as unknown as Subscription[]);
}

export async function create<T extends Key>(item: T): Promise<boolean> {
  const Item = { ...item, ttl: Math.floor(Date.now() / 1000) + RETENTION_SECONDS };
  const input = { TableName, Item, ConditionExpression: "attribute_not_exists(pk)" };
  return (await db.put(input).catch(lostRace)) !== undefined;
}

/** It goes into the due index, where a sweep would find it. */
export function createWebhook(key: Key, event: Key, subscription: Key): Promise<boolean> {
  const due = { due_pk: String(randomInt(16)), dueAt: Date.now() };
  return create({ ...key, event, subscription, status: "queued", attempts: 0, ...due });
}

export async function claim(Key: Key): Promise<Webhook | undefined> {
  const now = Date.now();
  const claiming = db.update({
    TableName,
    Key,
    UpdateExpression: "SET lease = :lease, leaseUntil = :until",
    ConditionExpression: "dueAt <= :now AND (attribute_not_exists(leaseUntil) OR leaseUntil < :now)",
    ExpressionAttributeValues: { ":lease": randomUUID(), ":until": now + LEASE_MS, ":now": now },
    ReturnValues: "ALL_NEW",
  });
  return (await claiming.catch(lostRace)) as Webhook | undefined;
}

export async function record(webhook: Webhook, status: string, last: object, dueAt?: number): Promise<void> {
  const set = "SET #status = :status, attempts = attempts + :one, lastAttempt = :last";
  const recording = db.update({
    TableName,
    Key: keyOf(webhook),
    UpdateExpression: dueAt
      ? `${set}, dueAt = :due REMOVE lease, leaseUntil`
      : `${set} REMOVE lease, leaseUntil, due_pk, dueAt`,
    ConditionExpression: "lease = :lease",
    ExpressionAttributeNames: { "#status": "status" },
    ExpressionAttributeValues: {
      ":status": status,
      ":one": 1,
      ":last": last,
      ":lease": webhook.lease,
      ...(dueAt && { ":due": dueAt }),
    },
  });
  await recording.catch(lostRace);
}
