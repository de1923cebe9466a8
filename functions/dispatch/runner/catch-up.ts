import { CATCH_UP_STOPS_AFTER, type CatchUp } from "../../model/catch-up.ts";
import { idAfter } from "../../model/ids.ts";
import type { Held } from "../../model/probes.ts";
import type { Subscription } from "../../model/subscription.ts";
import { earliest, NEVER, SECOND_MS } from "../../model/time.ts";
import { take } from "../../store/streams.ts";
import type { Table } from "../../store/table.ts";
import { scanEndpoint } from "../../store/unsent.ts";

const PAGE_SIZE = 100;
/** The second pass finds what the first could not: attempts that were still under way, and rows the index showed late. */
const SECOND_PASS_AFTER_MS = 30 * SECOND_MS;
const MIN_GAP_BETWEEN_PASSES_MS = 2 * SECOND_MS;
const MAX_TYPES_REMEMBERED = 20;

/** Goes through the webhooks that await a retry, oldest first, after an outage has ended. */
export class CatchUpScan {
  private page: Held[] = [];
  private onLastPage = false;
  private failures: Map<string, number>;
  /** The event types of attempts under way, by webhook. */
  private readonly pending = new Map<string, string>();
  private readonly accepted = new Set<string>();

  constructor(
    private readonly table: Table,
    private progress: CatchUp | undefined,
  ) {
    this.failures = new Map(progress?.failures);
  }

  follow({ catchUp, health: { catchUpAt = 0 } }: Subscription, now: number): void {
    const isNew = catchUpAt > (this.progress?.endedAt ?? 0);
    if (!isNew && (catchUp || this.progress?.dueAt === undefined)) return;
    const passes = catchUp && { dueAt: now, againAt: now + SECOND_PASS_AFTER_MS };
    this.progress = { endedAt: catchUpAt, failures: [], ...passes };
    this.failures.clear();
    this.page = [];
    this.onLastPage = false;
  }

  get dueAt(): number {
    return this.progress?.dueAt ?? NEVER;
  }

  needsReading(now: number): boolean {
    return this.dueAt <= now && this.page.length === 0;
  }

  async read(subscription: Subscription): Promise<void> {
    const { progress } = this;
    const scan = scanEndpoint(this.table, subscription, {
      groups: ["waiting"],
      from: progress?.from,
      expect: PAGE_SIZE,
    });
    const page = await take(scan, PAGE_SIZE);
    if (progress !== this.progress) return;
    this.page = page;
    this.onLastPage = page.length < PAGE_SIZE;
    this.endPassIfDone();
  }

  private endPassIfDone(): void {
    if (!this.progress || !this.onLastPage || this.page.length > 0) return;
    Object.assign(this.progress, { dueAt: this.progress.againAt, againAt: undefined, from: undefined });
    this.onLastPage = false;
  }

  private shift(): void {
    const passed = this.page.shift();
    if (passed && this.progress) this.progress.from = idAfter(passed.id);
    this.endPassIfDone();
  }

  private failuresOf(eventType: string): number {
    return this.failures.get(eventType) ?? 0;
  }

  /** Until one of a type has got through, no more are started than may still fail. */
  peek(): string | undefined {
    while (this.page[0] && this.failuresOf(this.page[0].eventType) >= CATCH_UP_STOPS_AFTER) this.shift();
    const [next] = this.page;
    if (!next || this.accepted.has(next.eventType)) return next?.id;
    const underWay = [...this.pending.values()].filter((type) => type === next.eventType).length;
    return this.failuresOf(next.eventType) + underWay < CATCH_UP_STOPS_AFTER ? next.id : undefined;
  }

  /** Removes the webhook that `peek` has just named. */
  take(): void {
    const [next] = this.page;
    if (next) this.pending.set(next.id, next.eventType);
    this.shift();
  }

  /** `sent` is undefined if no attempt was made. */
  ended(id: string, sent?: boolean): void {
    const eventType = this.pending.get(id);
    this.pending.delete(id);
    if (eventType === undefined || sent === undefined) return;
    if (sent) {
      this.accepted.add(eventType);
      if (this.failuresOf(eventType) < CATCH_UP_STOPS_AFTER) this.failures.delete(eventType);
    } else {
      this.accepted.delete(eventType);
      this.failures.set(eventType, this.failuresOf(eventType) + 1);
    }
  }

  /** A webhook had to be passed over until `at`. */
  comeBack(at: number, now: number): void {
    if (!this.progress) return;
    const time = this.dueAt <= now ? "againAt" : "dueAt";
    this.progress[time] = earliest(this.progress[time], Math.max(at, now + MIN_GAP_BETWEEN_PASSES_MS));
  }

  memory(): CatchUp | undefined {
    const worst = [...this.failures].sort((a, b) => b[1] - a[1]).slice(0, MAX_TYPES_REMEMBERED);
    return this.progress && { ...this.progress, failures: this.progress.dueAt === undefined ? [] : worst };
  }
}
