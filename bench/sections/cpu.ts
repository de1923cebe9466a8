import type { Contender } from "../contenders/contender.ts";
import { startPlain } from "../contenders/plain.ts";
import { startReknock } from "../contenders/reknock.ts";
import { hasRedis, startSelfHosted } from "../contenders/self-hosted.ts";
import type { BEHAVIOURS } from "../harness/behaviours.ts";
import { type Payload, publisher } from "../harness/events.ts";
import { sum, times, until } from "../harness/measure.ts";
import type { Receiver } from "../harness/receiver.ts";
import { number, type Report, ratio } from "../report.ts";

interface Workload {
  name: string;
  /** In each of the ROUNDS. */
  requests: number;
  batch?: number;
  payload?: Payload;
  fanOut?: number;
  endpoint?: keyof typeof BEHAVIOURS;
  delayMs?: number;
  /** The least ratio to plain serverless that is wanted. */
  target?: number;
}

const ROUNDS = 3;

/** V8 takes a few thousand calls to finish optimising, and its compiler's time would be counted. */
const WARM_UP: Workload[] = [
  { name: "warm-up", requests: 12, batch: 100 },
  { name: "warm-up", requests: 1200 },
];

const WORKLOADS: Workload[] = [
  { name: "300 B, one by one", requests: 250, target: 2 },
  { name: "300 B, batches of 100", requests: 6, batch: 100, target: 3 },
  { name: "GitHub payloads, one by one", requests: 60, payload: "github" },
  { name: "GitHub payloads, batches of 100", requests: 1, batch: 100, payload: "github" },
  { name: "256 KiB, one by one", requests: 8, payload: "largest" },
  { name: "300 B, fan-out of 10", requests: 20, fanOut: 10 },
  { name: "300 B, fan-out of 50", requests: 5, fanOut: 50 },
  { name: "300 B, one by one, 5 ms on each AWS call", requests: 20, delayMs: 5 },
  { name: "300 B, batches of 100, 5 ms on each AWS call", requests: 2, batch: 100, delayMs: 5 },
  { name: "Slow endpoint (100 ms), batches of 100", requests: 2, batch: 100, endpoint: "slow" },
];

/** Returns a function that runs one round of the workload and gives the CPU time of a delivery. */
async function prepare(
  contender: Contender,
  receiver: Receiver,
  tenantKey: string,
  workload: Workload,
): Promise<() => Promise<number>> {
  const { requests, batch = 1, payload, fanOut = 1, endpoint = "healthy", delayMs = 0 } = workload;
  await contender.addTenant(tenantKey, Array(fanOut).fill(receiver.endpoint(endpoint, endpoint)));
  const next = publisher(tenantKey, batch, payload);
  return async () => {
    contender.setDelay(delayMs);
    const deliveries = requests * batch * fanOut;
    const expected = receiver.arrivals + deliveries;
    const before = await contender.cpuMs();
    await times(requests, () => contender.publish(next()));
    await until(`the deliveries of ${contender.name}`, () => receiver.arrivals >= expected);
    await contender.settled();
    contender.setDelay(0);
    return ((await contender.cpuMs()) - before) / deliveries;
  };
}

/** Deliveries per CPU-second. The contenders take turns, so a change in the machine's load touches all. */
async function compare(
  contenders: Contender[],
  receiver: Receiver,
  tenantKey: string,
  workload: Workload,
  rounds: number,
): Promise<number[]> {
  const runs = await Promise.all(
    contenders.map((contender) => prepare(contender, receiver, tenantKey, workload)),
  );
  const costs = await times(rounds, () => times(runs.length, async (index) => (await runs[index]?.()) ?? 0));
  return runs.map((_, index) => (1000 * rounds) / sum(costs.map((round) => round[index] ?? 0)));
}

export async function cpu(receiver: Receiver): Promise<Report> {
  const contenders = await Promise.all([
    startReknock(),
    startPlain(),
    ...(hasRedis ? [startSelfHosted()] : []),
  ]);
  const results: { workload: Workload; rates: number[]; gain: number }[] = [];
  try {
    for (const [index, workload] of WARM_UP.entries())
      await compare(contenders, receiver, `warm${index}`, workload, 1);
    for (const [index, workload] of WORKLOADS.entries()) {
      const rates = await compare(contenders, receiver, `cpu${index}`, workload, ROUNDS);
      const [ours = 0, plain = 0] = rates;
      results.push({ workload, rates, gain: ours / plain });
    }
  } finally {
    await Promise.all(contenders.map((contender) => contender.close()));
  }
  const names = contenders.map(({ name }) => name);
  const judged = results.filter(({ workload }) => workload.target);
  return {
    tables: [
      {
        id: "cpu",
        title: "Deliveries per CPU-second",
        head: ["Workload", ...names, "Reknock ÷ plain"],
        rows: results.map(({ workload, rates, gain }) => [
          workload.name,
          ...rates.map((rate) => number(rate)),
          ratio(gain),
        ]),
      },
    ],
    targets: judged.map(({ workload: { name, target = 0 }, gain }) => ({
      measure: `Deliveries per CPU-second: ${name}`,
      wanted: `${target}× plain serverless`,
      measured: ratio(gain),
      met: gain >= target,
    })),
    panels: judged.map(({ workload, rates }) => ({
      title: `Deliveries per CPU-second: ${workload.name}`,
      note: "more is better",
      bars: rates.map((value, index) => ({ name: names[index] ?? "", value, label: number(value) })),
    })),
  };
}
