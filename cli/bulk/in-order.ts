import { together } from "../../functions/async/together.ts";
import type { Entry } from "./entries.ts";

type Send = (entries: Entry[]) => Promise<Entry[]>;

/** Looser than the API's comparison. Taking two keys for one costs only a wait. */
function keyOf(entry: Entry): string | undefined {
  if (!("event" in entry)) return undefined;
  const { tenant_key, ordering_key = null } = entry.event;
  if (ordering_key === null) return undefined;
  return [tenant_key, ordering_key].map((part) => String(part).trim().toLowerCase()).join(" ");
}

/**
 * Keeps the order of each ordering key across batches that are under way at once; within a request the API keeps it.
 * Events whose key is in an earlier request go in one of their own, once that has succeeded, with all its retries.
 * The rest of their batch does not wait. Batches must be given in the order of the input.
 */
export function keepingOrder(send: Send): Send {
  /** The latest request with each key. One that failed stays, so that nothing of its keys can overtake it. */
  const latest = new Map<string | undefined, Promise<unknown>>();

  async function sendPart(part: Entry[]): Promise<Entry[]> {
    const keys = part.map(keyOf).filter((key) => key !== undefined);
    const sending = Promise.all(keys.map((key) => latest.get(key))).then(() => send(part));
    for (const key of keys) latest.set(key, sending);
    const sent = await sending;
    for (const key of keys) if (latest.get(key) === sending) latest.delete(key);
    return sent;
  }

  return async (entries) => {
    const behind = entries.filter((entry) => latest.has(keyOf(entry)));
    const free = entries.filter((entry) => !latest.has(keyOf(entry)));
    const sent = await together([free, behind].filter((part) => part.length > 0).map(sendPart));
    return sent.flat().sort((a, b) => a.number - b.number);
  };
}
