import QuickLRU from "quick-lru";
import { perInvocation } from "../async/per-invocation.ts";
import { perProcess } from "../async/per-process.ts";
import { SECOND_MS } from "../model/time.ts";
import type { CatalogueContext } from "./context.ts";

/** How long another process's change to the catalogue can go unseen. */
const REMEMBER_MS = 10 * SECOND_MS;

const copiesOf = perProcess(
  () => new QuickLRU<string, { value: unknown; readAt: number }>({ maxSize: 5000 }),
);
const readings = perInvocation<Promise<unknown>>();

/** What was last read under a name, however long ago. */
export function lastKnown<T>(call: CatalogueContext, name: string): T | undefined {
  return copiesOf(call).get(name)?.value as T | undefined;
}

/** Starts `read` before it returns, unless the process has a copy that is recent enough. */
export async function recall<T>(
  call: CatalogueContext,
  name: string,
  read: () => Promise<T>,
  maxAgeMs = REMEMBER_MS,
): Promise<T> {
  const copies = copiesOf(call);
  const copy = copies.get(name);
  const readAt = call.clock.now();
  if (copy && readAt - copy.readAt < maxAgeMs) return copy.value as T;
  return readings(call, name, async () => {
    const value = await read();
    copies.set(name, { value, readAt });
    return value;
  }) as Promise<T>;
}

/** After a change. A read that is under way puts its result in the old memory, where nobody finds it. */
export function forget(call: CatalogueContext): void {
  copiesOf.forget(call);
}
