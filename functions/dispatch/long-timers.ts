import { Unavailable } from "../aws/fault.ts";
import { SECOND_MS } from "../model/time.ts";
import type { Due } from "../store/due.ts";
import { MAX_SQS_DELAY_MS } from "../timers/timers.ts";
import type { DispatchContext } from "./context.ts";

/** In some regions Scheduler creates 250 schedules a second for the whole account, and the worker needs some. */
const SPACING_MS = SECOND_MS / 200;
/** How far behind its pace a sweep may fall and still make it up in a burst. */
const BURST_MS = 200;

/** Arms the timers that are too long for SQS, no faster than Scheduler takes them. After a restore that is all of them. */
export class LongTimers {
  private slotAt = 0;

  constructor(
    private readonly call: DispatchContext,
    private readonly hasTime: () => boolean,
  ) {}

  includes({ dueAt }: Due): boolean {
    return dueAt - this.call.clock.now() > MAX_SQS_DELAY_MS;
  }

  /** Keeps trying, since others in the account share the quota. False if time ran out first. */
  async arm({ timer, dueAt }: Due): Promise<boolean> {
    const { clock, timers, telemetry } = this.call;
    while (this.hasTime()) {
      this.slotAt = Math.max(this.slotAt + SPACING_MS, clock.now() - BURST_MS);
      if (this.slotAt > clock.now()) await clock.sleep(this.slotAt - clock.now());
      try {
        await timers.arm(timer, dueAt);
        return true;
      } catch (error) {
        if (!(error instanceof Unavailable)) throw error;
        telemetry.fault("sweep", error);
        await clock.sleep(SECOND_MS);
      }
    }
    return false;
  }
}
