import { type Reknock, startReknock } from "../contenders/reknock.ts";
import { Meter } from "../cost/meter.ts";
import { percentile, times, using } from "../harness/measure.ts";
import type { Receiver } from "../harness/receiver.ts";
import { drainBoth, type Stage } from "../order/drain.ts";
import { gapsAfterPublish } from "../order/handover.ts";
import { AWS_DELAY_MS, type Shape } from "../order/keyed.ts";
import { consume, emptyPollUnits } from "../order/polling.ts";
import { type Way, writeUnitsEach } from "../order/units.ts";
import { ms, number, percent, type Report } from "../report.ts";

const LEAST_SHARE = 0.7;
const MOST_GAP_MS = 100;
const MOST_EXTRA_UNITS = 4;
/** The runner's own writes and the history's counts differ by this much an event from run to run. */
const UNITS_NOISE = 0.2;
const MOST_POLL_UNITS = 10;

const SIZES = {
  warmUp: { keys: 100, each: 3 },
  manyKeys: { keys: 1000, each: 4 },
  fewKeys: { keys: 10, each: 30 },
  oneKey: { keys: 1, each: 101 },
  pairs: 30,
  histories: [100, 5000],
  polled: { keys: 400, each: 2 },
};
type Sizes = typeof SIZES;

const WAYS: [name: string, Way][] = [
  ["Nothing ahead of it: sent by its publish", { keys: 100, held: false }],
  ["In a backlog, ten to a key", { keys: 10, held: true }],
  ["In a batch to a healthy endpoint, ten to a key", { keys: 10, held: false }],
];

function nameOf({ keys, each }: Shape): string {
  return `${number(keys)} keys of ${each} events`;
}

async function drains(stage: Stage, { warmUp, manyKeys, fewKeys }: Sizes): Promise<Report> {
  await drainBoth(stage, "warm", warmUp);
  const many = { shape: manyKeys, ...(await drainBoth(stage, "many", manyKeys)) };
  const few = { shape: fewKeys, ...(await drainBoth(stage, "few", fewKeys)) };
  const shareOf = ({ ordered, unordered }: typeof many): number => ordered.perSecond / unordered.perSecond;
  return {
    tables: [
      {
        id: "order-drain",
        title: "A backlog, with and without order",
        head: [
          "Backlog",
          "Unordered, a second",
          "Ordered",
          "Share",
          "CPU time an event, unordered",
          "Ordered",
        ],
        rows: [many, few].map((one) => [
          nameOf(one.shape),
          number(one.unordered.perSecond),
          number(one.ordered.perSecond),
          percent(shareOf(one)),
          ms(one.unordered.cpuMsEach),
          ms(one.ordered.cpuMsEach),
        ]),
      },
    ],
    targets: [
      {
        measure: `Order: a backlog over ${number(manyKeys.keys)} keys drains`,
        wanted: `${percent(LEAST_SHARE)} of the unordered rate`,
        measured: percent(shareOf(many)),
        met: shareOf(many) >= LEAST_SHARE,
      },
    ],
  };
}

async function gaps(stage: Stage, { oneKey, pairs }: Sizes): Promise<Report> {
  const byRunner = (await drainBoth(stage, "one", oneKey)).ordered.gapsMs;
  const idle = await gapsAfterPublish(stage, pairs, true);
  const awake = await gapsAfterPublish(stage, pairs, false);
  const spread = (gapsMs: number[]): string[] => [50, 99].map((rank) => ms(percentile(gapsMs, rank)));
  return {
    tables: [
      {
        id: "order-gap",
        title: "From a success to the next event of its key",
        head: ["The last one was sent by", "Samples", "p50", "p99"],
        rows: Object.entries({
          "The runner": byRunner,
          "Its publish, with the runner idle": idle,
          "Its publish, several times a second": awake,
        }).map(([name, gapsMs]) => [name, number(gapsMs.length), ...spread(gapsMs)]),
      },
    ],
    targets: Object.entries({ "the runner": byRunner, "a publish": [...idle, ...awake] }).map(
      ([sender, gapsMs]) => ({
        measure: `Order: a key's next event, after one that ${sender} sent: p50, p99`,
        wanted: `within ${MOST_GAP_MS} ms`,
        measured: spread(gapsMs).join(", "),
        met: percentile(gapsMs, 99) <= MOST_GAP_MS,
      }),
    ),
  };
}

async function units(stage: Stage): Promise<Report> {
  const meter = new Meter(stage.reknock.cloud);
  const results = [];
  for (const [name, way] of WAYS) {
    const plain = await writeUnitsEach(stage, meter, way, "none");
    const extra = async (use: "keys" | "order"): Promise<number> =>
      (await writeUnitsEach(stage, meter, way, use)) - plain;
    results.push({ name, plain, keys: await extra("keys"), order: await extra("order") });
  }
  return {
    tables: [
      {
        id: "order-units",
        title: "Write units of an event",
        head: ["The event", "With no key", "More with a key", "More if ordered"],
        rows: results.map(({ name, plain, keys, order }) => [
          name,
          ...[plain, keys, order].map((n) => number(n, 1)),
        ]),
      },
    ],
    targets: [
      {
        measure: "Order: more write units, sent at once, in a backlog, and queued only by order",
        wanted: `at most ${MOST_EXTRA_UNITS}`,
        measured: results.map(({ order }) => number(order, 1)).join(", "),
        met: results.every(({ order }) => order <= MOST_EXTRA_UNITS + UNITS_NOISE),
      },
      {
        measure: "Order: more write units for a subscription that is not ordered",
        wanted: "none",
        measured: number(Math.max(...results.map(({ keys }) => keys)), 1),
        met: results.every(({ keys }) => keys <= UNITS_NOISE),
      },
    ],
  };
}

/** With no worker, whose reads would be counted as a poll's. */
async function polling(reknock: Reknock, { histories, polled }: Sizes): Promise<Report> {
  const rows: string[][] = [];
  for (const ordered of [false, true]) {
    for (const consumers of [1, 4]) {
      const perSecond = await consume(reknock, polled, { consumers, ordered });
      const name = `${consumers === 1 ? "1 consumer" : `${consumers} consumers`}${ordered ? ", ordered" : ""}`;
      rows.push([name, `${number(perSecond)} events a second`]);
    }
  }
  const meter = new Meter(reknock.cloud);
  const reads = await times(histories.length, (index) =>
    emptyPollUnits(reknock, meter, histories[index] ?? 0),
  );
  for (const [index, webhooks] of histories.entries())
    rows.push([`An empty poll, after ${number(webhooks)} webhooks`, `${reads[index]} read units`]);
  return {
    tables: [{ id: "polling", title: "Polling", head: ["", "Measured"], rows }],
    targets: [
      {
        measure: "An empty poll's read units, with a small and a large history",
        wanted: `a few (${MOST_POLL_UNITS} at most), and the same`,
        measured: reads.join(", "),
        met: new Set(reads).size === 1 && Math.max(...reads) <= MOST_POLL_UNITS,
      },
    ],
  };
}

export async function order(receiver: Receiver, sizes = SIZES): Promise<Report> {
  const withWorker = <T>(work: (stage: Stage) => Promise<T>): Promise<T> =>
    using(startReknock(), (reknock) => {
      reknock.setDelay(AWS_DELAY_MS);
      reknock.runWorker();
      return work({ reknock, receiver });
    });
  const reports = [
    ...(await withWorker(async (stage) => [await drains(stage, sizes), await gaps(stage, sizes)])),
    await withWorker(units),
    await using(startReknock(), (reknock) => polling(reknock, sizes)),
  ];
  return {
    tables: reports.flatMap(({ tables }) => tables),
    targets: reports.flatMap(({ targets }) => targets),
  };
}
