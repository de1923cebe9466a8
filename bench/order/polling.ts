import type { Reknock } from "../contenders/reknock.ts";
import type { Meter } from "../cost/meter.ts";
import { ended, seed } from "../history/seed.ts";
import { publishBacklog, type Shape, Witness } from "./keyed.ts";

const PATIENCE_MS = 120_000;

interface Polled {
  data: { webhook_key: string; headers: Record<string, string> }[];
}

interface Queue {
  key: string;
  poll(): Promise<Polled["data"]>;
  ack(webhookKeys: string[]): Promise<unknown>;
}

async function newQueue({ admin }: Reknock, tenantKey: string, ordered: boolean): Promise<Queue> {
  const post = <Answer>(path: string, body: object): Promise<Answer> =>
    admin("POST", `/v1/webhook-subscriptions${path}?tenant_key=${tenantKey}`, body);
  await admin("PUT", `/v1/tenants/${tenantKey}`);
  const { subscription_key: key } = await post<{ subscription_key: string }>("", { type: "poll", ordered });
  return {
    key,
    poll: async () => (await post<Polled>(`/${key}/poll`, { max: 100, lease_seconds: 600 })).data,
    ack: (webhook_keys) => post(`/${key}/ack`, { webhook_keys }),
  };
}

/** Half of the history is dead letters, which stay in the index that a poll reads. */
export async function emptyPollUnits(reknock: Reknock, meter: Meter, webhooks: number): Promise<number> {
  const tenantKey = `history-${webhooks}`;
  const { key, poll } = await newQueue(reknock, tenantKey, false);
  await seed(reknock, {
    tenantKey,
    subscriptionKeys: [key],
    webhooks,
    webhooksADay: webhooks,
    distinctEvents: 1,
    fate: (webhook, { at, age }) => ended(webhook, at, age % 2 === 0 ? [] : undefined),
  });
  await poll();
  const before = meter.read().readUnits;
  if ((await poll()).length > 0) throw new Error("A poll brought a webhook that had ended");
  return meter.read().readUnits - before;
}

/** Events a second, through consumers that each poll for 100 and acknowledge them. */
export async function consume(
  reknock: Reknock,
  shape: Shape,
  { consumers, ordered }: { consumers: number; ordered: boolean },
): Promise<number> {
  const tenantKey = `polled-${consumers}-${ordered}`;
  const { poll, ack } = await newQueue(reknock, tenantKey, ordered);
  await publishBacklog(reknock, tenantKey, shape);
  const witness = new Witness(shape, ordered);
  const start = performance.now();
  async function consumer(): Promise<void> {
    while (!witness.hasAll && performance.now() - start < PATIENCE_MS) {
      const webhooks = await poll();
      for (const { headers } of webhooks) witness.see(headers)();
      if (webhooks.length > 0) await ack(webhooks.map(({ webhook_key }) => webhook_key));
    }
  }
  await Promise.all(Array.from({ length: consumers }, consumer));
  witness.verify();
  return (witness.count * 1000) / (performance.now() - start);
}
