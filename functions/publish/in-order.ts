import { perInvocation } from "../async/per-invocation.ts";
import { sequenceOf } from "../model/order.ts";

/**
 * How an event keeps its place among those of its ordering key that one invocation handles side by side.
 * Those with no key count as one more, so that the history and the queue have a batch in the order of its list.
 */
export interface Place {
  /** Resolves when the earlier ones have chosen their webhooks' ids, or will not. A recover goes in the order of those. */
  earlierPlanned: Promise<unknown>;
  planned(): void;
  /** Resolves when the earlier ones' webhooks are stored. It rejects if any is not, for this one must not overtake it. */
  earlierStored: Promise<unknown>;
  /** Lets the next one go on, without waiting for this one's attempts. */
  stored(): void;
}

const lastOf = perInvocation<{ planned?: Promise<unknown>; stored?: Promise<unknown> }>();

function signal(): { given: Promise<void>; give(): void } {
  let give = (): void => undefined;
  const given = new Promise<void>((resolve) => {
    give = resolve;
  });
  return { given, give };
}

/**
 * Events take their places in the order of the calls, so nothing may be awaited between deciding that order and calling.
 * `tenant` is its key or its id, so long as an invocation keeps to one. `work` begins once `after` has resolved.
 */
export function inOrder<T>(
  call: object,
  tenant: string,
  orderingKey: string | undefined,
  work: (place: Place) => Promise<T>,
  after?: Promise<unknown>,
): Promise<T> {
  // Keeping its place while it waits would hold up those behind it, which is right only for those of its key.
  if (after && orderingKey === undefined) return after.then(() => inOrder(call, tenant, undefined, work));
  const sequence = orderingKey === undefined ? "" : sequenceOf(orderingKey);
  const last = lastOf(call, `${tenant}#${sequence}`, () => ({}));
  const [earlierPlanned, earlierStored] = [Promise.resolve(last.planned), Promise.resolve(last.stored)];
  const [planned, stored] = [signal(), signal()];
  const place = { earlierPlanned, planned: planned.give, earlierStored, stored: stored.give };
  const working = after ? after.then(() => work(place)) : work(place);
  last.planned = Promise.allSettled([earlierPlanned, Promise.race([planned.given, stored.given, working])]);
  last.stored = Promise.all([earlierStored, Promise.race([stored.given, working])]);
  // Only an ordered subscription waits for it.
  for (const promise of [earlierStored, last.stored]) promise.catch(() => undefined);
  return working;
}
