import { setImmediate as nextTurn } from "node:timers/promises";

/** Promises and stream events that follow an answer take a few turns of the event loop to start the next request. */
const QUIET_TURNS = 4;

/** A clock that stands still until a test moves it. Code that sleeps on it waits for that too. */
export function manualClock(at) {
  const sleepers = new Set();
  const working = new Set();
  const clock = {
    at,
    now: () => clock.at,
    sleep: (ms, signal) =>
      new Promise((resolve) => {
        // Only a runner sleeps with a signal. A backoff inside a request has nobody to move the clock for it.
        if (!signal) return resolve(false);
        const sleeper = { until: clock.at + ms, wake: () => resolve(sleepers.delete(sleeper)) };
        sleepers.add(sleeper);
        signal.addEventListener("abort", sleeper.wake);
      }),
    get nextWakeAt() {
      return Math.min(...[...sleepers].map(({ until }) => until));
    },
    wakeSleepers() {
      for (const sleeper of sleepers) if (sleeper.until <= clock.at) sleeper.wake();
    },
    /** Real work, such as a request, that `settle` is to wait for. */
    async track(work) {
      working.add(work);
      try {
        return await work;
      } finally {
        working.delete(work);
      }
    },
    /** Resolves when nothing more can happen until time moves. */
    async settle() {
      for (let quiet = 0; quiet < QUIET_TURNS; quiet = working.size > 0 ? 0 : quiet + 1) {
        await Promise.allSettled(working);
        await nextTurn();
      }
    },
    get isAnyoneAsleep() {
      return sleepers.size > 0;
    },
  };
  return clock;
}
