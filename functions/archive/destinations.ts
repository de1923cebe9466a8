import QuickLRU from "quick-lru";
import { isArn } from "../model/destination.ts";
import type { Attempt } from "../model/outcome.ts";
import type { Webhook } from "../model/webhook.ts";
import { readAttemptUrl } from "../store/past-urls.ts";
import { readSubscriptionRecord } from "../store/subscriptions.ts";
import type { Table } from "../store/table.ts";

/** A URL's login, path and query can each be a credential, and what is archived cannot be taken back. */
export function originOf(url: string | undefined): string | null {
  const origin = url && URL.parse(url)?.origin;
  return origin && origin !== "null" ? origin : null;
}

/** Where attempts went. A URL's number always means the same URL, so a process reads each once. */
export class Destinations {
  private readonly known = new QuickLRU<string, string | null>({ maxSize: 50_000 });

  /** Null for a poll, if its tenant has been erased since, or if format 1 made the attempt and the URL has changed. */
  async of(table: Table, webhook: Webhook, attempt: Attempt): Promise<string | null> {
    const { tenantId, subscriptionKey: key } = webhook;
    const name = `${tenantId}#${key}#${attempt.urlVersion}`;
    const known = this.known.get(name);
    if (known !== undefined) return known;
    const subscription = await readSubscriptionRecord(table, { tenantId, key });
    const address = await readAttemptUrl(table, webhook, subscription, attempt);
    const origin = address && isArn(address) ? address : originOf(address);
    if (origin || subscription?.type === "poll") this.known.set(name, origin);
    return origin;
  }
}
