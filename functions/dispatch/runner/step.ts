import { Tasks } from "../../async/tasks.ts";
import { together } from "../../async/together.ts";
import { withLoad } from "../../endpoints/health.ts";
import { wantsProbe } from "../../model/checks.ts";
import { holdsRetries, isPolled } from "../../model/flow.ts";
import { afterCatchingUp } from "../../model/load.ts";
import { latencyOf, MAX_WINDOW } from "../../model/pace.ts";
import { type Runner, renewLease } from "../../model/runner.ts";
import { earliest, HOUR_MS, NEVER, SECOND_MS } from "../../model/time.ts";
import { SKEW_MS } from "../../model/webhook.ts";
import { changeRunner } from "../../store/runners.ts";
import { checkAtOf } from "../announce.ts";
import { timeoutMsOf } from "../attempt.ts";
import type { DispatchContext } from "../context.ts";
import { BOOKKEEPING_MS } from "../dispatch.ts";
import type { Candidate } from "./backlog.ts";
import { check, probe } from "./check.ts";
import { deliver } from "./deliver.ts";
import { expireOldest } from "./expiry.ts";
import { postpone } from "./keep.ts";
import { type Start, StepState } from "./state.ts";

/** After this long a step starts nothing more, and its runner goes to the back of the queue of timers. */
const STEP_MS = 20 * SECOND_MS;
/** What has been claimed by then is given this long to go. */
const CLOSING_MS = SECOND_MS / 2;
/** A shorter wait is slept through, which costs less than another invocation. */
const MAX_IDLE_MS = 1.5 * SECOND_MS;
const REFRESH_MS = SECOND_MS / 2;
/** A retry that has waited this long for its turn joins the queue, so many at a time. */
const OVERDUE_MS = SECOND_MS;
const POSTPONED_AT_ONCE = 50;
/** Polls find the leases that have ended by themselves. The runner only tidies up after consumers that have gone. */
const ABANDONED_MS = HOUR_MS;
/** An endpoint that was overloaded stays paced for this long after the last sign of it. */
const CALM_MS = 30 * SECOND_MS;
const MAX_NET_FAULTS = 3;

/**
 * One spell of work by an endpoint's runner. Its loop starts whatever can start, and sleeps until something ends
 * or falls due. Everything that waits for AWS or the endpoint runs beside it, so none holds up another.
 */
export class Step {
  readonly state: StepState;
  faults = 0;
  /** Webhooks that have been dealt with. */
  progress = 0;
  private readonly tasks: Tasks;
  /** Absent once another step has taken over. */
  private lease: Runner["lease"];
  private closesAt: number;
  private refreshAt: number;
  private postponeAt = 0;
  private readonly again = new Set<string>();

  constructor(
    private readonly call: DispatchContext,
    start: Start,
  ) {
    this.tasks = new Tasks(call.clock.sleep, (error) => this.onFault(error));
    this.state = new StepState(call, this.tasks, start);
    this.lease = start.runner.lease;
    this.closesAt = call.clock.now() + STEP_MS;
    this.refreshAt = call.clock.now() + REFRESH_MS;
  }

  /** Some of its work has not ended yet. */
  get isBusy(): boolean {
    return this.tasks.size > 0;
  }

  private onFault(error: unknown): void {
    this.call.telemetry.fault("runner", error);
    this.faults++;
  }

  /** Resolves when another step may begin. `finish` waits for the requests that are still in flight then. */
  async run(): Promise<void> {
    const { call, tasks, state } = this;
    for (;;) {
      const now = call.clock.now();
      const spareMs = call.timeLeftMs() - timeoutMsOf(state.subscription) - BOOKKEEPING_MS - CLOSING_MS;
      const mustStop =
        now >= (this.lease?.until ?? 0) - SKEW_MS ||
        state.isGone ||
        this.faults > this.progress + MAX_NET_FAULTS;
      this.closesAt = Math.min(this.closesAt, now + (mustStop ? -CLOSING_MS : spareMs));
      state.isClosing = now >= this.closesAt;
      if (!state.isClosing) this.startWhatIsDue(now);
      const closed = now >= this.closesAt + CLOSING_MS;
      if (closed) state.line.turnAway(NEVER);
      else state.line.move(now);

      const times = this.dueTimes(now);
      if (tasks.size === 0 && Math.max(earliest(...times), now) >= Math.min(now + MAX_IDLE_MS, this.closesAt))
        return;
      if (closed && this.mayLeaveInFlight(now)) return;
      if (now >= this.refreshAt && (!closed || state.gate.inFlight > 0)) {
        this.refreshAt = now + REFRESH_MS;
        tasks.start("refresh", () => this.refresh());
      }
      const wakeTimes = [
        ...times,
        this.refreshAt,
        this.closesAt,
        this.closesAt + CLOSING_MS,
        now + REFRESH_MS,
      ];
      await tasks.waitUntil(earliest(...wakeTimes.filter((at) => at > now)), now);
    }
  }

  /** Slow answers must not keep the next step waiting. Quick ones are worth waiting for, since it cannot see them end. */
  private mayLeaveInFlight(now: number): boolean {
    const { gate, line } = this.state;
    const slow = latencyOf(gate.pace) > SECOND_MS || now >= this.closesAt + CLOSING_MS + SECOND_MS;
    return (
      slow &&
      gate.inFlight > 0 &&
      line.length === 0 &&
      !this.tasks.has("check") &&
      gate.isWorthHandingOver(now)
    );
  }

  async finish(): Promise<void> {
    const { call, tasks } = this;
    while (tasks.size > 0) await tasks.waitUntil(call.clock.now() + STEP_MS, call.clock.now());
    tasks.cancelAlarm();
  }

  /** The times at which there is something to do. Those that have passed are waiting for a task or the gate. */
  dueTimes(now: number): number[] {
    const { backlog, catchUp, gate, line, subscription, isHeld, expiry } = this.state;
    const upkeep = [
      Math.max(backlog.nextDueAt + this.graceMs, this.postponeAt),
      backlog.hasUnreadDue ? now : NEVER,
      // Webhooks may be blocked behind a retry. Renewing their holds is what keeps their events from expiring.
      isHeld || backlog.nextDueAt !== NEVER ? (expiry?.at ?? now) : NEVER,
    ];
    if (this.call.config.paused) return upkeep;
    const sendTimes = [
      backlog.hasQueue || line.length > 0 || wantsProbe(subscription) ? now : NEVER,
      holdsRetries(subscription) ? NEVER : backlog.nextDueAt,
      isHeld ? NEVER : catchUp.dueAt,
      checkAtOf(this.call, subscription) ?? NEVER,
    ];
    const opensAt = gate.opensAt(now);
    return [...upkeep, ...sendTimes.map((at) => Math.max(at, opensAt)), backlog.lookAt, this.directAt(now)];
  }

  private get graceMs(): number {
    if (isPolled(this.state.subscription)) return ABANDONED_MS;
    return this.call.config.paused || holdsRetries(this.state.subscription) ? 0 : OVERDUE_MS;
  }

  /** When a paced endpoint may go back to `direct`, if nothing is waiting for it. */
  private directAt(now: number): number {
    const { backlog, gate, line, subscription, isHeld } = this.state;
    const { paced, changedAt = 0 } = subscription.load;
    const waiting = backlog.hasQueue || backlog.nextDueAt <= now || line.length > 0;
    if (!paced || waiting || isHeld || subscription.health.outage) return NEVER;
    const { narrowedAt = 0, noise, window } = gate.pace;
    const troubleAt = Math.max(narrowedAt, paced === "capacity" && noise === 0 ? changedAt : 0);
    return Math.max(window >= MAX_WINDOW ? 0 : troubleAt + CALM_MS, gate.pausedUntil);
  }

  private startWhatIsDue(now: number): void {
    const { call, tasks, state } = this;
    const { backlog } = state;
    if (!tasks.has("read") && backlog.needsReading(now)) tasks.start("read", () => backlog.read());
    if ((state.expiry?.at ?? 0) <= now) tasks.start("expire", () => expireOldest(state));
    if (!call.config.paused) this.startRequests(now);
    this.postponeOverdue(now);
  }

  private startRequests(now: number): void {
    const { call, tasks, state } = this;
    const { catchUp, gate, line, subscription } = state;
    if (!state.isHeld && catchUp.needsReading(now)) tasks.start("catch up", () => catchUp.read(subscription));
    if (wantsProbe(subscription) && gate.opensAt(now) <= now) tasks.start("check", () => probe(state));
    if ((checkAtOf(call, subscription) ?? NEVER) <= now && gate.isOpen(now))
      tasks.start("check", () => check(state));
    while (line.length < gate.claimsWanted(now)) {
      const candidate = this.takeOldest(now);
      if (!candidate) break;
      this.work(candidate, () => deliver(state, candidate));
    }
    if (this.directAt(now) <= now) tasks.start("direct", () => this.goDirect());
  }

  private takeOldest(now: number): Candidate | undefined {
    const { backlog, catchUp, subscription, isHeld } = this.state;
    const dueId = holdsRetries(subscription) ? undefined : backlog.peek(now);
    const extraId = isHeld ? undefined : catchUp.peek();
    if (extraId === undefined || (dueId !== undefined && dueId <= extraId))
      return dueId === undefined ? undefined : backlog.take(dueId);
    catchUp.take();
    return { id: extraId, extra: "catch_up" };
  }

  private postponeOverdue(now: number): void {
    if (now < this.postponeAt) return;
    for (let count = 0; count < POSTPONED_AT_ONCE; count++) {
      const candidate = this.state.backlog.takeDue(now - this.graceMs);
      if (!candidate) return;
      this.work(candidate, () => postpone(this.state, candidate));
    }
    this.postponeAt = now + REFRESH_MS;
  }

  /** A webhook has one task at a time. If it has one already, it is looked at again when that ends. */
  private work({ id, extra }: Candidate, task: () => Promise<unknown>): void {
    const { backlog, catchUp } = this.state;
    if (this.tasks.has(id)) {
      if (extra) catchUp.ended(id);
      else this.again.add(id);
      return;
    }
    const run = async (): Promise<void> => {
      await task();
      this.progress++;
    };
    this.tasks.start(id, run, () => {
      if (extra) catchUp.ended(id);
      if (this.again.delete(id)) backlog.addTimed({ id, dueAt: this.call.clock.now() });
    });
  }

  private goDirect(): Promise<void> {
    const random = this.state.gate.pace.noise > 0;
    return this.state.change((current) => withLoad(current, afterCatchingUp(current.load, random)));
  }

  private async refresh(): Promise<void> {
    const { call, state } = this;
    const [{ after: runner }] = await together([
      changeRunner(call.table, state.subscription, (current) =>
        renewLease(current, this.lease?.id, call.clock.now()),
      ),
      state.change((current) => current),
      state.followFormat(),
    ]);
    this.lease = runner.lease?.id === this.lease?.id ? runner.lease : undefined;
    state.backlog.hear(runner);
  }
}
