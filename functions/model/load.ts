import { isOurFault, isOverload, type Outcome } from "./outcome.ts";
import type { Load } from "./subscription.ts";
import { MINUTE_MS, SECOND_MS } from "./time.ts";

// When publishers stop sending to an endpoint themselves and leave it to its runner. As with health, each
// function returns its argument itself when nothing changes.

const SLOW_MS = 5 * SECOND_MS;
const SLOW_AT_SCORE = 3;
const OVERLOADS_TO_PACE = 10;
const OVERLOADS_WITHIN_MS = 10 * SECOND_MS;
const MAX_TOLERANCE = 256;
const MAX_PAUSE_MS = 5 * MINUTE_MS;

/** The time until which an answer's Retry-After pauses the whole endpoint, or 0. */
export function pauseAskedBy({ failure, endedAt }: Outcome): number {
  const waitMs = failure?.retryAfterMs ?? 0;
  return waitMs > 0 ? endedAt + Math.min(waitMs, MAX_PAUSE_MS) : 0;
}

function paceForCapacity(load: Load, now: number): Load {
  return load.paced ? load : { ...load, paced: "capacity", changedAt: now, overloads: undefined };
}

function withSpeed(load: Load, { startedAt, endedAt, failure }: Outcome): Load {
  const { slowness = 0 } = load;
  const step = endedAt - startedAt > SLOW_MS || failure?.code === "timeout" ? 1 : -1;
  const score = Math.min(Math.max(slowness + step, 0), SLOW_AT_SCORE);
  if (score === slowness) return load;
  // New webhooks must not overtake a queue that the runner is still working through.
  if (score === 0)
    return {
      ...load,
      slowness: undefined,
      slow: undefined,
      paced: load.paced ?? (load.slow && "catching_up"),
    };
  if (score < SLOW_AT_SCORE || load.slow) return { ...load, slowness: score };
  return { ...load, slowness: score, slow: true, changedAt: load.paced ? load.changedAt : endedAt };
}

/** A crowd of answers with one Retry-After differs by milliseconds, which is not worth a write each. */
export function withPause(load: Load, outcome: Outcome): Load {
  const pausedUntil = pauseAskedBy(outcome);
  const isNews = pausedUntil > (load.pausedUntil ?? 0) + SECOND_MS / 4;
  return isNews ? { ...paceForCapacity(load, outcome.endedAt), pausedUntil } : load;
}

function withOverload(load: Load, outcome: Outcome): Load {
  if (load.paced || !isOverload(outcome)) return load;
  const now = outcome.endedAt;
  const { since, count } =
    load.overloads && now - load.overloads.since < OVERLOADS_WITHIN_MS
      ? load.overloads
      : { since: now, count: 0 };
  const tooMany = count + 1 >= OVERLOADS_TO_PACE * (load.tolerance ?? 1);
  return tooMany ? paceForCapacity(load, now) : { ...load, overloads: { since, count: count + 1 } };
}

export function afterAttempt(load: Load, outcome: Outcome): Load {
  if (isOurFault(outcome)) return withPause(load, outcome);
  return withOverload(withPause(withSpeed(load, outcome), outcome), outcome);
}

/** The runner has caught up. If pacing did not help, the failures were random, and it takes more of them next time. */
export function afterCatchingUp(load: Load, failuresAreRandom: boolean): Load {
  if (!load.paced) return load;
  const tolerance = failuresAreRandom ? Math.min((load.tolerance ?? 1) * 4, MAX_TOLERANCE) : undefined;
  return { ...load, paced: undefined, pausedUntil: undefined, tolerance };
}
