import { resolve } from "node:path";
import { concurrencyCaps } from "../../functions/config/concurrency.ts";
import type { Environment, SettingsInput } from "../../functions/config/config.ts";
import { TIMEOUT_SECONDS } from "../../functions/config/timeouts.ts";
import { SECOND_MS } from "../../functions/model/time.ts";
import { MARKER_DUE_AFTER_MS } from "../../functions/store/markers.ts";
import { type FunctionName, localEnvironment } from "../../local/deployment.ts";
import { type Cloud, startCloud, TABLE } from "../harness/cloud.ts";
import { cpuMsOf, Hosted } from "../harness/hosted.ts";
import { times, until } from "../harness/measure.ts";
import { callApi, type Serverless } from "./contender.ts";

export const ADMIN_TOKEN = "bench-admin-token";

/** The deployed default. */
const CONCURRENCY = concurrencyCaps();

export interface Reknock extends Serverless {
  env: Environment;
  start(name: FunctionName): Hosted;
  runWorker(): void;
  finishUp(): Promise<void>;
  admin<Answer>(method: string, path: string, body?: object): Promise<Answer>;
  /** Returns the subscription's key. */
  subscribe(tenantKey: string, url: string | undefined, fields?: object): Promise<string>;
}

/** The built bundles. Nothing reads the queues until `runWorker` is called. */
export async function startReknock(
  given?: Cloud,
  flags: string[] = [],
  settings: SettingsInput = {},
): Promise<Reknock> {
  const cloud = given ?? (await startCloud());
  const env = localEnvironment(cloud.standIns, TABLE, { publicOnly: false, ...settings });
  cloud.standIns.secrets.put(env.REKNOCK_ADMIN_TOKEN_SECRET, ADMIN_TOKEN);
  const started: Hosted[] = [];
  const start = (name: FunctionName): Hosted => {
    const bundle = resolve(`dist/functions/${name}/index.mjs`);
    const hosted = new Hosted(
      bundle,
      { ...cloud.env, ...env },
      { timeoutMs: TIMEOUT_SECONDS[name] * SECOND_MS, flags, clock: cloud.clock },
    );
    started.push(hosted);
    return hosted;
  };
  const api = start("api");
  const worker = start("worker");

  async function admin<Answer>(method: string, path: string, body?: object): Promise<Answer> {
    const { result } = await callApi(api, ADMIN_TOKEN, { method, path, body: JSON.stringify(body) });
    return JSON.parse(result.body ?? "null");
  }

  async function subscribe(tenantKey: string, url: string | undefined, fields = {}): Promise<string> {
    await admin("PUT", `/v1/tenants/${tenantKey}`);
    const path = `/v1/webhook-subscriptions?tenant_key=${tenantKey}`;
    return (await admin<{ subscription_key: string }>("POST", path, { url, verify: false, ...fields }))
      .subscription_key;
  }

  const { token } = await admin<{ token: string }>("POST", "/v1/publish-tokens");
  return {
    name: "Reknock",
    cloud,
    env,
    api,
    worker,
    start,
    startApi: () => start("api"),
    runWorker() {
      cloud.consume(cloud.standIns.queues.timers, worker, CONCURRENCY.timers);
      cloud.consume(cloud.standIns.queues.bulk, worker, CONCURRENCY.bulk);
    },
    admin,
    subscribe,
    async addTenant(tenantKey, urls) {
      await times(urls.length, (index) => subscribe(tenantKey, urls[index] as string));
    },
    publish: (request, target = api) => callApi(target, token, request),
    setDelay(delayMs) {
      cloud.delayMs = delayMs;
    },
    settled: () => until("the worker", () => worker.running === 0),
    idle: cloud.idle,
    finishUp: () => cloud.advance(MARKER_DUE_AFTER_MS + 2 * SECOND_MS),
    cpuMs: () => cpuMsOf([api, worker]),
    async close() {
      await Promise.all([...started.map((hosted) => hosted.close()), cloud.close()]);
    },
  };
}
