import { once } from "node:events";
import { connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { systemClock } from "../../functions/async/system-clock.ts";
import { deployLocally } from "../../local/deployment.ts";
import { startDynalite } from "../../local/dynalite.ts";
import { keepRunning } from "../../local/keep-running.ts";
import { ADMIN_TOKEN, createTenant } from "../support/api.ts";
import { eventually } from "../support/dev-server.ts";
import { startReceiver } from "../support/receiver.ts";
import { expectAllDelivered, FULL, PERSISTENT, startFlakyReceiver, startPublishers } from "./traffic.ts";

const CUT_MS = FULL ? 60_000 : 1000;
const SWEEP_EVERY_SECONDS = FULL ? 10 : 1;
/** Too long for SQS, so it needs Scheduler. */
const LONG_GAP_SECONDS = 1200;

/** A TCP link to a service. Cut, it swallows requests for the first half of the time and resets them for the second. */
async function startLink(urlOf) {
  const sockets = new Set();
  const link = { state: "up", refused: 0 };
  const server = createServer((near) => {
    const far = connect(Number(new URL(urlOf()).port), "127.0.0.1");
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from.setNoDelay());
      from.on("error", () => {}).on("close", () => sockets.delete(from) && to.destroy());
      from.on("data", (bytes) => {
        if (link.state === "up") return to.write(bytes);
        link.refused++;
        if (link.state === "resetting") from.destroy();
      });
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const dropAll = () => {
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(() => dropAll(server.close()));
  return Object.assign(link, {
    endpoint: `http://127.0.0.1:${server.address().port}`,
    /** Lasts beyond CUT_MS, if need be, until it has been `felt`. */
    async cut(felt) {
      link.state = "silent";
      await sleep(CUT_MS / 2);
      link.state = "resetting";
      dropAll();
      await sleep(CUT_MS / 2);
      await eventually(() => link.refused > 0 && felt());
      link.state = "up";
    },
  });
}

async function startBehindLinks(clock) {
  const table = await startDynalite();
  const links = {
    dynamodb: await startLink(() => table.url),
    sqs: await startLink(() => deployment.standInsUrl),
    scheduler: await startLink(() => deployment.standInsUrl),
  };
  const deployment = await deployLocally({
    clock,
    dynamodbEndpoint: table.url,
    adminToken: ADMIN_TOKEN,
    encryptionKey: "encryption-key-for-tests",
    settings: { publicOnly: false, maxPingGapSeconds: SWEEP_EVERY_SECONDS },
    writeLog() {},
    aws: (_from, service) => (links[service] ? { endpoint: links[service].endpoint } : {}),
  });
  // While SQS is cut off, nothing comes out of it either.
  const sources = deployment.sources.map((source) => ({
    poll: () => links.sqs.state === "up" && source.poll(),
  }));
  const stop = keepRunning({ ...deployment, sources }, SWEEP_EVERY_SECONDS);
  onTestFinished(async () => {
    stop();
    await deployment.close();
    await table.close();
  });
  return { links, url: deployment.url };
}

test("with DynamoDB, SQS and Scheduler cut off in turn, an event is refused or stored, and all resumes", async () => {
  const clock = { ...systemClock, skippedMs: 0, now: () => Date.now() + clock.skippedMs };
  const { links, url } = await startBehindLinks(clock);
  const tenant = await createTenant(url, "acme");
  const flaky = await startFlakyReceiver();
  // It refuses the event and not the pings, so that nothing is due before the retry.
  const late = await startReceiver(({ isPing }) => (isPing || clock.skippedMs > 0 ? 200 : 422));
  const quick = await tenant.subscribe(flaky, { ...PERSISTENT, event_types: ["paid"] });
  const slow = await tenant.subscribe(late, { retry_policy: [LONG_GAP_SECONDS], event_types: ["late"] });
  const traffic = startPublishers({ urlOf: () => url, count: 3, pauseMs: FULL ? 1000 : 400 });

  const answers = {};
  for (const [service, link] of Object.entries(links)) {
    const acknowledged = traffic.acknowledged.size;
    await eventually(() => traffic.acknowledged.size > acknowledged);
    const from = traffic.statuses.length;
    const felt = (status) => (service === "dynamodb" ? status === 503 : status < 300);
    const cut = link.cut(() => traffic.statuses.slice(from).some(felt));
    if (service === "scheduler") await tenant.publish({ event_id: "late", event_type: "late" });
    await cut;
    answers[service] = {};
    for (const status of traffic.statuses.slice(from))
      answers[service][status] = (answers[service][status] ?? 0) + 1;
  }
  traffic.goesOn = () => false;
  await traffic.done;
  expect(traffic.statuses.filter((status) => ![200, 201, 202, 503].includes(status))).toEqual([]);

  const delivered = { url, acknowledged: traffic.acknowledged };
  if (FULL) await expectAllDelivered({ ...delivered, subscription: quick, receiver: flaky });
  // The only time that is not waited out.
  clock.skippedMs = (LONG_GAP_SECONDS + 60) * 1000;
  const results = [
    await expectAllDelivered({ ...delivered, subscription: quick, receiver: flaky }),
    await expectAllDelivered({ url, acknowledged: new Set(["late"]), subscription: slow, receiver: late }),
  ];
  if (FULL) console.log({ answers, results });
}, 1_800_000);
