import type { WebhookStatus } from "../../functions/model/webhook.ts";
import type { Cloud } from "./cloud.ts";
import { writesIn } from "./table-calls.ts";

interface WebhookItem {
  sk: { S: string };
  eventId: { S: string };
  status: { S: WebhookStatus };
  dueAt?: { N: string };
  leaseUntil?: { N: string };
  ping?: object;
}

type Span = [from: number, to: number];

/** The length of time that one or more of the spans cover. */
export function coveredMs(spans: Span[]): number {
  let [total, reached] = [0, Number.NEGATIVE_INFINITY];
  for (const [from, to] of spans.toSorted(([a], [b]) => a - b)) {
    total += Math.max(to - Math.max(from, reached), 0);
    reached = Math.max(reached, to);
  }
  return total;
}

/** Follows every webhook through the table's writes, so that measuring adds no load and asks no runner's opinion. */
export class WebhookWatch {
  sent = 0;
  deadLetters = 0;
  /** By event id, when its latest retry is or was due. */
  readonly retryAt = new Map<string, number>();
  private readonly open = new Map<string, { dueAt: number; claimed: boolean }>();
  private readonly ended = new Set<string>();
  private readonly dueSpans: Span[] = [];

  constructor(private readonly cloud: Cloud) {
    const { service } = cloud;
    cloud.service = async (request) => {
      const response = await service(request);
      if (!/PutItem|BatchExecute/.test(request.target ?? "")) return response;
      for (const { item, isStored } of writesIn(JSON.parse(request.body), response)) {
        if (isStored && item.eventId && item.status && !item.ping) this.note(item as unknown as WebhookItem);
      }
      return response;
    };
  }

  private note({ sk: { S: id }, eventId, status: { S: status }, dueAt, leaseUntil }: WebhookItem): void {
    if (this.ended.has(id)) return;
    const now = this.cloud.clock.now();
    const before = this.open.get(id) ?? { dueAt: now, claimed: false };
    if (status === "on_queue") {
      this.open.set(id, { dueAt: before.dueAt, claimed: leaseUntil !== undefined });
      return;
    }
    this.dueSpans.push([Math.min(before.dueAt, now), now]);
    if (status === "pending_shipment") {
      this.retryAt.set(eventId.S, Number(dueAt?.N));
      this.open.set(id, { dueAt: Number(dueAt?.N), claimed: false });
      return;
    }
    this.open.delete(id);
    this.ended.add(id);
    if (status === "sent") this.sent++;
    else this.deadLetters++;
  }

  /** Webhooks that are due and have not been claimed for an attempt. */
  get backlog(): number {
    const now = this.cloud.clock.now();
    return [...this.open.values()].filter(({ dueAt, claimed }) => !claimed && dueAt <= now).length;
  }

  /** The time for which anything was due or in flight, up to its attempt's end. */
  get dueMs(): number {
    return coveredMs(this.dueSpans);
  }

  /** Runs the cloud until so many have been sent or have failed for good. */
  untilEnded(count: number): Promise<void> {
    return this.cloud.advanceUntil(() => this.ended.size >= count);
  }
}
