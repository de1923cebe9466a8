import { pauseAskedBy } from "../../model/load.ts";
import type { Outcome } from "../../model/outcome.ts";
import { latencyOf, MAX_WINDOW, observe, occupiesMs, type Pace, paceFor } from "../../model/pace.ts";
import type { Runner } from "../../model/runner.ts";
import type { Subscription } from "../../model/subscription.ts";
import { type Clock, SECOND_MS } from "../../model/time.ts";
import { timeoutMsOf } from "../attempt.ts";
import { Occupied } from "./occupied.ts";

/** What the steps of one invocation have between them. */
export interface Resources {
  steps: number;
  sockets: number;
  payloadBytes: number;
}

/** Lambda has 1,024 file descriptors, and idle sockets and AWS calls need some too. */
const MAX_SOCKETS = MAX_WINDOW;
const MAX_PAYLOAD_BYTES = 64 * 1024 * 1024;
const MAX_CLAIMS = 100;

/** A limit's worth of requests is spread over a little more than a second, since the network bunches them a little. */
const RATE_PERIOD_MS = 1030;
/** Timers are not exact. A request that is up to a tenth of the spacing late, within these bounds, does not move the next. */
const RATE_SLACK_MS = { least: 3, most: 10 };
/** Webhooks are claimed this long before their turn, so that the table's round trips do not idle the endpoint. */
const CLAIM_AHEAD_MS = 200;

const CARRY_STEP_MS = SECOND_MS / 2;

type Memory = Pick<Runner, "pace" | "lastSlotAt" | "carried">;

/** Decides when the next request to an endpoint may start: by its limits, its window and its Retry-After. */
export class Gate {
  pace: Pace;
  private readonly requests = new Set<{ startedAt: number }>();
  private lastSlotAt: number;
  private askedPauseUntil = 0;
  /** Places in the window that are taken, though not by a request of this step. */
  private occupied: Occupied;

  constructor(
    private readonly clock: Clock,
    private readonly resources: Resources,
    private subscription: Subscription,
    memory: Memory,
  ) {
    this.pace = paceFor(subscription, memory.pace, clock.now());
    this.lastSlotAt = memory.lastSlotAt ?? 0;
    this.occupied = new Occupied(memory.carried);
  }

  follow(subscription: Subscription): void {
    if (subscription.urlVersion !== this.subscription.urlVersion) this.askedPauseUntil = 0;
    this.subscription = subscription;
    this.pace = paceFor(subscription, this.pace, this.clock.now());
  }

  get inFlight(): number {
    return this.requests.size;
  }

  get pausedUntil(): number {
    return Math.max(this.askedPauseUntil, this.subscription.load.pausedUntil ?? 0);
  }

  private get maxWindow(): number {
    return this.subscription.maxConcurrency ?? MAX_WINDOW;
  }

  private get nextSlotAt(): number {
    const { rateLimit } = this.subscription;
    return Math.max(rateLimit ? this.lastSlotAt + RATE_PERIOD_MS / rateLimit : 0, this.pausedUntil);
  }

  /** Places in the window that are free. */
  private places(now: number): number {
    this.occupied = this.occupied.at(now);
    const taken = this.occupied.count + this.inFlight;
    return Math.min(Math.max(Math.floor(this.pace.window), 1), this.maxWindow) - taken;
  }

  private room(now: number): number {
    const { steps, sockets } = this.resources;
    return Math.min(this.places(now), Math.ceil(MAX_SOCKETS / steps) - this.inFlight, MAX_SOCKETS - sockets);
  }

  isOpen(now: number): boolean {
    return this.nextSlotAt <= now && this.room(now) > 0;
  }

  private soonestWith(places: number, now: number): number {
    const { count, nextFreedAt } = this.occupied;
    return Math.ceil(Math.max(this.nextSlotAt, places <= 0 && count > 0 ? nextFreedAt : now));
  }

  /** When to try it again. One of its own requests may end sooner, which wakes the step by itself. */
  opensAt(now: number): number {
    return this.soonestWith(this.places(now), now);
  }

  /** It stays shut until then even if all of its own requests end, so a webhook leased now would be given back. */
  shutUntil(now: number): number {
    return this.soonestWith(this.places(now) + this.inFlight, now);
  }

  /** How many webhooks should be claimed and waiting. */
  claimsWanted(now: number): number {
    const { steps, payloadBytes } = this.resources;
    if (this.shutUntil(now) > now + CLAIM_AHEAD_MS || payloadBytes > MAX_PAYLOAD_BYTES) return 0;
    const freedSoon = (Math.min(this.pace.window, this.maxWindow) * CLAIM_AHEAD_MS) / latencyOf(this.pace);
    const ahead = this.pace.latencyMs === undefined ? 0 : Math.floor(freedSoon);
    const slotsSoon =
      ((this.subscription.rateLimit ?? Number.POSITIVE_INFINITY) * CLAIM_AHEAD_MS) / SECOND_MS;
    return Math.min(this.room(now) + ahead, Math.ceil(slotsSoon), Math.ceil(MAX_CLAIMS / steps));
  }

  /** Starts `request` at once. Pings and probes keep to the limits too, but say nothing about capacity. */
  async send(request: () => Promise<Outcome>, { learn }: { learn: boolean }): Promise<Outcome> {
    const { urlVersion, rateLimit } = this.subscription;
    if (rateLimit) {
      const slackMs = Math.min(
        Math.max(RATE_PERIOD_MS / rateLimit / 10, RATE_SLACK_MS.least),
        RATE_SLACK_MS.most,
      );
      this.lastSlotAt = Math.max(this.nextSlotAt, this.clock.now() - slackMs);
    }
    const sample = {
      startedAt: this.clock.now(),
      generation: this.pace.generation,
      inFlight: this.inFlight + 1,
    };
    this.requests.add(sample);
    this.resources.sockets++;
    const outcome = await request().finally(() => {
      this.requests.delete(sample);
      this.resources.sockets--;
    });
    if (urlVersion !== this.subscription.urlVersion) return outcome;
    this.askedPauseUntil = Math.max(this.askedPauseUntil, pauseAskedBy(outcome));
    if (!learn) return outcome;
    const limits = { timeoutMs: timeoutMsOf(this.subscription), maxWindow: this.maxWindow };
    this.pace = observe(this.pace, { ...sample, outcome }, limits);
    const until = Math.ceil(outcome.startedAt + occupiesMs(this.pace, outcome));
    if (until > outcome.endedAt) this.occupied.add({ count: 1, until });
    return outcome;
  }

  /** The window is only an estimate, so the next step may assume that slow answers take their usual time. A limit is not. */
  private get usualLatencyMs(): number | undefined {
    const { latencyMs = 0 } = this.pace;
    return latencyMs > SECOND_MS && !this.subscription.maxConcurrency ? latencyMs : undefined;
  }

  /** Whether the next step would get anything done beside the requests that are in flight. */
  isWorthHandingOver(now: number): boolean {
    return this.usualLatencyMs !== undefined || this.places(now) >= this.inFlight;
  }

  private freedAt(startedAt: number, now: number): number {
    const usualEnd = startedAt + (this.usualLatencyMs ?? 0);
    return usualEnd > now ? usualEnd : startedAt + timeoutMsOf(this.subscription) + SECOND_MS;
  }

  /** Places that are still taken are counted by the half second in which they come free, to keep the item small. */
  memory(now: number): Memory {
    const inFlight = [...this.requests].map(({ startedAt }) => ({
      count: 1,
      until: this.freedAt(startedAt, now),
    }));
    const counts = new Map<number, number>();
    for (const { count, until } of [...this.occupied.places, ...inFlight].filter(
      (place) => place.until > now,
    )) {
      const rounded = Math.ceil(until / CARRY_STEP_MS) * CARRY_STEP_MS;
      counts.set(rounded, (counts.get(rounded) ?? 0) + count);
    }
    const carried = [...counts].map(([until, count]) => ({ count, until }));
    return { pace: this.pace, lastSlotAt: this.lastSlotAt || undefined, carried: carried[0] && carried };
  }
}
