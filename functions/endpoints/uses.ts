import { together } from "../async/together.ts";
import { CREATE_ABANDONED_MS, type Subscription, type SubscriptionRef } from "../model/subscription.ts";
import { take } from "../store/streams.ts";
import { readSubscription } from "../store/subscriptions.ts";
import { readOwner } from "../store/tenants.ts";
import { positionOf, removeUse, type Shared, saveUse, scanUses, type Use } from "../store/uses.ts";
import type { EndpointContext } from "./context.ts";

const PAGE_SIZE = 100;

const NAMED: Record<Shared["kind"], (subscription: Subscription) => string | undefined> = {
  format: ({ format }) => format,
  certificate: ({ tls }) => tls?.certificateKey,
};

/** Must succeed before a subscription is stored naming it for the first time, or it could be deleted. */
export function noteUse(
  call: EndpointContext,
  shared: Shared,
  { tenantId, key }: SubscriptionRef,
): Promise<void> {
  return saveUse(call.table, shared, { tenantId, key, at: call.clock.now() });
}

async function userOf(call: EndpointContext, shared: Shared, use: Use): Promise<Subscription | undefined> {
  const subscription = await readSubscription(call.table, use.tenantId, use.key);
  const isNamed = subscription && NAMED[shared.kind](subscription) === shared.key;
  if (isNamed && (await readOwner(call.table, subscription))) return subscription;
  // A younger note may be of a subscription that is still being stored.
  if (use.at < call.clock.now() - CREATE_ABANDONED_MS) await removeUse(call.table, shared, use);
  return undefined;
}

/** Some of the subscriptions that name it. `after` goes on to the rest, if there may be more. */
export async function listUsers(
  call: EndpointContext,
  shared: Shared,
  after?: string,
): Promise<{ users: Subscription[]; after?: string }> {
  const uses = await take(scanUses(call.table, shared, after), PAGE_SIZE);
  const users = await together(uses.map((use) => userOf(call, shared, use)));
  const last = uses[PAGE_SIZE - 1];
  return { users: users.filter((user) => user !== undefined), after: last && positionOf(last) };
}

/** Some subscription that names it, and that `matches`. */
export async function findUser(
  call: EndpointContext,
  shared: Shared,
  matches = (_user: Subscription): boolean => true,
): Promise<Subscription | undefined> {
  let after: string | undefined;
  do {
    const page = await listUsers(call, shared, after);
    const user = page.users.find(matches);
    if (user) return user;
    after = page.after;
  } while (after);
  return undefined;
}
