import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Refusal } from "./api.ts";

export const LIVE_MS = 5000;
export const SLOW_MS = 30_000;

const MS_PER_ROW = 10;
const SLOWEST_MS = 10 * SLOW_MS;

/** For an answer that the API reads `rows` to give. Up to 30,000, an open tab then costs 100 rows a second. */
export const gapForRows = (rows: number, shortestMs: number): number =>
  Math.min(SLOWEST_MS, Math.max(shortestMs, rows * MS_PER_ROW));

export interface Resource<T> {
  data?: T;
  /** Of the latest load. Earlier data stays beside it. */
  error?: Refusal;
}

const mounted = new Set<() => Promise<void>>();

export async function refreshAll(): Promise<void> {
  await Promise.all([...mounted].map((refresh) => refresh()));
}

document.addEventListener("visibilitychange", () => document.hidden || refreshAll());

/**
 * Loads when `key` changes, after every action, and `everyMs` after each load while the tab is in view.
 * With no `everyMs` it loads only until it has succeeded, and with no `key` not at all. A load that is
 * only due to time is given the last one's data.
 */
export function useResource<T>(
  key: string | undefined,
  load: (before?: T) => Promise<T>,
  everyMs?: number | ((data: T) => number),
): Resource<T> {
  const [state, setState] = useState<Resource<T> & { key?: string }>({});
  useLayoutEffect(() => {
    if (key === undefined) return;
    let latest = 0;
    let timer: number | undefined;
    let gapMs = 0;
    async function refresh(before?: T): Promise<void> {
      clearTimeout(timer);
      const mine = ++latest;
      const result: Resource<T> = await load(before).then(
        (data) => ({ data }),
        (error) => ({ error }),
      );
      if (mine !== latest) return;
      setState((shown) => ({ key, data: shown.key === key ? shown.data : undefined, ...result }));
      if (!everyMs && !result.error) return void mounted.delete(refresh);
      if (typeof everyMs !== "function") gapMs = everyMs ?? LIVE_MS;
      // What has its own pace may be costly, and may have failed for being so.
      else gapMs = result.data ? everyMs(result.data) : Math.min(SLOWEST_MS, Math.max(LIVE_MS, 2 * gapMs));
      timer = window.setTimeout(() => document.hidden || refresh(result.data), gapMs);
    }
    mounted.add(refresh);
    refresh();
    return () => {
      latest++;
      clearTimeout(timer);
      mounted.delete(refresh);
    };
  }, [key]);
  return state.key === key ? state : {};
}

export interface Action {
  busy: boolean;
  error?: Refusal;
  /** Does nothing while an earlier run is under way, so a double click acts once. */
  run(work: () => Promise<unknown>): Promise<void>;
}

export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, "run">>({ busy: false });
  const running = useRef(false);
  async function run(work: () => Promise<unknown>): Promise<void> {
    if (running.current) return;
    running.current = true;
    setState({ busy: true });
    const error = await work().then(
      () => undefined,
      (thrown: Refusal) => thrown,
    );
    await refreshAll();
    running.current = false;
    setState({ busy: false, error });
  }
  return { ...state, run };
}

/** A flag that lowers itself. */
export function useBriefly<T>(durationMs: number): [T | undefined, (value: T) => void] {
  const [value, setValue] = useState<T | undefined>(undefined);
  useEffect(() => {
    const timer = setTimeout(() => setValue(undefined), durationMs);
    return () => clearTimeout(timer);
  }, [value]);
  return [value, setValue];
}
