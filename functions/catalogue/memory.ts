import QuickLRU from "quick-lru";
import { perInvocation } from "../async/per-invocation.ts";
import { SECOND_MS } from "../model/time.ts";
import type { CatalogueContext } from "./context.ts";

/** How long another process's change to the catalogue can go unseen. */
const REMEMBER_MS = 10 * SECOND_MS;

type Copies = QuickLRU<string, { value: unknown; readAt: number }>;

/** By configuration, which lives as long as its process. */
const memories = new WeakMap<object, Copies>();
const readings = perInvocation<Promise<unknown>>();

function copiesOf({ config }: CatalogueContext): Copies {
  const copies = memories.get(config) ?? new QuickLRU({ maxSize: 5000 });
  memories.set(config, copies);
  return copies;
}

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
export function forget({ config }: CatalogueContext): void {
  memories.delete(config);
}
