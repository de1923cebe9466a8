import { type Job, Worker } from "bullmq";
import { GAPS_SECONDS, signedHeaders } from "../common.ts";
import { post } from "../kept-alive.ts";
import { connect, type Delivery, QUEUE, type Subscription } from "./redis.ts";

const redis = connect(Number(process.env.REDIS_PORT));

async function deliver({ id, data }: Job<Delivery>): Promise<number> {
  const stored = await redis.hget(`subscriptions:${data.tenantKey}`, data.subscriptionKey);
  if (!stored) return 0;
  const { url, secret }: Subscription = JSON.parse(stored);
  const at = Date.now();
  const status = await post(
    url,
    signedHeaders(Buffer.from(secret, "base64"), data.eventId, data.body),
    data.body,
  );
  console.log(JSON.stringify({ message: "attempt", webhook: id, status, ms: Date.now() - at }));
  if (status < 200 || status >= 300) throw new Error(`HTTP ${status}`);
  return status;
}

/** Starts working. */
export async function handler(): Promise<void> {
  await new Worker<Delivery>(QUEUE, deliver, {
    connection: redis,
    concurrency: 200,
    settings: { backoffStrategy: (attemptsMade) => (GAPS_SECONDS[attemptsMade - 1] ?? 0) * 1000 },
  }).waitUntilReady();
}
