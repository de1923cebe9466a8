import { systemClock } from "../../functions/async/system-clock.ts";

/** The real time plus whatever has been skipped. One cloud's stand-ins and hosted bundles all read it. */
export class SkippingClock {
  skippedMs = 0;
  /** Invocations under way. Their sleeps and timeouts run in real time, which a skip would falsify. */
  invocations = 0;
  readonly sleep = systemClock.sleep;
  readonly now = (): number => Date.now() + this.skippedMs;

  skipTo(at: number): void {
    if (this.invocations > 0) throw new Error("The clock cannot skip during an invocation");
    this.skippedMs += Math.max(Math.ceil(at) - this.now(), 0);
  }
}
