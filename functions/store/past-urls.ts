import { addressOf } from "../model/destination.ts";
import type { Attempt } from "../model/outcome.ts";
import type { Subscription } from "../model/subscription.ts";
import type { Webhook } from "../model/webhook.ts";
import { keys } from "./keys.ts";
import type { Table } from "./table.ts";

// An attempt names its URL by number: the URL itself could take a webhook's row over one write unit.
// A target's ARN counts as its URL.

/** A number always means the same URL, so this needs no condition and may be written ahead of the change. */
export async function keepUrl(table: Table, subscription: Subscription, expiresAt: number): Promise<void> {
  const { tenantId, key, urlVersion } = subscription;
  const url = addressOf(subscription);
  if (url) await table.put({ ...keys.pastUrl(tenantId, key, urlVersion), url, expiresAt });
}

export async function readPastUrl(
  table: Table,
  tenantId: string,
  subscriptionKey: string,
  urlVersion: number,
): Promise<string | undefined> {
  return (await table.get(keys.pastUrl(tenantId, subscriptionKey, urlVersion)))?.url as string | undefined;
}

/** Format 1 did not number an attempt's URL, so it is known only if the subscription has had no other. */
export async function readAttemptUrl(
  table: Table,
  { tenantId, subscriptionKey }: Webhook,
  subscription: Subscription | undefined,
  { urlVersion }: Attempt,
): Promise<string | undefined> {
  if ((urlVersion ?? 0) === subscription?.urlVersion) return addressOf(subscription) || undefined;
  return urlVersion === undefined ? undefined : readPastUrl(table, tenantId, subscriptionKey, urlVersion);
}
