import { MINUTE_MS, SECOND_MS } from "../../functions/model/time.ts";
import type { Serverless } from "../contenders/contender.ts";
import { startPlain } from "../contenders/plain.ts";
import { type Reknock, startReknock } from "../contenders/reknock.ts";
import { type Edge, overHttp, totalOf, usedBy, type Watched } from "../cost/bill.ts";
import { fixedCosts } from "../cost/fixed.ts";
import { billTable, billTarget, type Line, perMillion } from "../cost/lines.ts";
import { Meter } from "../cost/meter.ts";
import { startCloud } from "../harness/cloud.ts";
import { eventJson, type Payload, publisher } from "../harness/events.ts";
import { sum, times, using } from "../harness/measure.ts";
import type { Receiver } from "../harness/receiver.ts";
import { dollars, number, type Report } from "../report.ts";

const DELAY_MS = 5;
const MAX_FIXED_DOLLARS = 8;
const MAX_BUSY_WRITE_UNITS = 3.2;

interface Way {
  name: string;
  /** All within one minute. */
  requests: number;
  atOnce?: number;
  batch?: number;
  fanOut?: number;
  payload?: Payload;
  ingest?: true;
  target?: number;
}

const ONE_BY_ONE: Way = { name: "One by one", requests: 1000, atOnce: 4, target: 5 };
const IN_BATCHES: Way = { name: "Batches of 100", requests: 10, batch: 100, target: 2.75 };
const WAYS: Way[] = [
  IN_BATCHES,
  {
    name: "Ingest queue, 10 to an invocation",
    requests: 100,
    atOnce: 2,
    batch: 10,
    ingest: true,
    target: 3.3,
  },
  ONE_BY_ONE,
  { name: "One by one, fan-out of 10", requests: 100, atOnce: 2, fanOut: 10 },
  { name: "GitHub payloads, batches of 47", requests: 21, batch: 47, payload: "github", target: 4.5 },
  { name: "A quiet tenant, one by one", requests: 8 },
  { name: "A quiet tenant, ingest queue", requests: 8, ingest: true },
  { name: "A quiet tenant, 256 KiB", requests: 5, payload: "largest" },
];

/** The bill of one minute, with the work that it leaves for later. A little of the minute before warms everything up. */
async function price(
  contender: Serverless,
  watched: Watched,
  way: Way,
  sendFor: (tenantKey: string) => (edge: Edge) => Promise<void> = (tenantKey) => {
    const next = publisher(tenantKey, way.batch, way.payload);
    return (edge) => overHttp(contender, next(), edge);
  },
): Promise<Line> {
  const { name, requests, atOnce = 1, batch = 1, fanOut = 1, target } = way;
  const { cloud } = contender;
  const tenantKey = `cost${WAYS.findIndex((one) => one.name === name)}`;
  await contender.addTenant(tenantKey, Array(fanOut).fill(watched.receiver.endpoint("slow", "slow")));
  const send = sendFor(tenantKey);
  const sendMany = (count: number, edge: Edge): Promise<unknown> =>
    Promise.all(Array.from({ length: atOnce }, () => times(count / atOnce, () => send(edge))));
  const minuteAt = Math.ceil(cloud.clock.now() / MINUTE_MS + 1) * MINUTE_MS;
  await cloud.advanceTo(minuteAt - 3 * SECOND_MS);
  await usedBy(watched, (edge) => sendMany(Math.max(requests / 25, 2), edge));
  await cloud.advanceTo(minuteAt);
  const expected = watched.receiver.arrivals + requests * batch * fanOut;
  const used = await usedBy(watched, async (edge) => {
    await sendMany(requests, edge);
    const { invocations } = contender.worker.totals;
    await contender.finishUp?.();
    edge.queueRequests += 2 * (contender.worker.totals.invocations - invocations);
  });
  if (watched.receiver.arrivals !== expected) throw new Error(`${name}: not every event arrived once`);
  return { name, used, webhooks: requests * batch * fanOut, target };
}

async function priceWays(reknock: Reknock, meter: Meter, receiver: Receiver): Promise<Line[]> {
  const ingest = reknock.start("ingest");
  const queue = reknock.cloud.standIns.queues.ingest;
  const watched = { meter, receiver, functions: [reknock.api, ingest, reknock.worker] };
  reknock.runWorker();
  // So that the worker's cold start is in no bill.
  await price(reknock, watched, { ...IN_BATCHES, name: "warm-up", requests: 2 });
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
    (cloud) => startPlain("tuned", cloud),
    async (plain, meter) => {
      const watched = { meter, receiver, functions: [plain.api] };
      const lines = [
        await price(plain, watched, IN_BATCHES),
        await price(plain, watched, { ...ONE_BY_ONE, requests: 100 }),
      ];
      return lines.map((line) => ({
        ...line,
        target: undefined,
        name: `${plain.name}, ${line.name.toLowerCase()}`,
      }));
    },
  );
  const fixed = fixedCosts(sweep);
  const monthly = sum(fixed.map(([, amount]) => amount));
  const judged = ways.filter(({ target }) => target);
  const small = judged.filter(({ name }) => !name.startsWith("GitHub"));
  const writeUnits = Math.max(...small.map(({ used, webhooks }) => used.writeUnits / webhooks));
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
      ...judged.map((line) => billTarget(`A million delivered: ${line.name}`, [line])),
      {
        measure: "Write units a delivery, at 1,000 a minute",
        wanted: String(MAX_BUSY_WRITE_UNITS),
        measured: number(writeUnits, 2),
        met: writeUnits <= MAX_BUSY_WRITE_UNITS,
      },
      {
        measure: "Fixed costs a month, with every metric",
        wanted: dollars(MAX_FIXED_DOLLARS),
        measured: dollars(monthly),
        met: monthly <= MAX_FIXED_DOLLARS,
      },
    ],
    panels: [
      {
        title: "AWS dollars per million delivered",
        note: "less is better",
        bars: [
          ...small.map((line) => ({ ...line, name: `Reknock, ${line.name.toLowerCase().split(",")[0]}` })),
          ...plainWays,
        ].map((line) => ({ name: line.name, value: perMillion(line), label: dollars(perMillion(line)) })),
      },
    ],
  };
}
