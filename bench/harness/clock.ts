import { systemClock } from "../../functions/async/system-clock.ts";

/** The real time plus whatever has been skipped. The stand-ins and the hosted bundles all read it. */
export const clock = {
  skippedMs: 0,
  now: (): number => Date.now() + clock.skippedMs,
  sleep: systemClock.sleep,
  skipTo(at: number): void {
    clock.skippedMs += Math.max(Math.ceil(at) - clock.now(), 0);
  },
};
