import { once } from "node:events";
import { Agent, type IncomingMessage, request } from "node:http";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { DynamoDBClient } from "@aws-sdk/client-dynamodb";
import type { SQSBatchResponse } from "aws-lambda";
import { MINUTE_MS, NEVER } from "../../functions/model/time.ts";
import { LOCAL_AWS } from "../../local/deployment.ts";
import { EventSource } from "../../local/event-source.ts";
import { StandIns, type WireRequest, type WireResponse, wireRequest } from "../../local/stand-ins/index.ts";
import type { Queue } from "../../local/stand-ins/queue.ts";
import { ensureTable } from "../../local/table.ts";
import { listenSecurely } from "./certificates.ts";
import { SkippingClock } from "./clock.ts";
import type { Hosted } from "./hosted.ts";

export const TABLE = "bench";
export const KEY_SECRET = { id: "encryption-key", value: "bench-encryption-key" };
const POLL_MS = 5;

export type Service = (request: WireRequest) => Promise<WireResponse>;

/** The stand-ins for one contender, behind one port that can delay and meter every call. */
export interface Cloud {
  /** What the SDK needs to find it, as Lambda would set it. */
  env: Record<string, string>;
  clock: SkippingClock;
  standIns: StandIns;
  tableUrl: string;
  delayMs: number;
  /** Replace it to watch the calls. */
  service: Service;
  /** Lambda's event source. Receiving from the queue is delayed like any other call. */
  consume(queue: Queue, target: Hosted, concurrency: number): void;
  /** Lets time pass: as it really does while any function runs, and by skipping to the next timer when none does. */
  advanceUntil(done: () => boolean): Promise<void>;
  advanceTo(at: number): Promise<void>;
  /** The same, and then waits until no function runs. */
  advance(ms: number): Promise<void>;
  /** The same, and after a minute or more AWS has closed the idle sockets. */
  idle(ms: number): Promise<void>;
  /** Straight to the table: neither delayed nor watched. */
  callTable<Output>(operation: string, input: object): Promise<Output>;
  close(): Promise<void>;
}

function textOf(message: IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  return new Promise((done) =>
    message.on("data", (chunk) => chunks.push(chunk)).on("end", () => done(Buffer.concat(chunks).toString())),
  );
}

function tableService(url: string, agent: Agent): Service {
  // dynalite wants a signature's form, and does not check it.
  const unsigned = {
    "content-type": "application/x-amz-json-1.0",
    "x-amz-date": "20200101T000000Z",
    authorization: "AWS4-HMAC-SHA256 Credential=a, SignedHeaders=b, Signature=c",
  };
  return ({ target, body }) =>
    new Promise((done, fail) => {
      const headers = { ...unsigned, "x-amz-target": target };
      request(url, { method: "POST", agent, headers }, async (response) => {
        const headers = response.headers as Record<string, string>;
        done({ status: response.statusCode ?? 500, headers, body: await textOf(response) });
      })
        .on("error", fail)
        .end(body);
    });
}

/** With `stream`, the table keeps one for the archive. */
export async function startCloud({ stream = false } = {}): Promise<Cloud> {
  const thread = new Worker(resolve("dist/cli/dynalite-thread.js"), { execArgv: [], workerData: { stream } });
  const [tableUrl] = await once(thread, "message");
  const dynamodb = new DynamoDBClient({ ...LOCAL_AWS, endpoint: tableUrl });
  await ensureTable(dynamodb, TABLE);
  dynamodb.destroy();
  const agent = new Agent({ keepAlive: true });
  const table = tableService(tableUrl, agent);
  const clock = new SkippingClock();
  const standIns = new StandIns(clock);
  standIns.secrets.put(KEY_SECRET.id, KEY_SECRET.value);

  const sources: EventSource[] = [];
  const poll = (): void => {
    standIns.scheduler.fireDue();
    for (const source of sources) source.poll();
  };
  const delay = (): Promise<void> | undefined => (cloud.delayMs > 0 ? sleep(cloud.delayMs) : undefined);
  const front = await listenSecurely(async (incoming, response) => {
    const [body] = await Promise.all([textOf(incoming), delay()]);
    await cloud.service(wireRequest(incoming, body)).then(
      (answer) => {
        const { "content-length": _, ...headers } = answer.headers;
        response.writeHead(answer.status, { ...headers, "content-length": Buffer.byteLength(answer.body) });
        response.end(answer.body);
      },
      () => response.destroy(),
    );
    poll();
  });
  const polling = setInterval(poll, POLL_MS);
  const isBusy = (): boolean => clock.invocations > 0 || sources.some((source) => source.busy);

  async function pass(done: () => boolean, latest: number): Promise<void> {
    for (poll(); !done(); poll()) {
      const nextAt = Math.min(latest, standIns.scheduler.nextAt, ...sources.map(({ queue }) => queue.nextAt));
      if (isBusy()) await sleep(POLL_MS);
      else if (nextAt === NEVER) throw new Error("Work is left, and no timer is armed for it");
      else clock.skipTo(nextAt);
    }
  }

  const cloud: Cloud = {
    env: {
      AWS_ENDPOINT_URL: front.url,
      AWS_REGION: LOCAL_AWS.region,
      AWS_ACCESS_KEY_ID: LOCAL_AWS.credentials.accessKeyId,
      AWS_SECRET_ACCESS_KEY: LOCAL_AWS.credentials.secretAccessKey,
      // About as long as a role's.
      AWS_SESSION_TOKEN: "local".repeat(180),
      AWS_EC2_METADATA_DISABLED: "true",
      AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: "true",
    },
    clock,
    standIns,
    tableUrl,
    delayMs: 0,
    service: async (call) => (call.target?.startsWith("DynamoDB") ? table(call) : standIns.answer(call)),
    consume(queue, target, concurrency) {
      const invoke = async (event: object): Promise<SQSBatchResponse> => {
        await delay();
        return (await target.invoke<SQSBatchResponse>(event)).result;
      };
      sources.push(new EventSource(queue, invoke, concurrency));
    },
    advanceUntil: (done) => pass(done, NEVER),
    advanceTo: (at) => pass(() => clock.now() >= at, at),
    async advance(ms) {
      await cloud.advanceTo(clock.now() + ms);
      await cloud.advanceUntil(() => !isBusy());
    },
    async idle(ms) {
      await cloud.advance(ms);
      if (ms >= MINUTE_MS) front.closeIdle();
      await sleep(POLL_MS);
    },
    async callTable(operation, input) {
      const { status, body } = await table({
        path: "/",
        target: `DynamoDB_20120810.${operation}`,
        body: JSON.stringify(input),
      });
      if (status !== 200) throw new Error(`${operation} failed: ${body}`);
      return JSON.parse(body);
    },
    async close() {
      clearInterval(polling);
      sources.length = 0;
      await front.close();
      agent.destroy();
      await thread.terminate();
    },
  };
  return cloud;
}
