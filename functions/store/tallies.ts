import { deflateRawSync, inflateRawSync } from "node:zlib";
import type { IdRange } from "../model/ids.ts";
import type { Tally } from "../model/tally.ts";
import { fieldsOf } from "./items.ts";
import { keys } from "./keys.ts";
import type { Table } from "./table.ts";

type TallyItem = Omit<Tally, "byType" | "byHour" | "ids"> & { cells: Uint8Array };

/** Unconditional: whichever of two tallies of a stretch lands last, it is true. */
export async function saveTally(
  table: Table,
  tenantId: string,
  { byType, byHour, ids, ...tally }: Tally,
): Promise<void> {
  const cells = deflateRawSync(JSON.stringify([[...byType], [...byHour], [...ids]]));
  await table.put({ ...keys.tally(tenantId, tally.level, tally.from), ...tally, cells });
}

/** One level's live tallies that lie within `range` and do not overlap, in order. */
export async function readTallies(
  table: Table,
  request: { tenantId: string; level: number; range: IdRange; now: number },
): Promise<Tally[]> {
  const { tenantId, level, range, now } = request;
  const { pk, sk: from } = keys.tally(tenantId, level, range.from);
  const to = keys.tally(tenantId, level, range.to).sk;
  const tallies: Tally[] = [];
  for await (const item of table.query({ partition: pk, from, to, pageSize: 500 })) {
    const { cells, ...tally } = fieldsOf<TallyItem>(item);
    if (tally.expiresAt <= now || tally.to > range.to || tally.from < (tallies.at(-1)?.to ?? "")) continue;
    const [byType, byHour, ids] = JSON.parse(inflateRawSync(cells).toString());
    tallies.push({ ...tally, byType: new Map(byType), byHour: new Map(byHour), ids: new Map(ids) });
  }
  return tallies;
}
