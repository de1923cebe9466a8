import { randomHex } from "../../model/ids.ts";
import { expect, isRunning, type Runner, withArrivals, withLease } from "../../model/runner.ts";
import type { Subscription } from "../../model/subscription.ts";
import { earliest, MINUTE_MS, NEVER, SECOND_MS } from "../../model/time.ts";
import { changeRunner, saveRunner } from "../../store/runners.ts";
import { RUNNER_LEAD_MS } from "../../timers/timers.ts";
import type { DispatchContext } from "../context.ts";
import type { Step } from "./step.ts";

/** A timer may be a little earlier than it was asked to be, since clocks differ. */
export function isDue({ dueAt = NEVER }: Runner, now: number): boolean {
  return dueAt <= now + RUNNER_LEAD_MS + SECOND_MS / 10;
}

/** Undefined if another step has it. */
export async function takeLease(
  call: DispatchContext,
  found: Runner,
  { maxConcurrency }: Subscription,
): Promise<Runner | undefined> {
  const id = randomHex(12);
  const leased = (runner: Runner): Runner => {
    const now = call.clock.now();
    return isRunning(runner, now) || !isDue(runner, now)
      ? runner
      : withLease(runner, id, maxConcurrency, now);
  };
  const runner =
    (await saveRunner(call.table, leased(found))) ?? (await changeRunner(call.table, found, leased)).after;
  return runner.lease?.id === id ? runner : undefined;
}

/** After a fault the next step comes after half the time that the runner has been stuck, within these bounds. */
const RETRY_MS = { least: SECOND_MS, most: MINUTE_MS };

function retryAt({ dueAt = NEVER }: Runner, now: number): number {
  return now + Math.min(Math.max((now - dueAt) / 2, RETRY_MS.least), RETRY_MS.most);
}

/** The runner as `step` leaves it, and the time for its next timer. */
function after(call: DispatchContext, runner: Runner, step: Step): { runner: Runner; wakeAt: number } {
  const now = call.clock.now();
  const { backlog, gate, catchUp, probed, expiry, isGone } = step.state;
  backlog.hear(runner);
  if (step.faults > 0 || step.isBusy || call.config.paused) backlog.expectUnnamed(now);
  const known = { ...runner, expected: backlog.stillExpected(runner), announcedAt: backlog.announcedAt };
  const told = withArrivals(known, { arrivals: backlog.ownArrivals }, now);
  if (told.announcedAt !== undefined) backlog.expectUnnamed(told.announcedAt);

  const dueAt = Math.ceil(
    Math.max(earliest(...step.dueTimes(now), runner.checkAt, isGone ? now : NEVER), now),
  );
  const left: Runner = {
    ...told,
    ...gate.memory(now),
    catchUp: catchUp.memory(),
    probed,
    expiry,
    announcedAt: backlog.lookAt === NEVER ? undefined : told.announcedAt,
    dueAt: dueAt === NEVER ? undefined : dueAt,
    lease: undefined,
    checkAt: undefined,
    rearmedAt: undefined,
  };
  // It stays due through a pause, so that the first sweep afterwards finds it.
  if (call.config.paused)
    return { runner: { ...left, dueAt: now }, wakeAt: dueAt < now + MINUTE_MS ? dueAt : NEVER };
  if (step.faults === 0) return { runner: left, wakeAt: dueAt };
  // A runner that gets nothing done stays overdue, where the alarm can see it.
  const stuck = { ...left, dueAt: step.progress > 0 ? now : runner.dueAt };
  return { runner: stuck, wakeAt: retryAt(stuck, now) };
}

/** Stores what a step has learnt and left undone, and arms the timer for the next. */
export async function handOver(call: DispatchContext, leased: Runner, step: Step): Promise<void> {
  step.state.handedOver = true;
  let wakeAt = NEVER;
  const end = (runner: Runner): Runner => {
    if (runner.lease?.id === leased.lease?.id) {
      const next = after(call, runner, step);
      wakeAt = next.wakeAt;
      return next.runner;
    }
    // Another step has taken over, and does not know what this one wrote.
    wakeAt = call.clock.now();
    return expect(runner, { arrivals: [], unnamed: true }, wakeAt);
  };
  if (!(await saveRunner(call.table, end(leased)))) await changeRunner(call.table, leased, end);
  if (wakeAt !== NEVER)
    await call.timers.arm({ kind: "runner", tenantId: leased.tenantId, key: leased.key }, wakeAt);
}
