import { batcher } from "../async/batcher.ts";
import { perInvocation } from "../async/per-invocation.ts";
import { fieldsOf } from "./items.ts";
import type { Key } from "./keys.ts";
import { revise, swap } from "./revisions.ts";
import type { Table } from "./table.ts";

type Change<T> = (record: T) => T;

// biome-ignore lint/suspicious/noExplicitAny: each key has records of one type, which only its callers know.
const changeQueue = perInvocation<(change: Change<any>) => Promise<undefined>>();

/** Changes that one invocation makes to one item at the same moment share a read and a write. With no `blank`, a missing item stays so. */
export function reviseTogether<T extends { rev?: string }>(
  table: Table,
  key: Key,
  blank: T | undefined,
  change: Change<T>,
): Promise<undefined> {
  const read = async (): Promise<T | undefined> => {
    const item = await table.get(key);
    return item ? fieldsOf<T>(item) : blank;
  };
  const applyAll = async (changes: Change<T>[]): Promise<undefined[]> => {
    const changeAll = (record: T): T => changes.reduce((changed, next) => next(changed), record);
    await revise(read, changeAll, (record) => swap(table, record, (next) => ({ ...next, ...key })));
    return [];
  };
  return changeQueue(table, `${key.pk} ${key.sk}`, () => batcher(applyAll, { serial: true }))(change);
}
