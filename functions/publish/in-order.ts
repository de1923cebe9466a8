import { perInvocation } from "../async/per-invocation.ts";
import { sequenceOf } from "../model/order.ts";

/** How an event keeps its place among those of its ordering key that one invocation handles side by side. */
export interface Place {
  /** Resolves when the earlier ones' webhooks are stored. It rejects if any is not, for this one must not overtake it. */
  earlierStored: Promise<unknown>;
  /** Lets the next one go on, without waiting for this one's attempts. */
  stored(): void;
}

const lastOf = perInvocation<{ stored?: Promise<unknown> }>();

/** Events take their places in the order of the calls, so nothing may be awaited between deciding that order and calling. */
export function inOrder<T>(
  call: object,
  tenantId: string,
  orderingKey: string | undefined,
  work: (place?: Place) => Promise<T>,
): Promise<T> {
  if (orderingKey === undefined) return work();
  const last = lastOf(call, `${tenantId}#${sequenceOf(orderingKey)}`, () => ({}));
  const earlierStored = Promise.resolve(last.stored);
  let stored = (): void => undefined;
  const own = new Promise<void>((resolve) => {
    stored = resolve;
  });
  const working = work({ earlierStored, stored });
  last.stored = Promise.all([earlierStored, Promise.race([own, working])]);
  // Only an ordered subscription waits for it.
  for (const promise of [earlierStored, last.stored]) promise.catch(() => undefined);
  return working;
}
