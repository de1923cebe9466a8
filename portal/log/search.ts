import { findEvents, get, orMissing, type Refusal, UUID, type Webhook } from "../api.ts";

interface Found {
  /** Newest first. */
  webhooks: Webhook[];
  /** An event can exist and have no webhook. */
  exists: boolean;
  /** To more events with that reference. */
  nextCursor?: string | null;
}

/** Of an event's id, and of a reference. */
const MAX_LENGTH = 128;

/** Text that cannot be an id may still be a reference. */
export const orRefused = <T>(answer: Promise<T>): Promise<T | undefined> =>
  answer.catch((error: Refusal) => (error.status === 400 ? undefined : Promise.reject(error)));

async function find(text: string, cursor?: string): Promise<Found> {
  if (!text || [...text].length > MAX_LENGTH) return { webhooks: [], exists: false };
  const [byKey, byId, byReference] = await Promise.all([
    !cursor && UUID.test(text) ? orMissing(get<Webhook>(`/v1/webhooks/${text}`)) : undefined,
    cursor ? undefined : orRefused(findEvents({ event_id: text })),
    orRefused(findEvents({ reference: text, cursor })),
  ]);
  const events = [...(byId?.data ?? []), ...(byReference?.data ?? [])];
  const all = [
    ...(byKey ? [byKey] : []),
    ...events.flatMap(({ webhooks, erased_at }) =>
      webhooks.map((webhook) => ({ ...webhook, erased_at })).reverse(),
    ),
  ];
  return {
    webhooks: [...new Map(all.map((webhook) => [webhook.webhook_key, webhook])).values()],
    exists: !!byKey || events.length > 0,
    nextCursor: byReference?.pagination.next_cursor,
  };
}

/** Without what comes along when a value is copied out of a log, a header or JSON. */
const unwrapped = (text: string): string =>
  text
    .replace(/\p{Cf}/gu, "")
    .replace(/^"?[\w-]+"?:\s+|^"\w+":/, "")
    .replace(/^[\s"'“”]+|[\s"'“”,]+$/g, "");

/** The `webhook-id` header has an id's unusual characters percent-encoded. */
const decoded = (text: string): string =>
  text.replace(/%([2-7][\da-f])/gi, (_all, hex) => String.fromCharCode(Number.parseInt(hex, 16)));

/** The text as it is comes first, since an id or a reference may itself have quotes, commas and percent signs. */
export function readingsOf(typed: string): Set<string> {
  const text = typed.slice(0, 4 * MAX_LENGTH);
  return new Set([text, unwrapped(text), decoded(unwrapped(text))]);
}

/** By an event's id, a webhook's key or a reference. */
export async function search(typed: string, cursor?: string): Promise<Found> {
  for (const reading of readingsOf(typed)) {
    const found = await find(reading, cursor);
    if (found.exists) return found;
  }
  return { webhooks: [], exists: false };
}
