import { randomUUID } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { deployLocally } from "../../local/deployment.ts";
import { startDynalite } from "../../local/dynalite.ts";
import { splitProxyUrl } from "../../local/settings.ts";
import { ADMIN_TOKEN, apiAt, createTenant } from "./api.ts";
import { watchAwsCalls } from "./aws-calls.ts";
import { manualClock } from "./clock.ts";
import { startReceiver } from "./receiver.ts";

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Names that never leave this machine. */
async function loopbackResolver(host) {
  if (host === "localhost" || host.endsWith(".loopback.test")) return [{ address: "127.0.0.1", family: 4 }];
  throw Object.assign(new Error("not found"), { code: "ENOTFOUND" });
}

/** Time must not move while a worker is waiting for AWS or for an endpoint. */
async function trackWork({ aws, sender, config }, clock) {
  if (config.awsDestinations) {
    await import("../../functions/destinations/sqs/send.ts");
    await import("../../functions/destinations/eventbridge/send.ts");
    const { configFor } = aws;
    // These clients are made on demand, so their requests are tracked instead.
    aws.configFor = (...wanted) => {
      const { requestHandler, ...rest } = configFor(...wanted);
      const whole = async (...request) => {
        const { response } = await requestHandler.handle(...request);
        return { response: Object.assign(response, { body: await buffer(response.body) }) };
      };
      return { ...rest, requestHandler: { handle: (...request) => clock.track(whole(...request)) } };
    };
  }
  const lazy = await Promise.all([aws.sqs(), aws.scheduler()]);
  for (const client of [aws.dynamodb, aws.secrets, sender, ...lazy.map(({ client }) => client)]) {
    const send = client.send.bind(client);
    client.send = (...request) => clock.track(send(...request));
  }
}

/**
 * The deployed handlers behind a real HTTP port, on a clock that moves only in `advance`. With
 * TEST_DYNAMODB_ENDPOINT set, the table is made there instead of in dynalite. `egressProxy` is as the flag takes it.
 */
export async function startReknock({
  settings = {},
  resolver = loopbackResolver,
  sharing = undefined,
  egressProxy = undefined,
  archive = undefined,
  awsDestinations = false,
  withOptions = false,
} = {}) {
  const external = archive ? undefined : process.env.TEST_DYNAMODB_ENDPOINT;
  const embedded =
    sharing || external ? undefined : await startDynalite(undefined, { stream: Boolean(archive) });
  const storage = sharing?.storage ?? {
    dynamodbEndpoint: external ?? embedded.url,
    tableName: `test-${randomUUID()}`,
  };
  // Near the real time, because the official verifier checks a signature's timestamp against it.
  const clock = sharing?.clock ?? manualClock(Math.floor(Date.now() / SECOND) * SECOND);
  const logs = [];
  const aws = watchAwsCalls({
    withOptions: Boolean(withOptions || awsDestinations || egressProxy || archive),
  });
  const deployment = await deployLocally({
    ...storage,
    clock,
    resolver,
    archive,
    awsDestinations,
    egressProxy: egressProxy && splitProxyUrl(egressProxy),
    adminToken: ADMIN_TOKEN,
    encryptionKey: "encryption-key-for-tests",
    settings: { publicOnly: false, ...settings },
    writeLog: (line) => logs.push(JSON.parse(line)),
    aws: aws.clientConfig,
  });
  onTestFinished(async () => {
    await deployment.close();
    await aws.close();
    await embedded?.close();
  });
  const { standIns, sources, functions, url } = deployment;

  await trackWork(deployment.runtimes.worker, clock);

  /** Moves the clock, stopping for each timer, schedule and sleeping runner that falls due on the way. */
  async function advance(ms = 0) {
    const until = clock.at + ms;
    for (;;) {
      const nextAt = Math.min(
        clock.nextWakeAt,
        standIns.scheduler.nextAt,
        ...sources.map(({ queue }) => queue.nextAt),
      );
      if (nextAt > until) break;
      clock.at = Math.max(clock.at, nextAt);
      clock.wakeSleepers();
      standIns.scheduler.fireDue();
      for (const source of sources) source.poll();
      do await clock.settle();
      while (!clock.isAnyoneAsleep && sources.some((source) => source.busy));
    }
    clock.at = Math.max(clock.at, until);
  }

  return {
    ...deployment,
    storage,
    clock,
    logs,
    aws,
    admin: apiAt(url),
    advance,
    async sweep(request = {}) {
      const result = await functions.sweeper(request);
      await advance();
      return result;
    },
    dropTimers() {
      standIns.queues.timers.purge();
      standIns.queues.bulk.purge();
      standIns.scheduler.purge();
    },
    tenant: (key = "acme") => createTenant(url, key),
    receiver: (answer = undefined) => startReceiver(answer, clock),
  };
}

/** The usual scene: one tenant with one ACTIVE subscription to one receiver. */
export async function startScene({ answer = undefined, subscription: fields = {}, ...options } = {}) {
  const reknock = await startReknock(options);
  const tenant = await reknock.tenant();
  const receiver = await reknock.receiver(answer);
  const subscription = await tenant.subscribe(receiver, fields);
  const publishOne = async (event = {}, request = undefined) =>
    (await tenant.publish(event, request)).webhooks[0];
  return { reknock, tenant, receiver, subscription, publishOne };
}
