import { randomInt } from "node:crypto";
import { together } from "../async/together.ts";
import type { Arrival } from "../model/runner.ts";
import type { SubscriptionRef } from "../model/subscription.ts";
import { scanEndpointDue } from "../store/due.ts";
import { take } from "../store/streams.ts";
import type { Table } from "../store/table.ts";
import { scanEndpoint } from "../store/unsent.ts";

/** The due index is in order of time, not of age, so this many are read to find the oldest among them. */
const LAPSED_AT_ONCE = 100;
const MAX_SPREAD = 32;

async function* dueBy(arrivals: AsyncIterable<Arrival>, now: number): AsyncGenerator<Arrival> {
  for await (const arrival of arrivals) {
    if (arrival.dueAt > now) return;
    yield arrival;
  }
}

/** The ids that one poll may try: those in the queue, and those whose lease has ended. The indexes lag, so the rows decide. */
export class Candidates {
  private readonly queue: AsyncIterator<{ id: string }>;
  private readonly lapsed: AsyncIterator<{ id: string }>;
  private readonly seen = new Set<string>();
  /** Read and not yet given out, oldest first. */
  private readonly ids: string[] = [];
  private spread = 1;

  constructor(table: Table, subscription: SubscriptionRef, expect: number, now: number) {
    this.queue = scanEndpoint(table, subscription, { groups: ["held"], expect });
    this.lapsed = dueBy(scanEndpointDue(table, subscription, expect), now);
  }

  /** The oldest, or after `scatter` a random stretch near the head. Empty when there are no more. */
  async next(count: number): Promise<string[]> {
    const reach = count * this.spread;
    const found = await together([
      take(this.queue, reach),
      take(this.lapsed, Math.max(reach, LAPSED_AT_ONCE)),
    ]);
    for (const { id } of found.flat()) {
      if (!this.seen.has(id)) this.ids.push(id);
      this.seen.add(id);
    }
    this.ids.sort();
    const stretches = Math.min(this.spread, Math.ceil(this.ids.length / count));
    return stretches === 0 ? [] : this.ids.splice(randomInt(stretches) * count, count);
  }

  /** For those that were read and not needed yet. */
  putBack(ids: string[]): void {
    this.ids.push(...ids);
  }

  /** Another consumer is at the same place. If all its rivals moved on by one stretch, they would meet again. */
  scatter(): void {
    this.spread = Math.min(this.spread * 4, MAX_SPREAD);
  }
}
