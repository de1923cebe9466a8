import { together } from "../async/together.ts";
import type { DispatchContext } from "../dispatch/context.ts";
import { leaseToConsumer } from "../model/polling.ts";
import type { Subscription } from "../model/subscription.ts";
import { SECOND_MS } from "../model/time.ts";
import type { Webhook } from "../model/webhook.ts";
import { readWebhook, saveWebhook } from "../store/webhooks.ts";
import { Candidates } from "./candidates.ts";
import { isAvailable, type Prepared, prepare } from "./prepare.ts";

/** So many of the largest events fill an answer. Once their size is known, a poll reads as many as should fit. */
const FIRST_EVENTS = 20;
/** However much of the index is out of date, a poll stops here. */
const MAX_ROWS_READ = 1000;
const MAX_ROUNDS = 12;
const RESERVE_MS = 15 * SECOND_MS;

export interface PollRequest {
  max: number;
  leaseMs: number;
  /** The room in the answer, and how much of it a webhook takes. */
  maxBytes: number;
  bytesOf(prepared: Prepared): number;
}

type Sized = Prepared & { size: number };

/** One poll. In each round it reads some rows, prepares those that are available, and leases them. */
class Poll {
  readonly leased: Prepared[] = [];
  private readonly candidates: Candidates;
  private bytes = 0;
  private isFull = false;
  private rowsRead = 0;
  /** Rows of the last round that the index should not have shown. More are likely to follow them. */
  private stale = 0;

  constructor(
    private readonly call: DispatchContext,
    private readonly subscription: Subscription,
    private readonly request: PollRequest,
  ) {
    this.candidates = new Candidates(call.table, subscription, request.max, call.clock.now());
  }

  async run(): Promise<void> {
    for (let round = 0; round < MAX_ROUNDS && this.wanted > 0; round++) {
      if (round > 0 && this.call.timeLeftMs() < RESERVE_MS) return;
      const available = await this.readAvailable();
      if (!available) return;
      const prepared = await together(available.map((one) => prepare(this.call, this.subscription, one)));
      await this.leaseAll(this.fitting(prepared.filter((one) => one !== undefined)));
    }
  }

  private get wanted(): number {
    const { max, maxBytes } = this.request;
    const { length } = this.leased;
    const likelyToFit =
      length === 0 ? FIRST_EVENTS : Math.floor((length * (maxBytes - this.bytes)) / this.bytes);
    return this.isFull ? 0 : Math.min(max - length, likelyToFit);
  }

  /** Undefined if there is no more to read. */
  private async readAvailable(): Promise<Webhook[] | undefined> {
    const { call, candidates, wanted } = this;
    const count = Math.min(wanted + 3 * this.stale, MAX_ROWS_READ - this.rowsRead);
    const ids = count > 0 ? await candidates.next(count) : [];
    if (ids.length === 0) return undefined;
    const rows = await together(ids.map((id) => readWebhook(call.table, this.subscription.tenantId, id)));
    const available = rows.filter((row) => isAvailable(row, call.clock.now()));
    this.rowsRead += rows.length;
    this.stale = rows.length - available.length;
    candidates.putBack(available.slice(wanted).map(({ id }) => id));
    return available.slice(0, wanted);
  }

  /** The first always fits, so that no webhook can stop the queue. */
  private fitting(prepared: Prepared[]): Sized[] {
    const sized: Sized[] = [];
    let { bytes } = this;
    for (const one of prepared) {
      const size = this.request.bytesOf(one);
      this.isFull = bytes > 0 && bytes + size > this.request.maxBytes;
      if (this.isFull) break;
      bytes += size;
      sized.push({ ...one, size });
    }
    return sized;
  }

  /** Consumers that have read the same rows race for the first alone, and the losers leave the rest to the winner. */
  private async leaseAll([first, ...rest]: Sized[]): Promise<void> {
    if (!first) return;
    if (await this.lease(first)) {
      await together(rest.map((one) => this.lease(one)));
    } else {
      this.isFull = false;
      this.candidates.scatter();
    }
  }

  private async lease(one: Sized): Promise<boolean> {
    const { table, clock } = this.call;
    // The runner is not told: it has nothing to send, and wakes by itself before any hold ends.
    const leased = leaseToConsumer(one.webhook, this.request.leaseMs, clock.now());
    if (!(await saveWebhook(table, leased, clock.now()))) return false;
    this.leased.push(one);
    this.bytes += one.size;
    return true;
  }
}

/** Leases the oldest webhooks that are waiting, and returns them oldest first. */
export async function poll(
  call: DispatchContext,
  subscription: Subscription,
  request: PollRequest,
): Promise<Prepared[]> {
  const run = new Poll(call, subscription, request);
  await run.run().catch((error: unknown) => {
    // What has been leased would otherwise be out of everyone's reach until its lease ends.
    if (run.leased.length === 0) throw error;
    call.telemetry.fault("poll", error);
  });
  return run.leased.sort((a, b) => (a.webhook.id < b.webhook.id ? -1 : 1));
}
