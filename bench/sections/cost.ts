import type { Serverless } from "../contenders/contender.ts";
import { startPlain } from "../contenders/plain.ts";
import { type Reknock, startReknock } from "../contenders/reknock.ts";
import { type Edge, overHttp, totalOf, usedBy, type Watched } from "../cost/bill.ts";
import { fixedCosts } from "../cost/fixed.ts";
import { billTable, billTarget, type Line, perMillion } from "../cost/lines.ts";
import { Meter } from "../cost/meter.ts";
import { startCloud } from "../harness/cloud.ts";
import { eventJson, GITHUB_EXAMPLES, type Payload, publisher } from "../harness/events.ts";
import { sum, times, using } from "../harness/measure.ts";
import type { Receiver } from "../harness/receiver.ts";
import { dollars, type Report } from "../report.ts";

const DELAY_MS = 5;
const MAX_FIXED_DOLLARS = 7;

interface Way {
  name: string;
  requests: number;
  batch?: number;
  fanOut?: number;
  payload?: Payload;
  ingest?: true;
  target?: number;
}

const ONE_BY_ONE: Way = { name: "One by one", requests: 20, target: 6.5 };
const IN_BATCHES: Way = { name: "Batches of 100", requests: 3, batch: 100, target: 4.5 };
const WAYS: Way[] = [
  IN_BATCHES,
  { name: "Ingest queue, 10 to an invocation", requests: 10, batch: 10, ingest: true, target: 5 },
  { name: "Ingest queue, 1 to an invocation", requests: 10, ingest: true },
  ONE_BY_ONE,
  { name: "One by one, fan-out of 10", requests: 10, fanOut: 10 },
  {
    name: "GitHub payloads, batches of 47",
    requests: Math.ceil(GITHUB_EXAMPLES / 47),
    batch: 47,
    payload: "github",
  },
  { name: "256 KiB, one by one", requests: 5, payload: "largest" },
];

/** Each way is warmed up before it is metered, so that no cold start is in the bill. */
async function price(
  contender: Serverless,
  watched: Watched,
  way: Way,
  sendFor: (tenantKey: string) => (edge: Edge) => Promise<void> = (tenantKey) => {
    const next = publisher(tenantKey, way.batch, way.payload);
    return (edge) => overHttp(contender, next(), edge);
  },
): Promise<Line> {
  const { name, requests, batch = 1, fanOut = 1, target } = way;
  const tenantKey = `cost${WAYS.indexOf(way)}`;
  await contender.addTenant(tenantKey, Array(fanOut).fill(watched.receiver.endpoint("slow", "slow")));
  const send = sendFor(tenantKey);
  await usedBy(watched, (edge) => times(2, () => send(edge)));
  const expected = watched.receiver.arrivals + requests * batch * fanOut;
  const used = await usedBy(watched, (edge) => times(requests, () => send(edge)));
  if (watched.receiver.arrivals !== expected) throw new Error(`${name}: not every event arrived once`);
  return { name, used, webhooks: requests * batch * fanOut, target };
}

async function priceWays(reknock: Reknock, meter: Meter, receiver: Receiver): Promise<Line[]> {
  const ingest = reknock.start("ingest");
  const queue = reknock.cloud.standIns.queues.ingest;
  const watched = { meter, receiver, functions: [reknock.api, ingest] };
  const lines: Line[] = [];
  for (const way of WAYS) {
    const { batch = 1 } = way;
    let number = 0;
    const throughQueue = (tenantKey: string) => async (edge: Edge) => {
      for (let sent = 0; sent < batch; sent++) queue.send(eventJson(tenantKey, number++));
      await ingest.invoke({ Records: queue.take(batch).map((message) => queue.recordOf(message)) });
      edge.queueRequests += batch + 2;
    };
    lines.push(await price(reknock, watched, way, way.ingest && throughQueue));
  }
  return lines;
}

async function priceSweep(reknock: Reknock, meter: Meter, receiver: Receiver): Promise<number> {
  const sweeper = reknock.start("sweeper");
  await sweeper.invoke();
  return totalOf(await usedBy({ meter, receiver, functions: [sweeper] }, () => sweeper.invoke()));
}

async function metered<C extends Serverless, T>(
  start: (cloud: Serverless["cloud"]) => Promise<C>,
  work: (contender: C, meter: Meter) => Promise<T>,
): Promise<T> {
  const cloud = await startCloud();
  const meter = new Meter(cloud);
  cloud.delayMs = DELAY_MS;
  return using(start(cloud), (contender) => work(contender, meter));
}

export async function cost(receiver: Receiver): Promise<Report> {
  const { sweep, ways } = await metered(startReknock, async (reknock, meter) => ({
    sweep: await priceSweep(reknock, meter, receiver),
    ways: await priceWays(reknock, meter, receiver),
  }));
  const plainWays = await metered(
    (cloud) => startPlain("inline", cloud),
    async (plain, meter) => {
      const watched = { meter, receiver, functions: [plain.api] };
      const lines = [await price(plain, watched, IN_BATCHES), await price(plain, watched, ONE_BY_ONE)];
      return lines.map((line) => ({
        ...line,
        target: undefined,
        name: `Plain serverless, ${line.name.toLowerCase()}`,
      }));
    },
  );
  const fixed = fixedCosts(sweep);
  const monthly = sum(fixed.map(([, amount]) => amount));
  const judged = ways.filter(({ target }) => target);
  return {
    tables: [
      billTable("cost", "Dollars per million delivered", [...ways, ...plainWays]),
      {
        id: "fixed",
        title: "Fixed costs",
        head: ["", "A month"],
        rows: [
          ...fixed.map(([name, amount]) => [name, dollars(amount)]),
          ["**Total**", `**${dollars(monthly)}**`],
        ],
      },
    ],
    targets: [
      ...judged.map((line) => billTarget(`A million delivered: ${line.name.toLowerCase()}`, [line])),
      {
        measure: "Fixed costs a month",
        wanted: `under ${dollars(MAX_FIXED_DOLLARS)}`,
        measured: dollars(monthly),
        met: monthly < MAX_FIXED_DOLLARS,
      },
    ],
    panels: [
      {
        title: "AWS dollars per million delivered",
        note: "less is better",
        bars: [
          ...judged.map((line) => ({ ...line, name: `Reknock, ${line.name.toLowerCase().split(",")[0]}` })),
          ...plainWays,
        ].map((line) => ({ name: line.name, value: perMillion(line), label: dollars(perMillion(line)) })),
      },
    ],
  };
}
