import { GetSecretValueCommand, SecretsManagerClient } from "@aws-sdk/client-secrets-manager";
import { SendMessageCommand, SQSClient } from "@aws-sdk/client-sqs";
import { GAPS_SECONDS, signedHeaders } from "../common.ts";
import { post } from "./clients.ts";
import { decrypt } from "./secrets.ts";
import {
  create,
  type Key,
  keyOf,
  record,
  type StoredEvent,
  type Subscription,
  type Webhook,
} from "./store.ts";

const sqs = new SQSClient({ useQueueUrlAsEndpoint: false });
const secrets = new SecretsManagerClient({});
let encryptionKey: Promise<string> | undefined;

export async function enqueue(webhook: Key, DelaySeconds = 0): Promise<void> {
  const MessageBody = JSON.stringify(keyOf(webhook));
  await sqs.send(new SendMessageCommand({ QueueUrl: process.env.QUEUE_URL, MessageBody, DelaySeconds }));
}

async function send(event: StoredEvent, { url, secret }: Subscription): Promise<number> {
  encryptionKey ??= secrets
    .send(new GetSecretValueCommand({ SecretId: process.env.KEY_SECRET }))
    .then(({ SecretString = "" }) => SecretString);
  const headers = signedHeaders(decrypt(await encryptionKey, secret), event.id, event.body);
  return post(url, headers, event.body).catch(() => 0);
}

/** Sends a claimed webhook and records the outcome. Returns its new status. */
export async function deliver(webhook: Webhook, event: StoredEvent, to: Subscription): Promise<string> {
  const at = Date.now();
  const attempt = { at, status: await send(event, to), ms: Date.now() - at };
  console.log(JSON.stringify({ message: "attempt", webhook: webhook.sk, ...attempt }));
  if (attempt.status >= 200 && attempt.status < 300) {
    await record(webhook, "sent", attempt);
    return "sent";
  }
  const gap = GAPS_SECONDS[webhook.attempts];
  await create({ pk: `ATTEMPT#${webhook.sk}`, sk: String(at), ...attempt });
  await record(webhook, gap ? "retrying" : "failed", attempt, gap && Date.now() + gap * 1000);
  // A longer gap is left to a sweep, which no measure here runs.
  if (gap && gap <= 900) await enqueue(webhook, gap);
  return gap ? "retrying" : "failed";
}
