import { setTimeout as sleep } from "node:timers/promises";

export function percentile(values: number[], percent: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.max(Math.ceil((sorted.length * percent) / 100) - 1, 0)] ?? Number.NaN;
}

export function median(values: number[]): number {
  return percentile(values, 50);
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values: number[]): number {
  return sum(values) / values.length;
}

/** Runs `work` so many times, one after another. */
export async function times<T>(count: number, work: (index: number) => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  for (let index = 0; index < count; index++) results.push(await work(index));
  return results;
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export async function until(
  what: string,
  done: () => boolean | Promise<boolean>,
  patienceMs = 120_000,
): Promise<void> {
  const deadline = performance.now() + patienceMs;
  while (!(await done())) {
    if (performance.now() > deadline) throw new Error(`Gave up waiting for ${what}`);
    await sleep(2);
  }
}

/** Closes the thing however `work` ends. */
export async function using<Thing extends { close(): Promise<void> }, T>(
  starting: Thing | Promise<Thing>,
  work: (thing: Thing) => Promise<T>,
): Promise<T> {
  const thing = await starting;
  try {
    return await work(thing);
  } finally {
    await thing.close();
  }
}

/** The variants take turns, and each round starts with another, so the machine's load and V8's warming touch all. */
export async function inTurns<Variant, Sample, Summary>(
  variants: Variant[],
  rounds: number,
  measure: (variant: Variant) => Promise<Sample>,
  summarise: (samples: Sample[]) => Summary,
): Promise<(variant: Variant) => Summary> {
  const samples = new Map<Variant, Sample[]>(variants.map((variant) => [variant, []]));
  await times(rounds, async (round) => {
    const first = round % variants.length;
    for (const variant of [...variants.slice(first), ...variants.slice(0, first)])
      samples.get(variant)?.push(await measure(variant));
  });
  return (variant) => summarise(samples.get(variant) ?? []);
}
