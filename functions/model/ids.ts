import { hash, randomFillSync } from "node:crypto";

const pool = Buffer.alloc(4096);
let used = pool.length;

/** Random bytes come from a pool: one system call for each id would show in a publish's CPU time. */
export function randomHex(length: number): string {
  const bytes = Math.ceil(length / 2);
  if (used + bytes > pool.length) {
    randomFillSync(pool);
    used = 0;
  }
  used += bytes;
  return pool.toString("hex", used - bytes, used).slice(0, length);
}

const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

/** Keys are case-sensitive, except those that are UUIDs. */
export function canonicalKey(key: string): string {
  return UUID.test(key) ? key.toLowerCase() : key;
}

/** An event's id with all but `A-Z a-z 0-9 _ : -` percent-encoded. No two ids give the same text. */
export function escapeId(eventId: string): string {
  return eventId.replace(/[^\w:-]/g, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`);
}

/*
 * A webhook id is 31 hex digits that sort by creation: 11 of time, 3 of sequence within the millisecond,
 * and 17 random. It is the row's sort key. The public `webhook_key` holds the same 122 bits in the form
 * of a UUID v4, with time and sequence masked by a hash of the random part, so either yields the other.
 */
const TIME_DIGITS = 11;
const ORDER_DIGITS = 14;
const LAST_TIME = 2 ** 42 - 1;

/** A stretch of webhook ids: `from` is inside it, `to` is not. */
export interface IdRange {
  from: string;
  to: string;
}

export const ALL_IDS: IdRange = { from: "0", to: "g" };

/** Sorts before every id made at or after `at`, and after all earlier ones. */
export function idFloor(at: number): string {
  return Math.min(Math.max(at, 0), LAST_TIME).toString(16).padStart(TIME_DIGITS, "0");
}

/** The least bound that sorts after `id`. */
export function idAfter(id: string): string {
  return `${id}0`;
}

export function isWithin({ from, to }: IdRange, id: string): boolean {
  return id >= from && id < to;
}

export function intersect(a: IdRange, b: IdRange): IdRange {
  const [, from] = [a.from, b.from].sort() as [string, string];
  const [to] = [a.to, b.to].sort() as [string, string];
  return { from, to };
}

let lastAt = 0;
let sequence = 0;

export function newWebhookId(at: number): string {
  sequence = at === lastAt ? Math.min(sequence + 1, 0xfff) : 0;
  lastAt = at;
  return idFloor(at) + sequence.toString(16).padStart(3, "0") + randomHex(17);
}

export function createdAtOf(id: string): number {
  return Number.parseInt(id.slice(0, TIME_DIGITS), 16);
}

/** Its own inverse. */
function toggleMask(digits: string): string {
  const random = digits.slice(ORDER_DIGITS);
  const mask = BigInt(`0x${hash("sha256", random).slice(0, ORDER_DIGITS)}`) >> 2n;
  const order = BigInt(`0x${digits.slice(0, ORDER_DIGITS)}`) ^ mask;
  return order.toString(16).padStart(ORDER_DIGITS, "0") + random;
}

export function webhookKeyOf(id: string): string {
  const d = toggleMask(id);
  // The first digit has only two bits, so it fits beside the UUID's variant bits.
  const variant = (8 + Number(d[0])).toString(16);
  return `${d.slice(1, 9)}-${d.slice(9, 13)}-4${d.slice(13, 16)}-${variant}${d.slice(16, 19)}-${d.slice(19)}`;
}

export function webhookIdOf(webhookKey: string): string | undefined {
  if (!UUID.test(webhookKey)) return undefined;
  const d = webhookKey.toLowerCase().replaceAll("-", "");
  const first = "89ab".indexOf(d.charAt(16));
  if (d[12] !== "4" || first < 0) return undefined;
  return toggleMask(`${first}${d.slice(0, 12)}${d.slice(13, 16)}${d.slice(17)}`);
}
