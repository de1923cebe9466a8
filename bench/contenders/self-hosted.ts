import { spawn, spawnSync } from "node:child_process";
import { hash, randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { Agent, createServer, request } from "node:http";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { listen } from "../../local/listen.ts";
import { built } from "../harness/bundles.ts";
import { cpuMsOf, Hosted } from "../harness/hosted.ts";
import { sum, until } from "../harness/measure.ts";
import { connect, QUEUE, type Subscription } from "../peers/self-hosted/redis.ts";
import type { Contender } from "./contender.ts";

const TOKEN = "bench-publish-token";

export const SELF_HOSTED = "BullMQ on Redis";
export const hasRedis = spawnSync("redis-server", ["--version"]).status === 0;

async function startRedis(): Promise<{ port: number; close(): Promise<void> }> {
  const probe = await listen(createServer());
  const { port } = new URL(probe.url);
  await probe.close();
  // Beside the bundles, because the system's temporary folder may be in memory, where fsync is free.
  const dir = mkdtempSync(built("redis-"));
  const settings = { bind: "127.0.0.1", port, dir, appendonly: "yes", appendfsync: "always", save: "" };
  const server = spawn(
    "redis-server",
    Object.entries(settings).flatMap(([name, value]) => [`--${name}`, value]),
  );
  const stop = (): void => void server.kill();
  process.on("exit", stop);
  for await (const line of createInterface(server.stdout)) if (line.includes("Ready to accept")) break;
  server.stdout.resume();
  return {
    port: Number(port),
    async close() {
      process.off("exit", stop);
      stop();
      await once(server, "exit");
      rmSync(dir, { recursive: true });
    },
  };
}

/** It makes no AWS calls, so no delay applies to it. */
export async function startSelfHosted(): Promise<Contender> {
  const server = await startRedis();
  const redis = connect(server.port);
  await redis.sadd("tokens", hash("sha256", TOKEN));
  const env = { REDIS_PORT: String(server.port) };
  const front = new Hosted(built("self-hosted-front.cjs"), env);
  const worker = new Hosted(built("self-hosted-worker.cjs"), env);
  const [{ result: url }] = await Promise.all([front.invoke<string>(), worker.invoke()]);
  const agent = new Agent({ keepAlive: true });
  const headers = { authorization: `Bearer ${TOKEN}`, "content-type": "application/json" };
  return {
    name: SELF_HOSTED,
    async addTenant(tenantKey, urls) {
      for (const url of urls) {
        const subscription: Subscription = {
          url,
          secret: randomBytes(32).toString("base64"),
          eventTypes: ["*"],
        };
        await redis.hset(`subscriptions:${tenantKey}`, randomUUID(), JSON.stringify(subscription));
      }
    },
    async publish({ path, body }) {
      const [response] = await once(
        request(url + path, { method: "POST", agent, headers }).end(body),
        "response",
      );
      await once(response.resume(), "end");
      if (response.statusCode !== 202) throw new Error(`The front answered ${response.statusCode}`);
    },
    setDelay() {},
    settled: () => until("the worker", async () => (await redis.llen(`bull:${QUEUE}:active`)) === 0),
    // Long enough to see that the endpoint has closed its sockets.
    idle: () => sleep(5),
    async cpuMs() {
      const seconds = [...(await redis.info("cpu")).matchAll(/used_cpu_(?:sys|user):([\d.]+)/g)];
      return (await cpuMsOf([front, worker])) + 1000 * sum(seconds.map(([, value]) => Number(value)));
    },
    async close() {
      agent.destroy();
      redis.disconnect();
      await Promise.all([front.close(), worker.close()]);
      await server.close();
    },
  };
}
