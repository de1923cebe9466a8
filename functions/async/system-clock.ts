import { setTimeout } from "node:timers/promises";

export const systemClock = {
  now: (): number => Date.now(),
  sleep: (ms: number, signal?: AbortSignal): Promise<void> =>
    setTimeout(ms, undefined, { signal }).catch(() => undefined),
};
