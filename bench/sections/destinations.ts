import { LOCAL_SENDER_ROLE_ARN } from "../../local/stand-ins/sts.ts";
import { type Reknock, startReknock } from "../contenders/reknock.ts";
import { eventJson, GITHUB_PAYLOADS, type Payload, requestFor } from "../harness/events.ts";
import { inTurns, median, times, using } from "../harness/measure.ts";
import type { Receiver } from "../harness/receiver.ts";
import { micros, ms, number, type Report, ratio } from "../report.ts";

const ROUNDS = 3;
const BATCH = 100;
/** For each destination in each round. */
const WORKLOADS: { name: string; payload: Payload; requests: number; batches: number }[] = [
  { name: "300 bytes", payload: "small", requests: 60, batches: 3 },
  { name: "GitHub", payload: "github", requests: 40, batches: 1 },
];

const ACCOUNT = "123456789012";
const TARGETS = {
  SQS: { type: "sqs", target_arn: `arn:aws:sqs:eu-west-1:${ACCOUNT}:webhooks` },
  EventBridge: { type: "eventbridge", target_arn: `arn:aws:events:eu-west-1:${ACCOUNT}:event-bus/webhooks` },
};
const NAMES = ["HTTP", ...Object.keys(TARGETS)];

async function measure(reknock: Reknock, receiver: Receiver): Promise<string[][]> {
  await reknock.subscribe("http", receiver.endpoint("healthy", "healthy"));
  for (const target of Object.values(TARGETS)) {
    const role_arn = `arn:aws:iam::${ACCOUNT}:role/${target.type}`;
    await reknock.subscribe(target.type, undefined, { ...target, role_arn });
  }
  const { cloud } = reknock;
  const { service } = cloud;
  let [calls, published] = [0, 0];
  cloud.service = (request) => {
    calls++;
    return service(request);
  };

  /** One request, all of whose events must arrive. Gives its time, with the bundle's loading if this was a cold start. */
  async function deliver(name: string, payload: Payload, count = 1, api = reknock.api): Promise<number> {
    const { arrivals } = cloud.standIns.customers;
    arrivals.length = 0;
    const expected = receiver.arrivals + count;
    const events = Array.from({ length: count }, () => eventJson(name.toLowerCase(), published++, payload));
    const { loadMs, durationMs } = await reknock.publish(requestFor(events), api);
    if (receiver.arrivals + arrivals.length !== expected) throw new Error(`${name}: not every event arrived`);
    return loadMs + durationMs;
  }

  const rows: string[][] = [];
  async function row(
    title: string,
    show: (value: number) => string,
    rounds: number,
    sample: (name: string) => Promise<number>,
  ): Promise<void> {
    const [http = 0, ...others] = NAMES.map(await inTurns(NAMES, rounds, sample, median));
    rows.push([title, show(http), ...others.map((value) => `${show(value)} (${ratio(value / http)})`)]);
  }
  const usedBy =
    (used: () => Promise<number>, payload: Payload, requests: number, count: number) =>
    async (name: string) => {
      // Each destination gets the same payloads.
      published += GITHUB_PAYLOADS - (published % GITHUB_PAYLOADS);
      const before = await used();
      await times(requests, () => deliver(name, payload, count));
      return ((await used()) - before) / (requests * count);
    };

  // V8's compiler would be counted.
  await inTurns(NAMES, 1, usedBy(reknock.cpuMs, "small", 200, 1), median);
  await inTurns(NAMES, 1, usedBy(reknock.cpuMs, "small", 5, BATCH), median);
  for (const { name, payload, requests, batches } of WORKLOADS) {
    await row(
      `CPU a delivery, ${name}, one by one`,
      micros,
      ROUNDS,
      usedBy(reknock.cpuMs, payload, requests, 1),
    );
    await row(
      `CPU a delivery, ${name}, batches`,
      micros,
      ROUNDS,
      usedBy(reknock.cpuMs, payload, batches, BATCH),
    );
  }
  for (const [title, count] of [
    ["one by one", 1],
    ["batches", BATCH],
  ] as const)
    await row(
      `AWS calls a delivery, ${title}`,
      (value) => number(value, 2),
      ROUNDS,
      usedBy(async () => calls, "small", 1, count),
    );
  reknock.setDelay(5);
  await row("A publish, 300 bytes", ms, 15, (name) => deliver(name, "small"));
  await row("A publish, 256 KiB", ms, 5, (name) => deliver(name, "largest"));
  await row(`A batch of ${BATCH}`, ms, ROUNDS, (name) => deliver(name, "small", BATCH));
  await row("A cold start", ms, ROUNDS, (name) =>
    using(reknock.startApi(), (api) => deliver(name, "small", 1, api)),
  );
  return rows;
}

export async function destinations(receiver: Receiver): Promise<Report> {
  const settings = { awsDestinations: { senderRoleArn: LOCAL_SENDER_ROLE_ARN } };
  const rows = await using(startReknock(undefined, [], settings), (reknock) => measure(reknock, receiver));
  return {
    tables: [{ id: "destinations", title: "SQS and EventBridge", head: ["", ...NAMES], rows }],
    targets: [],
  };
}
