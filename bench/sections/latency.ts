import type { Contender } from "../contenders/contender.ts";
import { startPlain } from "../contenders/plain.ts";
import { startReknock } from "../contenders/reknock.ts";
import { hasRedis, startSelfHosted } from "../contenders/self-hosted.ts";
import { toArrivalMs } from "../harness/arrival.ts";
import { publisher } from "../harness/events.ts";
import { percentile, times, using } from "../harness/measure.ts";
import type { Receiver } from "../harness/receiver.ts";
import { ms, type Report, ratio } from "../report.ts";

const WARM_UP = 200;
const SAMPLES = 300;
const DELAYS_MS = [5, 0];
const PERCENTS = [50, 99];

/** p50 and p99 at the first delay, then at the second. */
async function measure(
  contender: Contender,
  receiver: Receiver,
): Promise<{ name: string; figures: number[] }> {
  await contender.addTenant("acme", [receiver.endpoint("healthy", "healthy")]);
  const next = publisher("acme");
  const sample = async (): Promise<number> => {
    const tookMs = await toArrivalMs(contender, receiver, next());
    await contender.settled();
    return tookMs;
  };
  await times(WARM_UP, sample);
  const figures: number[] = [];
  for (const delayMs of DELAYS_MS) {
    contender.setDelay(delayMs);
    const samples = await times(SAMPLES, sample);
    figures.push(...PERCENTS.map((percent) => percentile(samples, percent)));
  }
  return { name: contender.name, figures };
}

export async function latency(receiver: Receiver): Promise<Report> {
  const starts: (() => Promise<Contender>)[] = [
    startReknock,
    () => startPlain("queued"),
    () => startPlain("tuned"),
  ];
  if (hasRedis) starts.push(startSelfHosted);
  const results: { name: string; figures: number[] }[] = [];
  for (const start of starts) results.push(await using(start(), (contender) => measure(contender, receiver)));
  const [ours, queued] = results;
  return {
    tables: [
      {
        id: "latency",
        title: "Publish to arrival",
        head: ["", ...DELAYS_MS.flatMap((delay) => PERCENTS.map((p) => `p${p}, ${delay} ms a call`))],
        rows: results.map(({ name, figures }) => [name, ...figures.map(ms)]),
      },
    ],
    targets: PERCENTS.map((percent, index) => {
      const share = (ours?.figures[index] ?? 0) / (queued?.figures[index] ?? 0);
      return {
        measure: `Publish to arrival, p${percent}, 5 ms on each AWS call`,
        wanted: "0.5× plain serverless with a queue first",
        measured: ratio(share),
        met: share <= 0.5,
      };
    }),
    panels: [
      {
        title: "Publish to arrival, median, 5 ms on each AWS call",
        note: "less is better; Redis is on loopback",
        bars: results.map(({ name, figures: [value = 0] }) => ({ name, value, label: ms(value) })),
      },
    ],
  };
}
