import type { Reknock } from "../contenders/reknock.ts";
import { eventJson, requestFor } from "../harness/events.ts";
import { times } from "../harness/measure.ts";

export const AWS_DELAY_MS = 5;
const BATCH = 100;

/** Keys take turns: event `n` belongs to key `n % keys`. */
export interface Shape {
  keys: number;
  each: number;
}

export function keyedEvent(tenantKey: string, number: number, keys: number): string {
  return `{"ordering_key":"pay_${number % keys}",${eventJson(tenantKey, number).slice(1)}`;
}

/** One batch after another, as a publisher must for order, and with no delay: this is not what is timed. */
export async function publishBacklog(
  reknock: Reknock,
  tenantKey: string,
  { keys, each }: Shape,
): Promise<void> {
  const events = Array.from({ length: keys * each }, (_, number) => keyedEvent(tenantKey, number, keys));
  reknock.setDelay(0);
  await times(Math.ceil(events.length / BATCH), () => reknock.publish(requestFor(events.splice(0, BATCH))));
  reknock.setDelay(AWS_DELAY_MS);
}

interface Last {
  number: number;
  sequence: number;
  answeredAt?: number;
}

/** What a receiver or a consumer has seen of `keyedEvent`s. */
export class Witness {
  /** From each answer until the next event of its key. */
  readonly gapsMs: number[] = [];
  lastAt = 0;
  private readonly numbers = new Set<number>();
  private readonly last = new Map<number, Last>();
  private readonly faults: string[] = [];

  constructor(
    private readonly shape: Shape,
    private readonly ordered: boolean,
  ) {}

  get count(): number {
    return this.numbers.size;
  }

  get hasAll(): boolean {
    return this.count >= this.shape.keys * this.shape.each;
  }

  /** Returns what to call when the event is answered. */
  see(headers: Record<string, unknown>): () => void {
    const { keys } = this.shape;
    const number = Number(String(headers["webhook-id"]).split("_").at(-1));
    const seen: Last = { number, sequence: Number(headers["reknock-sequence"]) };
    const before = this.last.get(number % keys);
    this.lastAt = performance.now();
    if (this.numbers.has(number)) this.faults.push(`${number} came twice`);
    if (this.ordered) this.compare(seen, before);
    this.numbers.add(number);
    this.last.set(number % keys, seen);
    return () => {
      seen.answeredAt = performance.now();
    };
  }

  private compare({ number, sequence }: Last, before: Last | undefined): void {
    const isNext = before ? number === before.number + this.shape.keys : number < this.shape.keys;
    if (!isNext) this.faults.push(`${number} came out of turn`);
    if (!(sequence > (before?.sequence ?? 0))) this.faults.push(`${number} has no higher sequence number`);
    if (before?.answeredAt !== undefined) this.gapsMs.push(this.lastAt - before.answeredAt);
    else if (before) this.faults.push(`${number} came before ${before.number} was answered`);
  }

  /** Throws unless every event came once and, if it had to, in its turn. */
  verify(): void {
    const [fault] = this.hasAll ? this.faults : [`only ${this.count} came`];
    if (fault) throw new Error(`Of the events, ${fault}`);
  }
}
