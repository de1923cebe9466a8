import {
  type Answer,
  type Attempt,
  type Endpoint,
  get,
  listAttempts,
  orMissing,
  readEndpoint,
  requestText,
  type Webhook,
} from "../api.ts";
import { payloadOf } from "./json-text.ts";

/** All that a webhook's page shows, loaded together so that no part is older than another. */
export interface Story {
  webhook: Webhook;
  payload: string;
  attempts: Attempt[];
  /** Absent once it has been deleted. */
  endpoint?: Endpoint;
  /** Of a dead letter: the event's later webhooks for the same endpoint. */
  replays: Webhook[];
}

export const isOpen = ({ status }: Webhook): boolean =>
  status === "on_queue" || status === "pending_shipment";

/** A dead letter keeps its status, so only its replays tell whether the event has got through since. */
async function replaysOf({ status, event_id, webhook_key, subscription_key }: Webhook): Promise<Webhook[]> {
  if (status !== "failed") return [];
  const event = await orMissing(get<Answer<"Event">>(`/v1/events/${event_id}`));
  const all = (event?.webhooks ?? []).filter((other) => other.subscription_key === subscription_key);
  return all.slice(all.findIndex((other) => other.webhook_key === webhook_key) + 1);
}

export async function loadStory(key: string): Promise<Story> {
  const answer = await requestText("GET", `/v1/webhooks/${key}`);
  const webhook: Webhook = JSON.parse(answer);
  const [attempts, endpoint, replays] = await Promise.all([
    listAttempts(webhook),
    orMissing(readEndpoint(webhook.subscription_key)),
    replaysOf(webhook),
  ]);
  return { webhook, payload: payloadOf(answer), attempts, endpoint, replays };
}

/** What has become of the event since this webhook ended, if it is on its way again or has arrived. */
export function sequelOf({ replays }: Story): "delivered" | "underWay" | undefined {
  if (replays.some(({ status }) => status === "sent")) return "delivered";
  return replays.some(isOpen) ? "underWay" : undefined;
}
