import { hash, randomBytes, randomUUID } from "node:crypto";
import { marshall } from "@aws-sdk/util-dynamodb";
import { built } from "../harness/bundles.ts";
import { type Cloud, KEY_SECRET, startCloud, TABLE } from "../harness/cloud.ts";
import { cpuMsOf, Hosted } from "../harness/hosted.ts";
import { until } from "../harness/measure.ts";
import { encrypt } from "../peers/plain/secrets.ts";
import { callApi, type Serverless } from "./contender.ts";

const TOKEN = "bench-publish-token";

const VARIANTS = {
  inline: { name: "Plain serverless", bundle: "plain-api.cjs" },
  queued: { name: "Plain serverless, queue first", bundle: "plain-api.cjs" },
  tuned: { name: "Tuned serverless", bundle: "tuned-api.mjs" },
};

export async function startPlain(
  variant: keyof typeof VARIANTS = "inline",
  given?: Cloud,
): Promise<Serverless> {
  const cloud = given ?? (await startCloud());
  const { name, bundle } = VARIANTS[variant];
  const queue = cloud.standIns.queues.timers;
  const env = {
    ...cloud.env,
    TABLE,
    QUEUE_URL: queue.url,
    KEY_SECRET: KEY_SECRET.id,
    QUEUE_FIRST: String(variant === "queued"),
  };
  const put = (item: object): Promise<unknown> =>
    cloud.callTable("PutItem", { TableName: TABLE, Item: marshall(item) });
  await put({ pk: `TOKEN#${hash("sha256", TOKEN)}`, sk: "TOKEN" });

  const startApi = (): Hosted => new Hosted(built(bundle), env);
  const api = startApi();
  const worker = new Hosted(built("plain-worker.cjs"), env);
  if (variant === "queued") cloud.consume(queue, worker, 50);
  return {
    name,
    cloud,
    api,
    worker,
    startApi,
    async addTenant(tenantKey, urls) {
      const pk = `TENANT#${tenantKey}`;
      await put({ pk, sk: "TENANT" });
      for (const url of urls) {
        const secret = encrypt(KEY_SECRET.value, randomBytes(32));
        await put({ pk, sk: `SUBSCRIPTION#${randomUUID()}`, url, secret, eventTypes: ["*"] });
      }
    },
    publish: (request, target = api) => callApi(target, TOKEN, request),
    setDelay(delayMs) {
      cloud.delayMs = delayMs;
    },
    settled: () => until("the worker", () => worker.running === 0),
    idle: cloud.idle,
    cpuMs: () => cpuMsOf([api, worker]),
    async close() {
      await Promise.all([api.close(), worker.close(), cloud.close()]);
    },
  };
}
