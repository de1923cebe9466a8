import {
  type Attempt,
  type Endpoint,
  findEvents,
  listAttempts,
  orMissing,
  readEndpoint,
  requestText,
  type Webhook,
} from "../api.ts";
import { payloadOf } from "./json-text.ts";

export interface Payload {
  /** The body, as it was sent. */
  text: string;
  isJson: boolean;
}

/** All that a webhook's page shows, loaded together so that no part is older than another. */
export interface Story {
  webhook: Webhook;
  /** Absent once it has been erased, or has expired. */
  payload?: Payload;
  references: string[];
  orderingKey?: string | null;
  attempts: Attempt[];
  /** Absent once it has been deleted. */
  endpoint?: Endpoint;
  /** Of a dead letter: the event's later webhooks for the same endpoint. */
  replays: Webhook[];
}

export const isOpen = ({ status }: Webhook): boolean =>
  status === "on_queue" || status === "pending_shipment";

/** A dead letter keeps its status, so only its replays tell what has become of the event since. */
function replaysOf({ status, webhook_key, subscription_key }: Webhook, ofEvent: Webhook[]): Webhook[] {
  if (status !== "failed") return [];
  const all = ofEvent.filter((other) => other.subscription_key === subscription_key);
  return all.slice(all.findIndex((other) => other.webhook_key === webhook_key) + 1);
}

/** The API gives a body that is not JSON as a string. */
function payloadIn(answer: string, webhook: Webhook): Payload | undefined {
  const { content_type = "application/json", webhook_data, erased_at, payload_expired } = webhook;
  if (erased_at || payload_expired) return undefined;
  const isJson = /[/+]json\s*(;|$)/i.test(content_type);
  return { text: isJson ? payloadOf(answer) : String(webhook_data), isJson };
}

export async function loadStory(key: string): Promise<Story> {
  const answer = await requestText("GET", `/v1/webhooks/${key}`);
  const webhook: Webhook = JSON.parse(answer);
  const [attempts, endpoint, events] = await Promise.all([
    listAttempts(webhook),
    orMissing(readEndpoint(webhook.subscription_key)),
    findEvents({ event_id: webhook.event_id }),
  ]);
  const [event] = events.data;
  const replays = replaysOf(webhook, event?.webhooks ?? []);
  const references = event?.references ?? [];
  return {
    webhook,
    payload: payloadIn(answer, webhook),
    references,
    orderingKey: event?.ordering_key,
    attempts,
    endpoint,
    replays,
  };
}

/** The key of the webhook that got through in a dead letter's place. A replay is seen as sent a moment before it is noted. */
export function resolverOf({ webhook, replays }: Story): string | undefined {
  if (webhook.status !== "failed") return undefined;
  return webhook.resolved_by ?? replays.find(({ status }) => status === "sent")?.webhook_key;
}

/** What has become of the event since this webhook ended, if it is on its way again or has arrived. */
export function sequelOf(story: Story): "delivered" | "underWay" | undefined {
  if (resolverOf(story)) return "delivered";
  return story.replays.some(isOpen) ? "underWay" : undefined;
}

/** False where that is impossible, would be a duplicate or an unwanted example, or would undo the platform's cancellation. */
export function invitesSending(story: Story): boolean {
  const { webhook, endpoint, payload } = story;
  if (!endpoint || !payload || resolverOf(story)) return false;
  if (webhook.is_example && !endpoint.accepts_examples) return false;
  if (isOpen(webhook))
    return (
      endpoint.type !== "poll" && endpoint.status !== "DISABLED" && !endpoint.paused && !webhook.waiting_for
    );
  return ![webhook, ...story.replays].some(({ failure_reason }) => failure_reason === "cancelled");
}
