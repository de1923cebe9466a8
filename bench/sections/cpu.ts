import { MINUTE_MS, SECOND_MS } from "../../functions/model/time.ts";
import type { Contender } from "../contenders/contender.ts";
import { startPlain } from "../contenders/plain.ts";
import { startReknock } from "../contenders/reknock.ts";
import { hasRedis, SELF_HOSTED, startSelfHosted } from "../contenders/self-hosted.ts";
import type { BEHAVIOURS } from "../harness/behaviours.ts";
import { eventJson, type Payload, requestFor } from "../harness/events.ts";
import { inTurns, sum, times, until } from "../harness/measure.ts";
import type { Receiver } from "../harness/receiver.ts";
import { number, type Report, ratio } from "../report.ts";

const TUNED = "Tuned serverless";

interface Workload {
  name: string;
  /** In each round. */
  requests: number;
  batch?: number;
  payload?: Payload;
  fanOut?: number;
  endpoint?: keyof typeof BEHAVIOURS;
  delayMs?: number;
  /** Before each request. The endpoint closes its sockets in any such time, and AWS after a minute. */
  idleMs?: number;
  /** Each event is for a tenant and a host that have had none. */
  newHosts?: true;
  /** The least ratio that is wanted, by peer. */
  targets?: Record<string, number>;
}

/** A row that gets a verdict is run in many short rounds, so that changes in the machine's speed even out. */
function roundsOf({ targets }: Workload): number {
  return targets ? 12 : 3;
}

/** V8 takes a few thousand calls to finish optimising, and its compiler's time would be counted. */
const WARM_UP: Workload[] = [
  { name: "warm-up", requests: 20, batch: 100 },
  { name: "warm-up", requests: 1200 },
];

const WORKLOADS: Workload[] = [
  { name: "One by one", requests: 120, targets: { [TUNED]: 1.5, [SELF_HOSTED]: 1.5 } },
  { name: "Batches of 100", requests: 4, batch: 100, targets: { [TUNED]: 3, [SELF_HOSTED]: 1.25 } },
  { name: "GitHub payloads, one by one", requests: 100, payload: "github" },
  {
    name: "GitHub payloads, batches",
    requests: 2,
    batch: 100,
    payload: "github",
    targets: { [SELF_HOSTED]: 1 },
  },
  { name: "256 KiB, one by one", requests: 6, payload: "largest" },
  { name: "Fan-out of 10", requests: 25, fanOut: 10, targets: { [SELF_HOSTED]: 1.5 } },
  { name: "Fan-out of 50", requests: 8, fanOut: 50 },
  { name: "Batches, 5 ms on each AWS call", requests: 3, batch: 100, delayMs: 5 },
  { name: "Batches, an endpoint that takes 100 ms", requests: 3, batch: 100, endpoint: "slow" },
  { name: "One by one, 10 s apart", requests: 25, idleMs: 10 * SECOND_MS },
  { name: "One by one, 2 minutes apart", requests: 25, idleMs: 2 * MINUTE_MS },
  { name: "One by one, each to another host", requests: 25, newHosts: true },
  { name: "Batches of 25, each event to another host", requests: 1, batch: 25, newHosts: true },
];

/** Returns a function that runs one round of the workload, and gives its CPU time. */
async function prepare(
  contender: Contender,
  receiver: Receiver,
  name: string,
  workload: Workload,
): Promise<() => Promise<number>> {
  const {
    requests,
    batch = 1,
    payload,
    fanOut = 1,
    endpoint = "healthy",
    delayMs = 0,
    idleMs,
    newHosts,
  } = workload;
  const tenantKeys = await times(
    newHosts ? roundsOf(workload) * (requests + 1) * batch : 1,
    async (index) => {
      const url = receiver.endpoint(endpoint, endpoint);
      await contender.addTenant(
        `${name}-${index}`,
        Array(fanOut).fill(newHosts ? await receiver.elsewhere(url) : url),
      );
      return `${name}-${index}`;
    },
  );
  let published = 0;
  const nextEvent = (): string =>
    eventJson(tenantKeys[published % tenantKeys.length] ?? "", published++, payload);
  async function deliver(count: number): Promise<void> {
    const expected = receiver.arrivals + count * batch * fanOut;
    const arrived = (least: number): Promise<void> =>
      until(`the deliveries of ${contender.name}`, () => receiver.arrivals >= least);
    await times(count, async (index) => {
      if (idleMs) {
        await arrived(expected - count + index);
        await contender.settled();
        receiver.closeIdle();
        await contender.idle(idleMs);
      }
      await contender.publish(requestFor(Array.from({ length: batch }, nextEvent)));
    });
    await arrived(expected);
    await contender.settled();
  }
  return async () => {
    contender.setDelay(delayMs);
    // Opens the sockets that lapsed during the others' turns.
    await deliver(1);
    const before = await contender.cpuMs();
    await deliver(requests);
    contender.setDelay(0);
    return (await contender.cpuMs()) - before;
  };
}

/** Each contender's deliveries per CPU-second. */
async function compare(
  contenders: Contender[],
  receiver: Receiver,
  name: string,
  workload: Workload,
  rounds: number,
): Promise<number[]> {
  const entrants = await Promise.all(
    contenders.map(async (contender) => ({
      contender,
      run: await prepare(contender, receiver, name, workload),
    })),
  );
  const costOf = await inTurns(entrants, rounds, ({ run }) => run(), sum);
  const { requests, batch = 1, fanOut = 1 } = workload;
  const rates: number[] = [];
  for (const entrant of entrants) {
    const { contender } = entrant;
    const before = await contender.cpuMs();
    await contender.finishUp?.();
    const cpuMs = costOf(entrant) + (await contender.cpuMs()) - before;
    rates.push((1000 * rounds * requests * batch * fanOut) / cpuMs);
  }
  return rates;
}

export async function cpu(receiver: Receiver): Promise<Report> {
  const reknock = await startReknock();
  reknock.runWorker();
  const peers = await Promise.all([
    startPlain("tuned"),
    startPlain(),
    ...(hasRedis ? [startSelfHosted()] : []),
  ]);
  const contenders = [reknock, ...peers];
  const names = contenders.map(({ name }) => name);
  const results: { workload: Workload; rates: number[] }[] = [];
  try {
    for (const [index, workload] of WARM_UP.entries())
      await compare(contenders, receiver, `warm${index}`, workload, 1);
    for (const [index, workload] of WORKLOADS.entries())
      results.push({
        workload,
        rates: await compare(contenders, receiver, `cpu${index}`, workload, roundsOf(workload)),
      });
  } finally {
    await Promise.all(contenders.map((contender) => contender.close()));
  }
  const rivals = [TUNED, SELF_HOSTED].filter((name) => names.includes(name));
  const gain = (rates: number[], peer: string): number => (rates[0] ?? 0) / (rates[names.indexOf(peer)] ?? 0);
  return {
    tables: [
      {
        id: "cpu",
        title: "Deliveries per CPU-second",
        head: ["Workload", ...names, ...rivals.map((peer) => `÷ ${peer.split(" ")[0]}`)],
        rows: results.map(({ workload, rates }) => [
          workload.name,
          ...rates.map((rate) => number(rate)),
          ...rivals.map((peer) => ratio(gain(rates, peer))),
        ]),
      },
    ],
    targets: rivals.flatMap((peer) =>
      results.flatMap(({ workload: { name, targets }, rates }) => {
        const wanted = targets?.[peer];
        if (!wanted) return [];
        const measure = `Deliveries per CPU-second against ${peer.replace("Tuned", "tuned")}: ${name}`;
        return {
          measure,
          wanted: `${wanted}×`,
          measured: ratio(gain(rates, peer)),
          met: gain(rates, peer) >= wanted,
        };
      }),
    ),
    panels: results.slice(0, 2).map(({ workload, rates }) => ({
      title: `Deliveries per CPU-second: ${workload.name.toLowerCase()}`,
      note: "more is better",
      bars: rates.map((value, index) => ({ name: names[index] ?? "", value, label: number(value) })),
    })),
  };
}
