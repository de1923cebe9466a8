import { setTimeout as sleep } from "node:timers/promises";
import type { ReknockClient } from "../client/index.ts";
import { formatTime, parseTime, SECOND_MS } from "../functions/model/time.ts";
import type { Context } from "./context.ts";
import { unlessMissing } from "./missing.ts";
import { aligned, cellsOf, print, printJsonLine } from "./output.ts";
import { latest, WEBHOOK_COLUMNS, type Webhook, type WebhookQuery } from "./webhooks.ts";

const POLL_MS = SECOND_MS;
/** A webhook can be stored as late as the end of the request that dated it, so each poll looks this far back. */
const OVERLAP_MS = 30 * SECOND_MS;
/** Open webhooks older than the overlap are read one by one, in turn. */
const MAX_FOLLOWED = 1000;
const READS_A_POLL = 10;
const WIDTHS = [19, 36, 16, 5, 24, 36];

function createdAt(webhook: Webhook): number {
  return parseTime(webhook.created_at) ?? 0;
}

/** The API has no feed of changes, so this compares each poll with what it has seen. */
class Changes {
  /** The state last seen of each webhook that a poll can still return. */
  private readonly seen = new Map<string, Webhook>();
  private followed: Webhook[] = [];
  /** The server's clock minus ours, at the least. Nothing here trusts the two to agree. */
  private offsetMs = Number.NEGATIVE_INFINITY;
  private from = 0;

  constructor(
    private readonly client: ReknockClient,
    private readonly query: WebhookQuery,
  ) {}

  private static differ(before: Webhook | undefined, now: Webhook): boolean {
    return (
      before?.status !== now.status || before.attempts_made !== now.attempts_made || before.held !== now.held
    );
  }

  /** The last few, oldest first. Others that lie inside the overlap are old news. */
  async begin(last: number): Promise<Webhook[]> {
    const first = (await latest(this.client, this.query, last)).reverse();
    this.absorb(first);
    const oldestAt = first[0] ? createdAt(first[0]) : 0;
    const unshown = await this.poll();
    return [...first, ...unshown.filter((webhook) => createdAt(webhook) > oldestAt || first.length < last)];
  }

  private absorb(webhooks: Webhook[]): Webhook[] {
    const changed = webhooks.filter((webhook) => Changes.differ(this.seen.get(webhook.webhook_key), webhook));
    for (const webhook of changed) {
      this.seen.set(webhook.webhook_key, webhook);
      this.offsetMs = Math.max(this.offsetMs, createdAt(webhook) - Date.now());
    }
    return changed;
  }

  private moveWindow(serverNow: number): void {
    this.from = Math.max(this.from, serverNow - OVERLAP_MS);
    for (const [key, webhook] of this.seen) {
      // The API cuts its bound to the second.
      if (createdAt(webhook) >= this.from - SECOND_MS) continue;
      this.seen.delete(key);
      if (webhook.status !== "sent" && webhook.status !== "failed") this.followed.push(webhook);
    }
    this.followed = this.followed.slice(-MAX_FOLLOWED);
  }

  private async readFollowed(): Promise<Webhook[]> {
    const changed: Webhook[] = [];
    for (const before of this.followed.splice(0, READS_A_POLL)) {
      const now = await this.read(before);
      if (now && Changes.differ(before, now)) changed.push(now);
      if (now && now.status !== "sent" && now.status !== "failed") this.followed.push(now);
    }
    return changed;
  }

  /** Undefined if it has expired. */
  read({ webhook_key, tenant_key }: Webhook): Promise<Webhook | undefined> {
    return this.client.getWebhook({ webhook_key, tenant_key }).catch(unlessMissing);
  }

  async poll(): Promise<Webhook[]> {
    const startedAt = Date.now();
    if (this.from === 0) this.moveWindow(startedAt + this.offsetMs);
    const query = { ...this.query, created_after: formatTime(this.from) };
    const changed = this.absorb((await latest(this.client, query, Number.POSITIVE_INFINITY)).reverse());
    // From the poll's start, so that after a long pause, as when a laptop sleeps, nothing is skipped.
    this.moveWindow(startedAt + this.offsetMs);
    return [...(await this.readFollowed()), ...changed];
  }
}

/** Runs until it is interrupted. */
export async function tail(cli: Context, query: WebhookQuery, last: number): Promise<never> {
  const changes = new Changes(await cli.connect("read"), { ...query, include_data: false });
  let webhooks = await changes.begin(last);
  if (!cli.flags.json) await print(aligned(Object.keys(WEBHOOK_COLUMNS), WIDTHS));
  for (; ; webhooks = await sleep(POLL_MS).then(() => changes.poll())) {
    for (const webhook of webhooks) {
      if (!cli.flags.json) await print(aligned(cellsOf(webhook, WEBHOOK_COLUMNS), WIDTHS));
      // Polls overlap, so a payload is fetched only for a line that is printed.
      else await printJsonLine({ ...webhook, webhook_data: (await changes.read(webhook))?.webhook_data });
    }
  }
}
