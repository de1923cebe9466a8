type Sleep = (ms: number, signal: AbortSignal) => Promise<void>;

/** Work that runs beside a loop, which sleeps until some of it ends or a time comes. */
export class Tasks {
  private readonly running = new Set<unknown>();
  private woken = false;
  private resume?: () => void;
  private alarm?: { at: number; cancel: AbortController };

  constructor(
    private readonly sleep: Sleep,
    private readonly onFault: (error: unknown) => void,
  ) {}

  get size(): number {
    return this.running.size;
  }

  has(name: string): boolean {
    return this.running.has(name);
  }

  /**
   * Does nothing while a task of this name is running. `onEnd` runs at the very moment that the name comes free.
   * A `finally` in `work` comes a little sooner, and the loop can run in between.
   */
  start(name: string, work: () => Promise<unknown>, onEnd?: () => void): void {
    if (this.has(name)) return;
    this.running.add(name);
    void work()
      .catch(this.onFault)
      .then(() => {
        this.running.delete(name);
        onEnd?.();
        this.wake();
      });
  }

  wake(): void {
    this.woken = true;
    this.resume?.();
  }

  /** May end early: an alarm that is set already is kept unless it is too late, since most waits are cut short. */
  async waitUntil(at: number, now: number): Promise<void> {
    if (!this.woken) {
      if (!this.alarm || this.alarm.at > at) this.setAlarm(at, now);
      await new Promise<void>((resolve) => {
        this.resume = resolve;
      });
    }
    this.woken = false;
  }

  private setAlarm(at: number, now: number): void {
    this.cancelAlarm();
    const alarm = { at, cancel: new AbortController() };
    this.alarm = alarm;
    void this.sleep(Math.ceil(at - now), alarm.cancel.signal).then(() => {
      if (this.alarm !== alarm) return;
      this.alarm = undefined;
      this.wake();
    });
  }

  cancelAlarm(): void {
    this.alarm?.cancel.abort();
    this.alarm = undefined;
  }
}
