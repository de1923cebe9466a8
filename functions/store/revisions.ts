import { Unavailable } from "../aws/fault.ts";
import { randomHex } from "../model/ids.ts";
import type { Condition } from "./expressions.ts";
import type { Key } from "./keys.ts";
import type { Table } from "./table.ts";

/*
 * Every state change is one conditional put of the whole item, which gets a new random `rev`:
 *
 *   read (rev A) -- put B if A or B --> lands; the answer is lost
 *                -- the SDK retries --> finds B, its own, and succeeds
 *   another writer that read A -------> finds B, and fails
 *
 * A put that lands long after its caller gave up finds neither, unless nobody has written since.
 */
const IS_NEW = "attribute_not_exists(pk)";
const IS_AS_READ = "rev = :read";
const IS_OWN_WRITE = "rev = :written";
const HAS_EXPIRED = "expiresAt <= :now";

export function newRevision(): string {
  return randomHex(12);
}

function unchangedSince(read: string | undefined, written: string): Condition {
  const expression = `${read === undefined ? IS_NEW : IS_AS_READ} OR ${IS_OWN_WRITE}`;
  return { expression, values: { ":read": read, ":written": written }, usually: { read } };
}

/** Stores `record` if nobody has written since it was read; one with no `rev` must be new. */
export async function swap<T extends { rev?: string }>(
  table: Table,
  record: T,
  toItem: (record: T) => Key,
): Promise<T | undefined> {
  const rev = newRevision();
  const next = { ...record, rev };
  return (await table.put(toItem(next), unchangedSince(record.rev, rev))) ? next : undefined;
}

/** Stores an item whose key is free or has expired, and says whether it did. */
export function createOnce<T extends Key>(table: Table, item: T, now: number): Promise<boolean> {
  const rev = newRevision();
  const expression = `${IS_NEW} OR ${IS_OWN_WRITE} OR ${HAS_EXPIRED}`;
  const values = { ":written": rev, ":now": now };
  return table.put({ ...item, rev }, { expression, values, usually: { read: undefined } });
}

const MAX_ROUNDS = 40;

/**
 * Reads, changes and swaps until that holds, so two changes at once never undo each other. A round is lost
 * only to another writer's success. `change` may run many times; returning its argument means "no change".
 * A record that the caller has just read or written, `known`, saves the first read.
 */
export async function revise<T>(
  read: () => Promise<T | undefined>,
  change: (record: T) => T | Promise<T>,
  write: (record: T) => Promise<T | undefined>,
  known?: T,
): Promise<{ before: T; after: T } | undefined> {
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const before = round === 0 && known ? known : await read();
    if (!before) return undefined;
    const changed = await change(before);
    const after = changed === before ? before : await write(changed);
    if (after) return { before, after };
  }
  throw new Unavailable("An item is being changed by too many writers at once");
}
